/* Many small allocations that end together. */
#pragma once

#include <glib.h>

/* All zero is an empty arena. */
struct arena {
    struct arena_block *blocks;
    char *next;
    gsize left;
};

/* Zeroed, and aligned for pointers and 64-bit numbers. */
void *arena_alloc(struct arena *arena, gsize size);
#define arena_new(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* A copy with a NUL after it. */
void *arena_copy(struct arena *arena, const void *bytes, gsize size);

/* Copies a string and frees the original. */
char *arena_take(struct arena *arena, char *text);

void arena_clear(struct arena *arena);
