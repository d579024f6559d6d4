/* Keeps the runtimes' last errors, and the versions of static ones. */
#include "shims/model/runtime.h"

#include "shims/model/platform.h"
#include "shims/model/process.h"

static atomic_int static_cudart[2];

int *core_last_error(enum world_vendor vendor, int major)
{
    return &this_thread.last_error[vendor][major % RUNTIME_COPIES];
}

int core_pending_error(enum world_vendor *vendor)
{
    for (*vendor = 0; *vendor < VENDOR_COUNT; ++*vendor) {
        for (int copy = 0; copy < RUNTIME_COPIES; copy++) {
            int error = this_thread.last_error[*vendor][copy];

            if (error && !platform_lasting_error(*vendor))
                return error;
        }
    }
    return 0;
}

int core_adopted_cudart(int major)
{
    return static_cudart[major > 12];
}

void core_adopt_cudart(int release)
{
    static_cudart[release >= 13000] = release;
}
