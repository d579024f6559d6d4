/* Copies and fills with their direction or width in their name, and virtual memory. */
#include "shims/libs/shared/driver_api/driver.h"
#include "shims/model/virtual.h"

#define COPY(name, direction)                                                                      \
    DRIVER(NEEDS_CONTEXT, Memcpy##name, _v2, void *to, const void *from, size_t size)              \
    {                                                                                              \
        return memory_copy(to, from, size, direction);                                             \
    }                                                                                              \
    DRIVER(NEEDS_CONTEXT, Memcpy##name##Async, _v2, void *to, const void *from, size_t size,       \
           const struct stream *stream)                                                            \
    {                                                                                              \
        return stream_check(stream) ?: memory_copy(to, from, size, direction);                     \
    }

COPY(HtoD, MEMORY_HOST_TO_DEVICE)
COPY(DtoH, MEMORY_DEVICE_TO_HOST)
COPY(DtoD, MEMORY_DEVICE_TO_DEVICE)

#define FILL(bits)                                                                                 \
    DRIVER(NEEDS_CONTEXT, MemsetD##bits, _v2, void *to, uint##bits##_t value, size_t count)        \
    {                                                                                              \
        return memory_fill(to, value, count, sizeof value);                                        \
    }                                                                                              \
    COMMON(NEEDS_CONTEXT, MemsetD##bits##Async, void *to, uint##bits##_t value, size_t count,      \
           const struct stream *stream)                                                            \
    {                                                                                              \
        return stream_check(stream) ?: memory_fill(to, value, count, sizeof value);                \
    }                                                                                              \
    DRIVER(NEEDS_CONTEXT, MemsetD2D##bits, _v2, void *to, size_t pitch, uint##bits##_t value,      \
           size_t count, size_t height)                                                            \
    {                                                                                              \
        return memory_fill_rows(to, pitch, value, count, height, sizeof value);                    \
    }                                                                                              \
    COMMON(NEEDS_CONTEXT, MemsetD2D##bits##Async, void *to, size_t pitch, uint##bits##_t value,    \
           size_t count, size_t height, const struct stream *stream)                               \
    {                                                                                              \
        return stream_check(stream)                                                                \
                   ?: memory_fill_rows(to, pitch, value, count, height, sizeof value);             \
    }

FILL(8)
FILL(16)
FILL(32)

DRIVER_AS(NEEDS_CONTEXT, MemAllocPitch, _v2, memory_allocate_pitched);
DRIVER_AS(NEEDS_CONTEXT, MemGetAddressRange, _v2, memory_address_range);

DRIVER(NEEDS_CONTEXT, MemAllocHost, _v2, void **pointer, size_t size)
{
    return memory_allocate_pinned(pointer, size, 0);
}

COMMON(NEEDS_DRIVER, MemGetAllocationGranularity, size_t *granularity,
       const struct virtual_properties *properties)
{
    return virtual_granularity(COMMON_VENDOR, granularity, properties);
}

COMMON(NEEDS_DRIVER, MemCreate, struct physical **physical, size_t size,
       const struct virtual_properties *properties)
{
    return virtual_create(COMMON_VENDOR, physical, size, properties);
}

COMMON_AS(NEEDS_DRIVER, MemRelease, virtual_release);
COMMON_AS(NEEDS_DRIVER, MemRetainAllocationHandle, virtual_retain);
COMMON_AS(NEEDS_DRIVER, MemAddressReserve, virtual_reserve);
COMMON_AS(NEEDS_DRIVER, MemAddressFree, virtual_unreserve);
COMMON_AS(NEEDS_DRIVER, MemMap, virtual_map);
COMMON_AS(NEEDS_DRIVER, MemUnmap, virtual_unmap);
COMMON_AS(NEEDS_DRIVER, MemSetAccess, virtual_set_access);
