/* The registry of allocations, for the core's own files. Everything needs the process lock. */
#pragma once

#include "shims/model/memory.h"

enum { ALLOCATION_KNOWN_SPANS = 8 };

struct allocation {
    struct memory_info info;
    /* Where the bytes are. A device address is not readable, so a program that dereferences one
     * crashes as it would on a GPU machine. */
    char *bytes;
    int index; /* of the device that it counts against, or -1 */
    struct physical *physical;
    /* The spans that hold meaningful data, as of this many skipped kernels. */
    uint64_t launches;
    unsigned next_span;
    struct span {
        size_t start, end;
    } known[ALLOCATION_KNOWN_SPANS];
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
