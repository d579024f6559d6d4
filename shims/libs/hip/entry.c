/* Hands out HIP's functions by name. Triton finds all that it calls so. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "shims/libs/shared/runtime_api/runtime.h"

/* The flags choose a default stream, and both behave alike here. */
FAKE(NEEDS_DRIVER, hipGetProcAddress, const char *name, void **address, int version,
     UNUSED uint64_t flags, int *status)
{
    enum { FOUND, NOT_FOUND, NEW_PROPERTIES = 600 };
    char exact[WORLD_TEXT];
    Dl_info self;

    if (!name || !*name || !address || !dladdr(&front, &self))
        return STATUS_INVALID_VALUE;
    bool has_layout =
        strcmp(name, "hipGetDeviceProperties") == 0 || strcmp(name, "hipChooseDevice") == 0;
    snprintf(exact, sizeof exact, "%s%s", name,
             has_layout && version >= NEW_PROPERTIES ? "R0600" : "");

    /* Through dlsym, so that a missing symbol is not found here either. */
    *address = dlsym(dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD), exact);
    if (!*address)
        dlerror();
    if (status)
        *status = *address ? FOUND : NOT_FOUND;
    return *address ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}
