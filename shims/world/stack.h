/* Writes stacks as the world keeps them. All of it is safe in a signal handler. */
#pragma once

#include "shims/world/world.h"

/* "HEX_ADDRESS MODULE\n". Returns its length, or 0 if it does not fit. */
size_t stack_format_address(const void *address, char *out, size_t size);

/* A line of Python's is this, and "LINE\tFUNCTION\tFILE\n". */
enum { STACK_PYTHON_MARK = '@', STACK_PYTHON_SIZE = 3072 };

/* The preload's: writes the calling thread's Python frames, innermost first and with the user's
 * own among them, and returns their length. */
__attribute__((visibility("default"))) size_t gpufault_python_frames(char *out, size_t size);

/* Writes the thread's Python frames, and then the native ones from `first` outwards; `adjust` is
 * added to that first address. */
void stack_record(char out[WORLD_STACK], const void *first, int adjust);
