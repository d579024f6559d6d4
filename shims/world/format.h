/* Shows calls and UUIDs as people read them. */
#pragma once

#include "shims/world/world.h"

/* "cudaGetDevice([0]) = cudaSuccess", cut to fit. `live` is NULL, or the arguments of a call that
 * this process has just made. They then stand for `call->values`, and all of them can be shown. */
void world_format_call(const struct world_call *call, const uintptr_t *live, char *out,
                       size_t size);

/* "GPU-xxxxxxxx-…", "MIG-xxxxxxxx-…", or AMD's "GPU-" and 16 digits. */
void world_format_uuid(const struct world_device *device, char out[48]);
