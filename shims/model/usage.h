/* What this process uses of a device, for NVML. `index` is into the machine's devices; a GPU's
 * figures include its MIG instances'. Other processes are not seen. */
#pragma once

#include "shims/world/joined.h"

/* Bytes allocated: under out-of-memory, all that the device has. */
CORE_EXPORT uint64_t usage_bytes(int index);

/* Whether this process has a context there. */
CORE_EXPORT bool usage_active(int index);

/* For the model itself. usage_take fails if the device has too little left. */
bool usage_take(int index, uint64_t bytes);
void usage_return(int index, uint64_t bytes);
void usage_count_context(int index, int change);
