/* Where in its Python code the calling thread is. */
#pragma once

#include <stddef.h>

/* Writes lines of "FILE:LINE", innermost first, or nothing outside Python 3.9 and later. At most
 * once in a process, and without the process lock. */
void python_frames(char *out, size_t size);
