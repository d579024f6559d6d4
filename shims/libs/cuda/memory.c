/* libcuda's own allocations, copies, streams and events. */
#include <sys/param.h>

#include "shims/model/virtual.h"

/* Unlike the runtimes, the driver refuses to allocate nothing. */
FAKE(NEEDS_CONTEXT, cuMemAlloc_v2, void **pointer, size_t size)
{
    return size ? memory_allocate(pointer, size) : STATUS_INVALID_VALUE;
}

/* ctypes scripts find this first form, whose sizes stop at 32 bits. */
FAKE(NEEDS_CONTEXT, cuMemGetInfo, unsigned *available, unsigned *total)
{
    size_t sizes[2];
    int error = memory_get_info(&sizes[0], &sizes[1]);

    if (available)
        *available = MIN(sizes[0], UINT32_MAX);
    if (total)
        *total = MIN(sizes[1], UINT32_MAX);
    return error;
}

FAKE_AS(NEEDS_CONTEXT, cuMemAllocManaged, memory_allocate_managed);
FAKE_AS(NEEDS_CONTEXT, cuMemAllocAsync, memory_allocate_async);
FAKE_AS(NEEDS_CONTEXT, cuMemAllocFromPoolAsync, pool_allocate);
FAKE_AS(NEEDS_CONTEXT, cuMemHostAlloc, memory_allocate_pinned);
FAKE_AS(NEEDS_CONTEXT, cuMemHostRegister_v2, memory_register);
FAKE_AS(NEEDS_DRIVER, cuMemHostUnregister, memory_unregister);
FAKE_AS(NEEDS_CONTEXT, cuMemHostGetDevicePointer_v2, memory_pinned_address);
FAKE_AS(NEEDS_CONTEXT, cuMemHostGetFlags, memory_pinned_flags);
FAKE_AS(NEEDS_DRIVER, cuMemFree_v2, memory_free);
FAKE_AS(NEEDS_CONTEXT, cuMemFreeAsync, memory_free_async);
FAKE_AS(NEEDS_DRIVER, cuMemFreeHost, memory_free_pinned);
FAKE_AS(NEEDS_CONTEXT, cuMemGetInfo_v2, memory_get_info);
FAKE_AS(NEEDS_CONTEXT, cuMemAdvise, memory_advise);
FAKE_AS(NEEDS_CONTEXT, cuMemAdvise_v2, memory_advise);
FAKE_AS(NEEDS_CONTEXT, cuMemPrefetchAsync, memory_advise);
FAKE_AS(NEEDS_CONTEXT, cuMemPrefetchAsync_v2, memory_advise);

FAKE(NEEDS_CONTEXT, cuMemcpy, void *to, const void *from, size_t size)
{
    return memory_copy(to, from, size, MEMORY_ANY_DIRECTION);
}

FAKE(NEEDS_CONTEXT, cuMemcpyAsync, void *to, const void *from, size_t size,
     const struct stream *stream)
{
    return stream_check(stream) ?: fake_cuMemcpy(to, from, size);
}

FAKE(NEEDS_CONTEXT, cuMemcpyPeer, void *to, const struct context *to_context, const void *from,
     const struct context *from_context, size_t size)
{
    if (!handle_is(to_context, HANDLE_CONTEXT) || !handle_is(from_context, HANDLE_CONTEXT))
        return STATUS_INVALID_CONTEXT;
    return memory_copy(to, from, size, MEMORY_DEVICE_TO_DEVICE);
}

FAKE(NEEDS_CONTEXT, cuMemcpyPeerAsync, void *to, const struct context *to_context, const void *from,
     const struct context *from_context, size_t size, const struct stream *stream)
{
    return stream_check(stream) ?: fake_cuMemcpyPeer(to, to_context, from, from_context, size);
}

FAKE(NEEDS_CONTEXT, cuStreamCreate, struct stream **stream, unsigned flags)
{
    return stream_create(stream, flags, 0);
}

FAKE(NEEDS_CONTEXT, cuStreamGetCtx_v2, const struct stream *stream, struct context **context,
     void **green_context)
{
    if (green_context)
        *green_context = NULL;
    return stream_context(stream, context);
}

FAKE_AS(NEEDS_CONTEXT, cuStreamGetCtx, stream_context);
FAKE_AS(NEEDS_DRIVER, cuStreamDestroy_v2, stream_destroy);
FAKE_AS(NEEDS_CONTEXT, cuEventCreate, event_create);
FAKE_AS(NEEDS_DRIVER, cuEventDestroy_v2, event_destroy);
