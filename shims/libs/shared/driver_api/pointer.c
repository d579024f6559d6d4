/* What an address is, one attribute at a time. */
#include <string.h>

#include "shims/libs/shared/names.h"
#include "shims/model/memory.h"

enum attribute {
    CONTEXT = 1,
    MEMORY_TYPE,
    DEVICE_POINTER,
    HOST_POINTER,
    SYNC_MEMOPS = 6,
    BUFFER_ID,
    IS_MANAGED,
    DEVICE_ORDINAL,
    RANGE_START = 11,
    RANGE_SIZE,
    MAPPED,
    POOL = 17,
};

#if defined FRONT_HIP && FRONT_MAJOR == 5
enum { ON_HOST, ON_DEVICE };
#else
enum { ON_HOST = 1, ON_DEVICE };
#endif

/* The size of an attribute's value, or 0 if there is no such attribute. */
static size_t look_up(uint64_t *value, int attribute, const struct memory_info *info,
                      const void *address)
{
    bool on_host = memory_is_on_host(info->kind);
    const struct {
        size_t size;
        uint64_t value;
    } answers[] = {
        [CONTEXT] = {8, (uintptr_t)info->context},
        [MEMORY_TYPE] = {4, on_host ? ON_HOST : ON_DEVICE},
        [DEVICE_POINTER] = {8, (uintptr_t)address},
        [HOST_POINTER] = {8, on_host || info->kind == MEMORY_MANAGED ? (uintptr_t)address : 0},
        [SYNC_MEMOPS] = {4, false},
        [BUFFER_ID] = {8, info->id},
        [IS_MANAGED] = {4, info->kind == MEMORY_MANAGED},
        [DEVICE_ORDINAL] = {4, info->ordinal},
        [RANGE_START] = {8, (uintptr_t)info->base},
        [RANGE_SIZE] = {8, info->size},
        [MAPPED] = {4, true},
        [POOL] = {8, 0},
    };

    if (attribute < 0 || attribute > POOL)
        return 0;
    *value = answers[attribute].value;
    return answers[attribute].size;
}

/* Another GPU's memory has no address here without peer access. Triton checks its arguments so. */
static bool is_reachable(const struct memory_info *info)
{
    const struct context *context = context_current(FRONT_VENDOR);

    return !context || context->vendor == WORLD_AMD || info->kind != MEMORY_DEVICE ||
           context->ordinal == info->ordinal || context->peers & 1ULL << info->ordinal;
}

FAKE(NEEDS_DRIVER, DRIVERS(cuPointerGetAttribute, hipPointerGetAttribute), void *out, int attribute,
     const void *address)
{
    struct memory_info info;
    uint64_t value;

    if (!out || !memory_find(address, &info))
        return STATUS_INVALID_VALUE;
    size_t size = look_up(&value, attribute, &info, address);
    if (!size || (attribute == HOST_POINTER && !value) ||
        (attribute == DEVICE_POINTER && !is_reachable(&info)))
        return STATUS_INVALID_VALUE;
    memcpy(out, &value, size);
    return STATUS_SUCCESS;
}

/* Unlike the above, this answers an unknown address with zeros. */
FAKE(NEEDS_DRIVER, DRIVERS(cuPointerGetAttributes, hipDrvPointerGetAttributes), unsigned count,
     const int *attributes, void **out, const void *address)
{
    enum { INVALID_ORDINAL = -2 };
    struct memory_info info = {0};
    bool known = memory_find(address, &info);

    if (!count || !attributes || !out)
        return STATUS_INVALID_VALUE;
    for (unsigned i = 0; i < count; i++) {
        uint64_t value;
        size_t size = look_up(&value, attributes[i], &info, address);

        if (!size)
            return STATUS_INVALID_VALUE;
        if (!known)
            value = attributes[i] == DEVICE_ORDINAL ? INVALID_ORDINAL : 0;
        memcpy(out[i], &value, size);
    }
    return STATUS_SUCCESS;
}
