/* Keeps allocations in a tree by address, and in a list. */
#include "shims/model/allocation.h"

#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

static void *tree;
static struct allocation *newest;
static uint64_t last_id;

/* Ranges that overlap are equal. */
static int compare(const void *left, const void *right)
{
    const struct memory_info *a = left, *b = right;
    uintptr_t x = (uintptr_t)a->base, y = (uintptr_t)b->base;

    return x < y ? -(y - x >= a->size) : x - y >= b->size;
}

struct allocation *allocation_find(const void *address, size_t size)
{
    const struct memory_info key = {.base = (char *)address, .size = size ?: 1};
    struct allocation **found = tfind(&key, &tree, compare);

    return found ? *found : NULL;
}

struct allocation *allocation_add(const struct allocation *allocation)
{
    struct allocation *copy = malloc(sizeof *copy);

    if (!copy)
        return NULL;
    *copy = *allocation;
    if (!tsearch(copy, &tree, compare)) {
        free(copy);
        return NULL;
    }
    copy->info.id = ++last_id;
    copy->next = newest;
    if (newest)
        newest->previous = copy;
    newest = copy;
    skipped_mark(&copy->known, 0, copy->info.size, true);
    return copy;
}

void allocation_remove(struct allocation *allocation)
{
    tdelete(allocation, &tree, compare);
    *(allocation->previous ? &allocation->previous->next : &newest) = allocation->next;
    if (allocation->next)
        allocation->next->previous = allocation->previous;
    free(allocation);
}

struct allocation *allocation_first(void)
{
    return newest;
}

void *allocation_reserve(size_t size, bool accessible)
{
    void *address = mmap(NULL, size, accessible ? PROT_READ | PROT_WRITE : PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return address == MAP_FAILED ? NULL : address;
}
