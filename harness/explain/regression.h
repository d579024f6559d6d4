/* Writes the scenario that keeps a cause as a test. */
#pragma once

#include "harness/explain/runs.h"

/* A scenario on `bad`'s machine that `bad` fails, and a run like `good` passes. `cause` goes in its
 * name. Fails if a scenario cannot say that. Free with g_free(). */
char *regression_scenario(const struct inquiry *inquiry, const struct run *bad,
                          const struct run *good, const char *cause, GError **error);
