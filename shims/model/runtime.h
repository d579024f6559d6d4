/* What the copies of a vendor's runtime in one process share. */
#pragma once

#include "shims/world/joined.h"

/* Where the calling thread's last error lives, for the runtime of this major version. */
CORE_EXPORT int *core_last_error(enum world_vendor vendor, int major);

/* A clearable error that the calling thread's next …GetLastError would return, or 0. */
CORE_EXPORT int core_pending_error(enum world_vendor *vendor);

/* The release of the statically linked runtime that a fake of this major version stands in for, or
 * 0. The preload sets it. */
CORE_EXPORT int core_adopted_cudart(int major);
CORE_EXPORT void core_adopt_cudart(int release);
