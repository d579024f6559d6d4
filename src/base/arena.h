/* Many small allocations that end together. */
#pragma once

#include <stddef.h>

/* All zero is an empty arena. */
struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
    size_t total; /* taken from malloc() */
};

/* Zeroed and aligned for pointers. NULL, with the reason set, when memory runs out. */
void *arena_alloc(struct arena *arena, size_t size);

/* A copy with a NUL after it. */
char *arena_text(struct arena *arena, const char *text, size_t length);

void arena_clear(struct arena *arena);
