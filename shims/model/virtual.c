/* Physical allocations, address ranges, and the mappings between them. */
#include "shims/model/virtual.h"

#include <sys/mman.h>

#include "shims/model/allocation.h"
#include "shims/model/process.h"
#include "shims/model/usage.h"

struct physical {
    struct handle handle;
    char *bytes;
    size_t size;
    int ordinal, index;
    unsigned references; /* handles and mappings */
};

static int check(enum world_vendor vendor, const struct virtual_properties *properties)
{
    enum { PINNED = 1, ON_DEVICE = 1 };
    const struct world_device *device;

    if (!properties || properties->type != PINNED)
        return STATUS_INVALID_VALUE;
    if (properties->location_type != ON_DEVICE)
        return STATUS_NOT_SUPPORTED;
    return platform_device(vendor, properties->ordinal, &device);
}

int virtual_granularity(enum world_vendor vendor, size_t *granularity,
                        const struct virtual_properties *properties)
{
    int error = granularity ? check(vendor, properties) : STATUS_INVALID_VALUE;

    if (!error)
        *granularity = VIRTUAL_GRANULE;
    return error;
}

static void dereference(struct physical *physical)
{
    if (--physical->references)
        return;
    if (physical->bytes)
        munmap(physical->bytes, physical->size);
    usage_return(physical->index, physical->size);
    handle_free(physical);
}

int virtual_create(enum world_vendor vendor, struct physical **physical, size_t size,
                   const struct virtual_properties *properties)
{
    int error = check(vendor, properties);
    PROCESS_LOCKED;

    if (error || !physical || !size || size % VIRTUAL_GRANULE)
        return error ?: STATUS_INVALID_VALUE;
    int index = platform_index(vendor, properties->ordinal);
    if (!usage_take(index, size))
        return STATUS_OUT_OF_MEMORY;
    struct physical *made = handle_new(HANDLE_PHYSICAL);
    if (!made) {
        usage_return(index, size);
        return STATUS_OUT_OF_MEMORY;
    }
    *made = (struct physical){
        made->handle, allocation_reserve(size, true), size, properties->ordinal, index, 1};
    if (!made->bytes) {
        dereference(made);
        return STATUS_OUT_OF_MEMORY;
    }
    *physical = made;
    return STATUS_SUCCESS;
}

int virtual_release(struct physical *physical)
{
    PROCESS_LOCKED;

    if (!handle_is(physical, HANDLE_PHYSICAL))
        return STATUS_INVALID_VALUE;
    dereference(physical);
    return STATUS_SUCCESS;
}

int virtual_retain(struct physical **physical, const void *address)
{
    PROCESS_LOCKED;
    const struct allocation *mapping = allocation_find(address, 1);

    if (!physical || !mapping || !mapping->physical)
        return STATUS_INVALID_VALUE;
    mapping->physical->references++;
    *physical = mapping->physical;
    return STATUS_SUCCESS;
}

int virtual_reserve(void **address, size_t size, size_t alignment)
{
    if (!address || !size || size % VIRTUAL_GRANULE || alignment & (alignment - 1))
        return STATUS_INVALID_VALUE;
    alignment = alignment < VIRTUAL_GRANULE ? VIRTUAL_GRANULE : alignment;
    char *room = size + alignment < size ? NULL : allocation_reserve(size + alignment, false);
    if (!room)
        return STATUS_OUT_OF_MEMORY;
    size_t head = -(uintptr_t)room % alignment;
    if (head)
        munmap(room, head);
    munmap(room + head + size, alignment - head);
    *address = room + head;
    return STATUS_SUCCESS;
}

static bool is_range(const void *address, size_t size)
{
    return address && size && ((uintptr_t)address | size) % VIRTUAL_GRANULE == 0;
}

int virtual_unreserve(void *address, size_t size)
{
    PROCESS_LOCKED;

    if (!is_range(address, size) || allocation_find(address, size))
        return STATUS_INVALID_VALUE;
    munmap(address, size);
    return STATUS_SUCCESS;
}

int virtual_map(void *address, size_t size, size_t offset, struct physical *physical)
{
    PROCESS_LOCKED;

    if (!is_range(address, size) || !handle_is(physical, HANDLE_PHYSICAL) || offset ||
        size > physical->size || allocation_find(address, size))
        return STATUS_INVALID_VALUE;
    const struct allocation mapping = {
        .info = {MEMORY_MAPPED, address, size, NULL, physical->ordinal, 0, 0},
        .bytes = physical->bytes,
        .index = -1,
        .physical = physical,
    };
    if (!allocation_add(&mapping))
        return STATUS_OUT_OF_MEMORY;
    physical->references++;
    return STATUS_SUCCESS;
}

static bool is_whole_mappings(const char *address, size_t size)
{
    for (const char *end = address + size; address < end;) {
        const struct allocation *mapping = allocation_find(address, 1);

        if (!mapping || !mapping->physical || mapping->info.base != address ||
            mapping->info.size > (size_t)(end - address))
            return false;
        address += mapping->info.size;
    }
    return size;
}

int virtual_unmap(void *address, size_t size)
{
    PROCESS_LOCKED;

    if (!is_whole_mappings(address, size))
        return STATUS_INVALID_VALUE;
    for (struct allocation *mapping; (mapping = allocation_find(address, size));) {
        dereference(mapping->physical);
        allocation_remove(mapping);
    }
    return STATUS_SUCCESS;
}

int virtual_set_access(const void *address, size_t size)
{
    PROCESS_LOCKED;

    return is_whole_mappings(address, size) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}
