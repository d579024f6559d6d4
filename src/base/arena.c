#include "base/arena.h"
#include "base/why.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_BLOCK = 256, LARGEST_BLOCK = 1 << 20 };

struct arena_block {
    struct arena_block *previous;
    char bytes[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (!arena->next || size > arena->left) {
        size_t room = size + SMALLEST_BLOCK;
        room += arena->total < LARGEST_BLOCK ? arena->total : LARGEST_BLOCK;
        struct arena_block *block = calloc(1, sizeof *block + room);
        if (!block)
            return (void)fail_memory(), NULL;
        block->previous = arena->blocks;
        *arena = (struct arena){block, block->bytes, room, arena->total + room};
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void arena_clear(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (struct arena){0};
}
