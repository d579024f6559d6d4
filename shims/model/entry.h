/* cuGetProcAddress, for the driver and for the runtime's wrapper of it. */
#pragma once

#include "shims/model/platform.h"

enum { ENTRY_PER_THREAD = 2 };

/* Looks in `driver`, a handle of libcuda. An unknown name is no error: the address is then NULL,
 * and `status`, which may itself be NULL, says why. */
CORE_EXPORT int entry_find(void *driver, const char *name, void **address, int version,
                           bool per_thread, int *status);
