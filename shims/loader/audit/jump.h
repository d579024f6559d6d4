/* The machine code that redirects a function, for x86-64 and aarch64. */
#pragma once

#include <stdint.h>

enum { JUMP_SIZE = 16, JUMP_THUNK_SIZE = 24 };

struct jump_slot {
    void *target; /* jump_to_resolver, until the first call */
    unsigned function;
    int major;
    struct redirected *object;
    void *original; /* instead of those three: the Python module's initialisation that it wraps */
};

/* Writes JUMP_SIZE bytes at most, and returns how many. `thunk` is room that must then be made
 * executable. */
int jump_encode(unsigned char *code, unsigned char *thunk, const struct jump_slot *slot);

/* Keeps the arguments, calls jump_resolve() with the slot, and goes on to what that returns. */
void jump_to_resolver(void);
void *jump_resolve(struct jump_slot *slot);
