/* Chooses machine B, and runs the command on it. */
#pragma once

#include "harness/explain/runs.h"

/* The most runs that it takes. */
unsigned versus_estimate(const struct inquiry *inquiry);

/* The run on --versus, or else on the nearest machine that passes. NULL if none does. */
const struct run *versus_choose(const struct inquiry *inquiry, struct runs *runs,
                                const struct run *a, struct arena *arena);
