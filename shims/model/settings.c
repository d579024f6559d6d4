/* What a program can set on a context: flags, limits, its cache preference and peer access. */
#include "shims/model/context.h"
#include "shims/model/device.h"
#include "shims/model/process.h"

static bool has_limit(int limit)
{
    enum { SYNC_DEPTH = 3 }; /* gone since compute capability 9.0 */

    return limit >= 0 && limit < CONTEXT_LIMITS &&
           (limit != SYNC_DEPTH || context_device(this_thread.admitted)->property[PROP_major] < 9);
}

int context_set_flags(enum world_vendor vendor, int ordinal, unsigned flags)
{
    struct context *context;
    int error = context_primary(vendor, ordinal, &context);

    if (error || flags > 0xff)
        return error ?: STATUS_INVALID_VALUE;
    context->flags = flags;
    return STATUS_SUCCESS;
}

int context_get_limit(size_t *value, int limit)
{
    PROCESS_LOCKED;

    if (!has_limit(limit))
        return STATUS_UNSUPPORTED_LIMIT;
    if (!value)
        return STATUS_INVALID_VALUE;
    *value = this_thread.admitted->limits[limit];
    return STATUS_SUCCESS;
}

int context_set_limit(int limit, size_t value)
{
    PROCESS_LOCKED;

    if (!has_limit(limit))
        return STATUS_UNSUPPORTED_LIMIT;
    this_thread.admitted->limits[limit] = value;
    return STATUS_SUCCESS;
}

int context_get_cache_config(int *config)
{
    PROCESS_LOCKED;

    if (!config)
        return STATUS_INVALID_VALUE;
    *config = this_thread.admitted->cache_config;
    return STATUS_SUCCESS;
}

int context_set_cache_config(int config)
{
    enum { PREFER_EQUAL = 3 };
    PROCESS_LOCKED;

    if (config < 0 || config > PREFER_EQUAL)
        return STATUS_INVALID_VALUE;
    this_thread.admitted->cache_config = config;
    return STATUS_SUCCESS;
}

int context_enable_peer(int peer, unsigned flags)
{
    struct context *context = this_thread.admitted;
    int can, error = device_can_access_peer(context->vendor, &can, context->ordinal, peer);
    PROCESS_LOCKED;

    if (error || flags)
        return error ?: STATUS_INVALID_VALUE;
    if (!can)
        return peer == context->ordinal ? STATUS_INVALID_DEVICE : STATUS_PEER_UNSUPPORTED;
    if (context->peers & 1ULL << peer)
        return STATUS_PEER_ALREADY_ENABLED;
    context->peers |= 1ULL << peer;
    return STATUS_SUCCESS;
}

int context_disable_peer(int peer)
{
    struct context *context = this_thread.admitted;
    PROCESS_LOCKED;

    if (peer < 0 || peer >= platform_count(context->vendor))
        return STATUS_INVALID_DEVICE;
    if (!(context->peers & 1ULL << peer))
        return STATUS_PEER_NOT_ENABLED;
    context->peers &= ~(1ULL << peer);
    return STATUS_SUCCESS;
}
