/* Contexts. */
#include "shims/libs/shared/driver_api/driver.h"
#include "shims/model/memory.h"

COMMON(NEEDS_DRIVER, DevicePrimaryCtxRetain, struct context **context, int ordinal)
{
    return context_retain(COMMON_VENDOR, context, ordinal);
}

static int release(int ordinal)
{
    return context_release(COMMON_VENDOR, ordinal);
}

static int reset(int ordinal)
{
    return context_reset(COMMON_VENDOR, ordinal);
}

static int set_flags(int ordinal, unsigned flags)
{
    return context_set_flags(COMMON_VENDOR, ordinal, flags);
}

DRIVER_BOTH(NEEDS_DRIVER, DevicePrimaryCtxRelease, release);
DRIVER_BOTH(NEEDS_DRIVER, DevicePrimaryCtxReset, reset);
DRIVER_BOTH(NEEDS_DRIVER, DevicePrimaryCtxSetFlags, set_flags);

COMMON(NEEDS_DRIVER, DevicePrimaryCtxGetState, int ordinal, unsigned *flags, int *active)
{
    struct context *context;
    int error = context_primary(COMMON_VENDOR, ordinal, &context);

    if (error || !flags || !active)
        return error ?: STATUS_INVALID_VALUE;
    *flags = context->flags;
    *active = context->active;
    return STATUS_SUCCESS;
}

static int create(struct context **context, unsigned flags, int ordinal)
{
    return context_create(COMMON_VENDOR, context, flags, ordinal);
}

static int pop(struct context **context)
{
    return context_pop(COMMON_VENDOR, context);
}

DRIVER_BOTH(NEEDS_DRIVER, CtxCreate, create);
DRIVER_BOTH(NEEDS_DRIVER, CtxDestroy, context_destroy);
DRIVER_BOTH(NEEDS_DRIVER, CtxPushCurrent, context_push);
DRIVER_BOTH(NEEDS_DRIVER, CtxPopCurrent, pop);

COMMON(NEEDS_DRIVER, CtxSetCurrent, struct context *context)
{
    return context_set_current(COMMON_VENDOR, context);
}

COMMON(NEEDS_DRIVER, CtxGetCurrent, struct context **context)
{
    if (!context)
        return STATUS_INVALID_VALUE;
    *context = context_current(COMMON_VENDOR);
    return STATUS_SUCCESS;
}

COMMON(NEEDS_CONTEXT, CtxGetFlags, unsigned *flags)
{
    if (!flags)
        return STATUS_INVALID_VALUE;
    *flags = context_admitted()->flags;
    return STATUS_SUCCESS;
}

COMMON(NEEDS_CONTEXT, CtxEnablePeerAccess, const struct context *peer, unsigned flags)
{
    return handle_is(peer, HANDLE_CONTEXT) ? context_enable_peer(peer->ordinal, flags)
                                           : STATUS_INVALID_CONTEXT;
}

COMMON(NEEDS_CONTEXT, CtxDisablePeerAccess, const struct context *peer)
{
    return handle_is(peer, HANDLE_CONTEXT) ? context_disable_peer(peer->ordinal)
                                           : STATUS_INVALID_CONTEXT;
}

COMMON_AS(NEEDS_CONTEXT, CtxSynchronize, memory_synchronize);
COMMON_AS(NEEDS_CONTEXT, CtxGetCacheConfig, context_get_cache_config);
COMMON_AS(NEEDS_CONTEXT, CtxSetCacheConfig, context_set_cache_config);
