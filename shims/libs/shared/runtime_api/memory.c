/* Allocations, copies and fills. */
#include "shims/libs/shared/runtime_api/runtime.h"
#include "shims/model/virtual.h"

RUNTIME(NEEDS_CONTEXT, MallocHost, void **pointer, size_t size)
{
    return memory_allocate_pinned(pointer, size, 0);
}

RUNTIME_AS(NEEDS_CONTEXT, Malloc, memory_allocate);
RUNTIME_AS(NEEDS_CONTEXT, MallocAsync, memory_allocate_async);
RUNTIME_AS(NEEDS_CONTEXT, MallocFromPoolAsync, pool_allocate);
RUNTIME_AS(NEEDS_CONTEXT, MallocPitch, memory_allocate_pitched);
RUNTIME_AS(NEEDS_CONTEXT, MallocManaged, memory_allocate_managed);
RUNTIME_AS(NEEDS_CONTEXT, HostAlloc, memory_allocate_pinned);
RUNTIME_AS(NEEDS_CONTEXT, HostRegister, memory_register);
RUNTIME_AS(NEEDS_CONTEXT, HostUnregister, memory_unregister);
RUNTIME_AS(NEEDS_CONTEXT, HostGetDevicePointer, memory_pinned_address);
RUNTIME_AS(NEEDS_CONTEXT, HostGetFlags, memory_pinned_flags);
RUNTIME_AS(NEEDS_CONTEXT, Free, memory_free);
RUNTIME_AS(NEEDS_CONTEXT, FreeAsync, memory_free_async);
RUNTIME_AS(NEEDS_CONTEXT, FreeHost, memory_free_pinned);
RUNTIME_AS(NEEDS_CONTEXT, MemGetInfo, memory_get_info);
RUNTIME_AS(NEEDS_CONTEXT, MemAdvise, memory_advise);
RUNTIME_AS(NEEDS_CONTEXT, MemAdvise_v2, memory_advise);
RUNTIME_AS(NEEDS_CONTEXT, MemPrefetchAsync, memory_advise);
RUNTIME_AS(NEEDS_CONTEXT, MemPrefetchAsync_v2, memory_advise);
RUNTIME_AS(NEEDS_CONTEXT, Memcpy, memory_copy);
RUNTIME_AS(NEEDS_CONTEXT, Memcpy2D, memory_copy_rows);

RUNTIME(NEEDS_CONTEXT, MemcpyAsync, void *to, const void *from, size_t size, int direction,
        const struct stream *stream)
{
    return stream_check(stream) ?: memory_copy(to, from, size, direction);
}

RUNTIME(NEEDS_CONTEXT, Memcpy2DAsync, void *to, size_t to_pitch, const void *from,
        size_t from_pitch, size_t width, size_t height, int direction, const struct stream *stream)
{
    return stream_check(stream)
               ?: memory_copy_rows(to, to_pitch, from, from_pitch, width, height, direction);
}

static int copy_peer(void *to, int to_ordinal, const void *from, int from_ordinal, size_t size,
                     const struct stream *stream)
{
    const struct world_device *device;
    int error = platform_device(RUNTIME_VENDOR, to_ordinal, &device)
                    ?: platform_device(RUNTIME_VENDOR, from_ordinal, &device);

    return error ?: stream_check(stream) ?: memory_copy(to, from, size, MEMORY_DEVICE_TO_DEVICE);
}

RUNTIME(NEEDS_CONTEXT, MemcpyPeer, void *to, int to_ordinal, const void *from, int from_ordinal,
        size_t size)
{
    return copy_peer(to, to_ordinal, from, from_ordinal, size, NULL);
}

RUNTIME_AS(NEEDS_CONTEXT, MemcpyPeerAsync, copy_peer);

RUNTIME(NEEDS_CONTEXT, Memset, void *to, int value, size_t size)
{
    return memory_fill(to, value, size, 1);
}

RUNTIME(NEEDS_CONTEXT, MemsetAsync, void *to, int value, size_t size, const struct stream *stream)
{
    return stream_check(stream) ?: memory_fill(to, value, size, 1);
}

RUNTIME(NEEDS_CONTEXT, Memset2D, void *to, size_t pitch, int value, size_t width, size_t height)
{
    return memory_fill_rows(to, pitch, value, width, height, 1);
}

RUNTIME(NEEDS_CONTEXT, Memset2DAsync, void *to, size_t pitch, int value, size_t width,
        size_t height, const struct stream *stream)
{
    return stream_check(stream) ?: memory_fill_rows(to, pitch, value, width, height, 1);
}
