/* Physical allocations, address ranges, and the mappings between them. */
#include "shims/model/virtual.h"

#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shims/model/backlog.h"
#include "shims/model/handle.h"
#include "shims/model/pool.h"
#include "shims/model/process.h"
#include "shims/model/sparse.h"
#include "shims/model/unmodelled.h"
#include "shims/model/usage.h"

struct physical {
    struct handle handle;
    struct virtual_properties properties;
    struct arena_block block;
    char *bytes; /* the block's, or those of a mirror */
    struct known known;
    uint8_t vendor;
    unsigned handles, mappings;
};

_Static_assert(sizeof(struct physical) <= HANDLE_MAX_SIZE, "physical memory must fit a handle");

/* Under --compute one tensor may lie in many mappings. So a reservation has a mirror, which holds
 * their bytes in the order of their addresses. */
struct reservation {
    struct memory_info info;
    struct arena_block mirror; /* or zero */
};

static void *reservations; /* a tree */

enum { FILE_DESCRIPTOR = 1, FABRIC = 8 };

/* `granted` has the types of handle that pass whether the device has them or not. */
static int check(enum world_vendor vendor, const struct virtual_properties *properties,
                 unsigned granted)
{
    const struct world_device *device;

    if (!properties || properties->placement.type != PLACEMENT_PINNED)
        return STATUS_INVALID_VALUE;
    const struct mem_location *location = &properties->placement.location;
    if (vendor == WORLD_NVIDIA &&
        (location->type == LOCATION_HOST || location->type == LOCATION_NUMA))
        return unmodelled("virtual memory on the host");
    int error = location->type == LOCATION_DEVICE ? platform_device(vendor, location->id, &device)
                                                  : STATUS_INVALID_VALUE;
    if (error)
        return access_check_modelled(vendor, &properties->placement) ?: error;
    if (!device->property[PROP_virtualMemoryManagementSupported])
        return STATUS_NOT_SUPPORTED;
    bool has_files =
        vendor == WORLD_AMD || device->property[PROP_handleTypePosixFileDescriptorSupported];
    return access_check_handles(
        properties->placement.handle_types,
        granted | (has_files ? FILE_DESCRIPTOR : 0) |
            (device->property[PROP_handleTypeFabricSupported] ? FABRIC : 0));
}

int virtual_granularity(enum world_vendor vendor, size_t *granularity,
                        const struct virtual_properties *properties, int option)
{
    enum { RECOMMENDED = 1 };
    /* PyTorch's expandable segments need an answer for a fabric handle on any H100, and learn from
     * cuMemCreate that there is none. */
    int error = granularity && (unsigned)option <= RECOMMENDED
                    ? check(vendor, properties, vendor == WORLD_NVIDIA ? FABRIC : 0)
                    : STATUS_INVALID_VALUE;

    if (!error)
        *granularity = dialects[vendor].virtual_granule;
    return error;
}

static int home_of(const struct physical *physical)
{
    return physical->properties.placement.location.id;
}

static void collect(struct physical *physical)
{
    if (physical->handles || physical->mappings)
        return;
    arena_return(&physical->block, physical->known.size);
    usage_return(platform_index(physical->vendor, home_of(physical)), physical->known.size);
    known_end(&physical->known);
    handle_free(physical);
}

int virtual_create(enum world_vendor vendor, struct physical **physical, size_t size,
                   const struct virtual_properties *properties)
{
    int error = check(vendor, properties, 0);
    PROCESS_LOCKED;

    if (error || !physical || !size || size % dialects[vendor].virtual_granule)
        return error ?: STATUS_INVALID_VALUE;
    int index = platform_index(vendor, properties->placement.location.id);
    if (!pool_make_room(index, size))
        return STATUS_OUT_OF_MEMORY;
    struct physical *made = handle_new(HANDLE_PHYSICAL);
    if (!made || !arena_take(&made->block, size, true)) {
        if (made)
            handle_free(made);
        usage_return(index, size);
        return STATUS_OUT_OF_MEMORY;
    }
    sparse_add(made->block.bytes, size);
    made->bytes = made->block.bytes;
    made->properties = *properties;
    made->vendor = vendor;
    made->handles = 1;
    known_start(&made->known, size, KNOWN_BY_COPY);
    *physical = made;
    return STATUS_SUCCESS;
}

