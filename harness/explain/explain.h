/* Says why a command behaves differently on two machines. */
#pragma once

#include "harness/explain/runs.h"

enum { EXPLAIN_DEFAULT_RUNS = 100 };

/* Prints what it finds, and returns whether that is a cause. Sets `error` if it could not run. */
gboolean explain(const struct inquiry *inquiry, GError **error);
