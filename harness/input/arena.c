/* A bump allocator over a list of blocks. */
#include "harness/input/arena.h"

#include <string.h>

enum { BLOCK = 4000, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *previous;
    char bytes[];
};

static char *add_block(struct arena *arena, gsize size)
{
    struct arena_block *block = g_malloc0(sizeof *block + size);

    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_alloc(struct arena *arena, gsize size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > BLOCK / 4)
        return add_block(arena, size);
    if (size > arena->left) {
        arena->next = add_block(arena, BLOCK);
        arena->left = BLOCK;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void *arena_copy(struct arena *arena, const void *bytes, gsize size)
{
    void *copy = arena_alloc(arena, size + 1);

    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_take(struct arena *arena, char *text)
{
    char *copy = arena_copy(arena, text, strlen(text));

    g_free(text);
    return copy;
}

void arena_clear(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;

        arena->blocks = block->previous;
        g_free(block);
    }
    *arena = (struct arena){0};
}