static bool is_held(const struct physical *physical)
{
    return handle_is(physical, HANDLE_PHYSICAL) && physical->handles;
}

int virtual_release(struct physical *physical)
{
    PROCESS_LOCKED;

    if (!is_held(physical))
        return STATUS_INVALID_VALUE;
    physical->handles--;
    collect(physical);
    return STATUS_SUCCESS;
}

static struct allocation *mapping_at(const void *address)
{
    struct allocation *found = allocation_find(address, 1);

    return found && found->info.kind == MEMORY_MAPPED ? found : NULL;
}

int virtual_retain(struct physical **physical, const void *address)
{
    PROCESS_LOCKED;
    const struct allocation *mapping = mapping_at(address);

    if (!physical || !mapping)
        return STATUS_INVALID_VALUE;
    mapping->physical->handles++;
    *physical = mapping->physical;
    return STATUS_SUCCESS;
}

const struct virtual_properties *virtual_properties_of(const struct physical *physical)
{
    return &physical->properties;
}

int virtual_get_properties(struct virtual_properties *properties, const struct physical *physical)
{
    PROCESS_LOCKED;

    if (!properties || !is_held(physical))
        return STATUS_INVALID_VALUE;
    *properties = physical->properties;
    return STATUS_SUCCESS;
}

/* At the hint, if that is free and aligned. */
static char *map_aligned(size_t size, size_t alignment, void *hint)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *room = hint && (uintptr_t)hint % alignment == 0
                     ? mmap(hint, size, PROT_NONE, flags | MAP_FIXED_NOREPLACE, -1, 0)
                     : MAP_FAILED;

    if (room != MAP_FAILED)
        return room;
    if (size + alignment < size ||
        (room = mmap(NULL, size + alignment, PROT_NONE, flags, -1, 0)) == MAP_FAILED)
        return NULL;
    size_t head = -(uintptr_t)room % alignment;
    if (head)
        munmap(room, head);
    munmap(room + head + size, alignment - head);
    return room + head;
}

int virtual_reserve(enum world_vendor vendor, void **address, size_t size, size_t alignment,
                    void *hint)
{
    size_t granule = dialects[vendor].virtual_granule;
    PROCESS_LOCKED;

    if (!address || !size || (size | (uintptr_t)hint) % getpagesize() ||
        alignment & (alignment - 1))
        return STATUS_INVALID_VALUE;
    struct reservation *whole = calloc(1, sizeof *whole);
    struct memory_info *made = whole ? &whole->info : NULL;
    if (made && (made->base = map_aligned(size, alignment < granule ? granule : alignment, hint))) {
        made->size = size;
        if (tsearch(made, &reservations, allocation_compare)) {
            *address = made->base;
            return STATUS_SUCCESS;
        }
        munmap(made->base, size);
    }
    free(whole);
    return STATUS_OUT_OF_MEMORY;
}

const struct memory_info *virtual_reservation(const void *address)
{
    const struct memory_info key = {.base = (char *)address, .size = 1};
    const struct memory_info **found = tfind(&key, &reservations, allocation_compare);

    return found ? *found : NULL;
}

static struct arena_block *mirror_of(const struct memory_info *reservation)
{
    return &((struct reservation *)reservation)->mirror;
}

/* Where its mirror has room for a range, or NULL. */
static char *mirrored(const char *address, size_t size)
{
    const struct memory_info *reservation = virtual_reservation(address);
    struct arena_block *mirror = mirror_of(reservation);
    size_t offset = address - reservation->base;

    if (!this_world->machine.compute || size > reservation->size - offset)
        return NULL;
    if (!mirror->bytes) {
        struct arena_block block;

        if (!arena_take(&block, reservation->size, true))
            return NULL;
        sparse_add(block.bytes, reservation->size);
        *mirror = block;
    }
    return mirror->bytes + offset;
}

