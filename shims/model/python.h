/* Where in its Python code the calling thread is. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the calling thread is one of a running interpreter's. */
bool python_owns_thread(void);

/* Writes lines of "FILE:LINE", innermost first, or nothing outside Python 3.9 and later. At most
 * once in a process, and without the process lock. */
void python_frames(char *out, size_t size);
