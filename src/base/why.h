/* Shorthands for setting devcap_why(). */
#pragma once

#include <devcap/devcap.h>

enum { WHY_SIZE = 1024 };

/* devcap_fail() as a macro, so that the compiler and the analyser see which status comes back. */
#define fail(status, ...) (devcap_fail(status, __VA_ARGS__), status)
#define fail_memory() fail(DEVCAP_NO_MEMORY, "out of memory")
#define refuse(...) (devcap_fail(DEVCAP_UNAVAILABLE, __VA_ARGS__), false)

/* For the cached predicate: the text is only made if somebody asks for it. Returns false. */
bool refuse_major(int device, int major);
