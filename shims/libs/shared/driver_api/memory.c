/* Allocations, and virtual memory. */
#include "shims/libs/shared/names.h"
#include "shims/model/virtual.h"

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemAllocPitch_v2, hipMemAllocPitch), void **pointer, size_t *pitch,
     size_t width, size_t height, UNUSED unsigned element)
{
    return memory_allocate_pitched(pointer, pitch, width, height);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemGetAddressRange_v2, hipMemGetAddressRange), void **base,
     size_t *size, const void *address)
{
    return memory_address_range(base, size, address);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemAllocHost_v2, hipMemAllocHost), void **pointer, size_t size)
{
    return memory_allocate_pinned(pointer, size, 0);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemGetAllocationGranularity, hipMemGetAllocationGranularity),
     size_t *granularity, const struct virtual_properties *properties, UNUSED int option)
{
    return virtual_granularity(FRONT_VENDOR, granularity, properties);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemCreate, hipMemCreate), struct physical **physical, size_t size,
     const struct virtual_properties *properties, UNUSED uint64_t flags)
{
    return virtual_create(FRONT_VENDOR, physical, size, properties);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemRelease, hipMemRelease), struct physical *physical)
{
    return virtual_release(physical);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemRetainAllocationHandle, hipMemRetainAllocationHandle),
     struct physical **physical, const void *address)
{
    return virtual_retain(physical, address);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemAddressReserve, hipMemAddressReserve), void **address, size_t size,
     size_t alignment, UNUSED void *hint, UNUSED uint64_t flags)
{
    return virtual_reserve(address, size, alignment);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemAddressFree, hipMemAddressFree), void *address, size_t size)
{
    return virtual_unreserve(address, size);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemMap, hipMemMap), void *address, size_t size, size_t offset,
     struct physical *physical, UNUSED uint64_t flags)
{
    return virtual_map(address, size, offset, physical);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemUnmap, hipMemUnmap), void *address, size_t size)
{
    return virtual_unmap(address, size);
}

FAKE(NEEDS_DRIVER, DRIVERS(cuMemSetAccess, hipMemSetAccess), const void *address, size_t size,
     UNUSED const void *rights, UNUSED size_t count)
{
    return virtual_set_access(address, size);
}
