/* Picks the form of a driver function that a caller's version asks for. */
#include "shims/model/entry.h"

#include <dlfcn.h>

int entry_find(void *driver, const char *name, void **address, int version, bool per_thread,
               int *status)
{
    enum { FOUND, NOT_FOUND, VERSION_TOO_OLD };
    int release = platform_cuda_driver();

    if (version > release)
        return STATUS_INVALID_VALUE;
    int id = api_driver_entry(name, version, per_thread);
    bool is_later = id == API_ENTRY_TOO_NEW && api_driver_entry(name, release, per_thread) >= 0;

    /* Through dlsym, so that what the driver does not export is not found here either. */
    *address = id < 0 ? NULL : dlsym(driver, api_function(id).name);
    if (id >= 0 && !*address)
        dlerror();
    if (status)
        *status = *address ? FOUND : is_later ? VERSION_TOO_OLD : NOT_FOUND;
    return STATUS_SUCCESS;
}
