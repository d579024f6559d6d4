/* Choosing a device, and its settings. */
#include "shims/libs/shared/runtime_api/runtime.h"
#include "shims/model/memory.h"

RUNTIME(NEEDS_DRIVER, SetDevice, int ordinal)
{
    struct context *context;
    int error = context_primary(RUNTIME_VENDOR, ordinal, &context);

    /* Since CUDA 12 this starts the context. HIP waits for the first use. */
    if (error || (RUNTIME_IS_CUDA && (error = context_adopt(context))))
        return error;
    return context_set_current(RUNTIME_VENDOR, context);
}

RUNTIME(NEEDS_DRIVER, DeviceReset, void)
{
    return context_reset(RUNTIME_VENDOR, context_ordinal(RUNTIME_VENDOR));
}

RUNTIME(NEEDS_DRIVER, SetDeviceFlags, unsigned flags)
{
    return context_set_flags(RUNTIME_VENDOR, context_ordinal(RUNTIME_VENDOR), flags);
}

RUNTIME(NEEDS_DRIVER, GetDeviceFlags, unsigned *flags)
{
    enum { MAP_HOST = 8 }; /* always on */
    struct context *context;
    int error = context_primary(RUNTIME_VENDOR, context_ordinal(RUNTIME_VENDOR), &context);

    if (error || !flags)
        return error ?: STATUS_INVALID_VALUE;
    *flags = context->flags | (RUNTIME_IS_CUDA ? MAP_HOST : 0);
    return STATUS_SUCCESS;
}

RUNTIME_AS(NEEDS_DRIVER, GetDevice, (RUNTIME_IS_CUDA ? context_cuda_device : context_hip_device));
RUNTIME_AS(NEEDS_CONTEXT, DeviceSynchronize, memory_synchronize);
RUNTIME_AS(NEEDS_CONTEXT, DeviceGetLimit, context_get_limit);
RUNTIME_AS(NEEDS_CONTEXT, DeviceSetLimit, context_set_limit);
RUNTIME_AS(NEEDS_CONTEXT, DeviceGetCacheConfig, context_get_cache_config);
RUNTIME_AS(NEEDS_CONTEXT, DeviceSetCacheConfig, context_set_cache_config);
RUNTIME_AS(NEEDS_CONTEXT, DeviceEnablePeerAccess, context_enable_peer);
RUNTIME_AS(NEEDS_CONTEXT, DeviceDisablePeerAccess, context_disable_peer);
RUNTIME_AS(NEEDS_CONTEXT, DeviceGetStreamPriorityRange, stream_priority_range);
