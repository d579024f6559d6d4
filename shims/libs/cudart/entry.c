/* Hands out the driver's functions. */
#include "shims/model/entry.h"

#include <dlfcn.h>

#include "shims/libs/cudart/cudart.h"

FAKE(NEEDS_DRIVER, cudaGetDriverEntryPointByVersion, const char *name, void **address,
     unsigned version, uint64_t flags, int *status)
{
    if (!name || !address || flags > ENTRY_PER_THREAD)
        return STATUS_INVALID_VALUE;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return STATUS_INSUFFICIENT_DRIVER;
    return entry_find(driver, name, address, (int)version, flags == ENTRY_PER_THREAD, status);
}

FAKE(NEEDS_DRIVER, cudaGetDriverEntryPointByVersion_ptsz, const char *name, void **address,
     unsigned version, uint64_t flags, int *status)
{
    return fake_cudaGetDriverEntryPointByVersion(name, address, version, flags ?: ENTRY_PER_THREAD,
                                                 status);
}

/* Without a version, the older of the runtime's and the driver's counts. */
FAKE(NEEDS_DRIVER, cudaGetDriverEntryPoint, const char *name, void **address, uint64_t flags,
     int *status)
{
    int driver = platform_cuda_driver();

    return fake_cudaGetDriverEntryPointByVersion(
        name, address, cudart_release() < driver ? cudart_release() : driver, flags, status);
}

FAKE(NEEDS_DRIVER, cudaGetDriverEntryPoint_ptsz, const char *name, void **address, uint64_t flags,
     int *status)
{
    return fake_cudaGetDriverEntryPoint(name, address, flags ?: ENTRY_PER_THREAD, status);
}
