/* Shared libraries that open at first use. No lock is held around the loader: a constructor that
 * calls us from another thread holds the loader's. */
#include "capability/library.h"
#include "base/why.h"

#include <dlfcn.h>
#include <string.h>

static void *handle_of(devcap_library *library)
{
    void *handle = __atomic_load_n(&library->handle, __ATOMIC_ACQUIRE);
    if (handle)
        return handle;
    handle = dlopen(library->name, RTLD_NOW | RTLD_LOCAL);
    if (handle)
        __atomic_store_n(&library->handle, handle, __ATOMIC_RELEASE);
    else
        devcap_fail(DEVCAP_UNAVAILABLE, "%s", dlerror());
    return handle;
}

bool library_load(devcap_library *library)
{
    return handle_of(library);
}

bool library_is_resident(const devcap_library *library)
{
    void *handle = dlopen(library->name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        dlclose(handle);
    dlerror();
    return handle;
}

void *devcap_library_symbol(devcap_library *library, const char *symbol)
{
    void *handle = handle_of(library);
    if (!handle)
        return NULL;
    void *address = dlsym(handle, symbol);
    if (!address) {
        dlerror();
        devcap_fail(DEVCAP_UNAVAILABLE, "%s has no symbol %s", library->name, symbol);
    }
    return address;
}

bool library_import(devcap_library *library, const struct import *imports, size_t count,
                    void *functions)
{
    for (size_t i = 0; i < count; i++) {
        void *address = devcap_library_symbol(library, imports[i].symbol);
        if (!address)
            return false;
        memcpy((char *)functions + imports[i].offset, &address, sizeof address);
    }
    return true;
}
