/* Words the failure of a step that met none of the entries of its `on_fault`. */
#pragma once

#include "harness/judge/trial.h"

/* How the step failed one entry. */
struct miss {
    struct result result;
    const char *what; /* whose value `result.actual` is, or NULL if that has none */
};

/* Makes the trial's result of one or more misses of `subject`. */
void misses_report(struct trial *trial, const char *subject, const struct miss *misses,
                   unsigned count);
