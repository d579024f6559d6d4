/* Device, managed and pinned memory. Functions return an enum status; those that allocate or move
 * bytes need an admitted context. */
#pragma once

#include "shims/model/stream.h"

enum memory_kind {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED, /* the program's own memory */
    MEMORY_MAPPED,     /* device memory placed by virtual_map() */
};

struct memory_info {
    enum memory_kind kind;
    char *base;
    size_t size;
    struct context *context; /* NULL for mapped memory */
    int ordinal;
    unsigned flags;
    uint64_t id;
};

static inline bool memory_is_on_host(enum memory_kind kind)
{
    return kind == MEMORY_PINNED || kind == MEMORY_REGISTERED;
}

CORE_EXPORT int memory_allocate(void **pointer, size_t size);
CORE_EXPORT int memory_allocate_async(void **pointer, size_t size, const struct stream *stream);
CORE_EXPORT int memory_allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height);
CORE_EXPORT int memory_allocate_managed(void **pointer, size_t size, unsigned flags);
CORE_EXPORT int memory_allocate_pinned(void **pointer, size_t size, unsigned flags);
CORE_EXPORT int memory_register(void *pointer, size_t size, unsigned flags);
CORE_EXPORT int memory_free(void *pointer);
CORE_EXPORT int memory_free_async(void *pointer, const struct stream *stream);
CORE_EXPORT int memory_free_pinned(void *pointer);
CORE_EXPORT int memory_unregister(void *pointer);
CORE_EXPORT int memory_get_info(size_t *available, size_t *total);

/* Describes the allocation that holds an address. */
CORE_EXPORT bool memory_find(const void *address, struct memory_info *info);
CORE_EXPORT int memory_address_range(void **base, size_t *size, const void *address);
CORE_EXPORT int memory_pinned_address(void **address, void *host);
CORE_EXPORT int memory_pinned_flags(unsigned *flags, const void *host);

/* Accepts advice or a prefetch, which change nothing here, for managed memory. */
CORE_EXPORT int memory_advise(const void *address, size_t size);

/* As the runtimes number them. */
enum memory_direction {
    MEMORY_HOST_TO_HOST,
    MEMORY_HOST_TO_DEVICE,
    MEMORY_DEVICE_TO_HOST,
    MEMORY_DEVICE_TO_DEVICE,
    MEMORY_ANY_DIRECTION,
};

CORE_EXPORT int memory_copy(void *to, const void *from, size_t size,
                            enum memory_direction direction);
CORE_EXPORT int memory_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                 size_t width, size_t height, enum memory_direction direction);

/* One side of a 3D copy: memory in slices of `height` rows, and the corner where the copy starts.
 */
struct memory_box {
    char *base;
    size_t pitch, height, x, y, z;
};

struct memory_extent {
    size_t width, height, depth;
};

CORE_EXPORT int memory_copy_box(const struct memory_box *to, const struct memory_box *from,
                                struct memory_extent extent, enum memory_direction direction);

/* Writes `count` elements of `width` bytes: 1, 2 or 4. */
CORE_EXPORT int memory_fill(void *to, unsigned value, size_t count, unsigned width);
CORE_EXPORT int memory_fill_rows(void *to, size_t pitch, unsigned value, size_t count,
                                 size_t height, unsigned width);

/* The program has waited for the device, and may now read managed memory. Returns 0. */
CORE_EXPORT int memory_synchronize(void);

/* For the core itself, with the process lock. */
void memory_free_context(const struct context *context);
