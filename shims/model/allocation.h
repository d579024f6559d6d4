/* The registry of allocations, whose functions are for the model itself and need the process lock.
 */
#pragma once

#include "shims/model/skipped.h"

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

struct allocation {
    struct memory_info info;
    /* Where the bytes are. A device address is not readable, so a program that dereferences one
     * crashes as it would on a GPU machine. */
    char *bytes;
    int index; /* of the device that it counts against, or -1 */
    struct physical *physical;
    struct known known;
    struct allocation *previous, *next;
};

/* The first allocation that overlaps a range, or NULL. */
struct allocation *allocation_find(const void *address, size_t size);

/* Registers a copy. NULL without memory. */
struct allocation *allocation_add(const struct allocation *allocation);
void allocation_remove(struct allocation *allocation);

/* The newest allocation; `next` leads to the others. */
struct allocation *allocation_first(void);

/* Address space that takes no memory until it is written. NULL on failure. */
void *allocation_reserve(size_t size, bool accessible);
