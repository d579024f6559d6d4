/* Keeps each device's pools. */
#include "shims/model/pool.h"

#include <string.h>

#include "shims/model/process.h"
#include "shims/model/usage.h"

/* Three ints, then sizes: the threshold, and the current and highest bytes reserved and used. */
enum { FIRST_ATTRIBUTE = 1, RELEASE_THRESHOLD = 4, LAST_ATTRIBUTE = 8 };

struct pool {
    struct handle handle;
    uint8_t vendor, ordinal;
    bool is_default;
    uint64_t settings[RELEASE_THRESHOLD + 1];
};

static struct pool *chosen[VENDOR_COUNT][WORLD_MAX_DEVICES]; /* NULL for the default one */

/* Needs the process lock. */
static int make(enum world_vendor vendor, struct pool **pool, int ordinal, bool is_default)
{
    static struct pool *defaults[VENDOR_COUNT][WORLD_MAX_DEVICES];
    const struct world_device *device;
    int error = pool ? platform_device(vendor, ordinal, &device) : STATUS_INVALID_VALUE;

    if (error || !device->property[PROP_memoryPoolsSupported])
        return error ?: STATUS_NOT_SUPPORTED;
    struct pool *made = is_default ? defaults[vendor][ordinal] : NULL;
    if (!made) {
        made = handle_new(HANDLE_POOL);
        if (!made)
            return STATUS_OUT_OF_MEMORY;
        *made = (struct pool){made->handle, vendor, ordinal, is_default, {0, 1, 1, 1, 0}};
    }
    if (is_default)
        defaults[vendor][ordinal] = made;
    *pool = made;
    return STATUS_SUCCESS;
}

int pool_default(enum world_vendor vendor, struct pool **pool, int ordinal)
{
    PROCESS_LOCKED;

    return make(vendor, pool, ordinal, true);
}

int pool_current(enum world_vendor vendor, struct pool **pool, int ordinal)
{
    PROCESS_LOCKED;
    int error = make(vendor, pool, ordinal, true);

    if (!error && chosen[vendor][ordinal])
        *pool = chosen[vendor][ordinal];
    return error;
}

int pool_choose(int ordinal, struct pool *pool)
{
    PROCESS_LOCKED;

    if (pool_check(pool) || pool->ordinal != ordinal)
        return STATUS_INVALID_VALUE;
    chosen[pool->vendor][ordinal] = pool;
    return STATUS_SUCCESS;
}

int pool_create(enum world_vendor vendor, struct pool **pool,
                const struct virtual_properties *properties)
{
    size_t granularity;
    int error = virtual_granularity(vendor, &granularity, properties);
    PROCESS_LOCKED;

    return error ?: make(vendor, pool, properties->ordinal, false);
}

int pool_check(const struct pool *pool)
{
    return handle_is(pool, HANDLE_POOL) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

int pool_destroy(struct pool *pool)
{
    PROCESS_LOCKED;

    if (pool_check(pool) || pool->is_default)
        return STATUS_INVALID_VALUE;
    if (chosen[pool->vendor][pool->ordinal] == pool)
        chosen[pool->vendor][pool->ordinal] = NULL;
    handle_free(pool);
    return STATUS_SUCCESS;
}

/* The size of an attribute's value, or 0 if the call is wrong. */
static size_t value_size(const struct pool *pool, int attribute, const void *value)
{
    if (pool_check(pool) || !value || attribute < FIRST_ATTRIBUTE || attribute > LAST_ATTRIBUTE)
        return 0;
    return attribute < RELEASE_THRESHOLD ? sizeof(int) : sizeof(uint64_t);
}

int pool_get_attribute(const struct pool *pool, int attribute, void *value)
{
    size_t size = value_size(pool, attribute, value);
    PROCESS_LOCKED;

    if (!size)
        return STATUS_INVALID_VALUE;
    /* Pools keep no accounts of their own, so each reports all that its device holds. */
    uint64_t used = usage_bytes(platform_index(pool->vendor, pool->ordinal));
    memcpy(value, attribute <= RELEASE_THRESHOLD ? &pool->settings[attribute] : &used, size);
    return STATUS_SUCCESS;
}

int pool_set_attribute(struct pool *pool, int attribute, const void *value)
{
    size_t size = value_size(pool, attribute, value);
    PROCESS_LOCKED;

    if (size && attribute <= RELEASE_THRESHOLD)
        memcpy(&pool->settings[attribute], value, size);
    return size ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

int pool_allocate(void **pointer, size_t size, const struct pool *pool)
{
    /* The memory belongs to the pool's device, whichever is current. */
    return context_admit_device(pool->vendor, pool->ordinal) ?: memory_allocate(pointer, size);
}
