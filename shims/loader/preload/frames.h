/* Where in its Python code the calling thread is. shims/world/stack.h declares the export. */
#pragma once

#include <signal.h>

/* The first thing that a fatal signal meets. If reading the frames caused it, this does not
 * return, and the reading ends with what it has. */
void frames_recover(const siginfo_t *info);
