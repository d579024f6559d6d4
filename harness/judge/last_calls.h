/* Words the GPU calls with which a case ended. */
#pragma once

#include "shims/world/world.h"

/* One a line, oldest first: the latest few, and before them the first on which each rule fired. A
 * line like "... 12 calls" stands for those between. Free with g_free(). */
char *last_calls_describe(const struct world *world);