static void move_bytes(struct physical *physical, char *to)
{
    if (physical->handles || physical->mappings)
        sparse_copy(to, physical->bytes, physical->known.size, SPARSE_PRIVATE);
    sparse_zero(physical->bytes, physical->known.size, SPARSE_PRIVATE);
    physical->bytes = to;
    unsigned left = physical->mappings;
    for (struct allocation *one = allocation_first(); left; one = one->next) {
        if (one->info.kind == MEMORY_MAPPED && one->physical == physical) {
            one->block.bytes = to;
            left--;
        }
    }
}

int virtual_unreserve(void *address, size_t size)
{
    PROCESS_LOCKED;
    const struct memory_info *reservation = virtual_reservation(address);

    if (!reservation || reservation->base != address || reservation->size != size ||
        allocation_find(address, size))
        return STATUS_INVALID_VALUE;
    tdelete(reservation, &reservations, allocation_compare);
    if (mirror_of(reservation)->bytes)
        arena_return(mirror_of(reservation), size);
    free((void *)reservation);
    munmap(address, size);
    return STATUS_SUCCESS;
}

/* Reservations that adjoin serve as one. */
static bool is_reserved(const char *address, size_t size)
{
    for (const char *at = address; (size_t)(at - address) < size;) {
        const struct memory_info *reservation = virtual_reservation(at);

        if (!reservation)
            return false;
        at = reservation->base + reservation->size;
    }
    return size;
}

int virtual_map(void *address, size_t size, size_t offset, struct physical *physical)
{
    PROCESS_LOCKED;

    if (!is_held(physical) ||
        ((uintptr_t)address | size) % dialects[physical->vendor].virtual_granule || offset ||
        size > physical->known.size || !is_reserved(address, size) ||
        allocation_find(address, size))
        return STATUS_INVALID_VALUE;
    char *home =
        !physical->mappings && size == physical->known.size ? mirrored(address, size) : NULL;
    const struct allocation mapping = {
        .info = {address, size, MEMORY_MAPPED, home_of(physical)},
        .block = {address, physical->bytes, NULL},
        .index = -1,
        .known = &physical->known,
        .physical = physical,
    };
    if (!allocation_add(&mapping, KNOWN_BY_COPY))
        return STATUS_OUT_OF_MEMORY;
    physical->mappings++;
    if (home)
        move_bytes(physical, home);
    return STATUS_SUCCESS;
}

static bool is_whole_mappings(const char *address, size_t size)
{
    for (size_t done = 0; done < size;) {
        const struct allocation *mapping = mapping_at(address + done);

        if (!mapping || mapping->info.base != address + done || mapping->info.size > size - done)
            return false;
        done += mapping->info.size;
    }
    return size;
}

int virtual_unmap(void *address, size_t size)
{
    backlog_leave_memory(address, size);
    PROCESS_LOCKED;

    if (!is_whole_mappings(address, size))
        return STATUS_INVALID_VALUE;
    for (struct allocation *mapping; (mapping = allocation_find(address, size));) {
        struct physical *physical = mapping->physical;
        bool is_home = physical->bytes != physical->block.bytes &&
                       physical->bytes == mirrored(mapping->info.base, mapping->info.size);

        allocation_remove(mapping);
        physical->mappings--;
        if (is_home)
            move_bytes(physical, physical->block.bytes);
        collect(physical);
    }
    return STATUS_SUCCESS;
}

int virtual_set_access(const void *address, size_t size, const struct access_grant *grants,
                       size_t count)
{
    PROCESS_LOCKED;
    int error = is_whole_mappings(address, size) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;

    for (size_t done = 0; !error && done < size;) {
        struct allocation *mapping = mapping_at((const char *)address + done);

        error = access_apply(mapping->physical->vendor, &mapping->access, mapping->info.ordinal,
                             grants, count);
        done += mapping->info.size;
    }
    return error;
}

int virtual_get_access(uint64_t *rights, const struct mem_location *location, const void *address)
{
    const struct world_device *device;
    PROCESS_LOCKED;
    const struct allocation *mapping = mapping_at(address);

    if (!rights || !mapping || !location || location->type != LOCATION_DEVICE)
        return STATUS_INVALID_VALUE;
    int error = platform_device(mapping->physical->vendor, location->id, &device);
    if (!error)
        *rights = access_rights(&mapping->access, location->id);
    return error;
}
