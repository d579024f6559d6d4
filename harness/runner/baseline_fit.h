/* Whether a report can be a run's baseline, and which of its cases are of the same subject. */
#pragma once

#include "harness/runner/baseline.h"
#include "harness/runner/likeness.h"

struct baseline_fit {
    char *command;         /* as the report has it, or NULL for scenarios */
    char *old_root, *root; /* what the paths of scenario files start with, there and here */
};

/* `fit` starts zeroed. The error names `folder`. */
gboolean baseline_fit(struct baseline_fit *fit, struct likener *likener, const char *folder,
                      const struct results *old, const struct baseline_subject *subject,
                      GError **error);
void baseline_fit_clear(struct baseline_fit *fit);

gboolean baseline_fit_has(const struct baseline_fit *fit, const struct result *old);

/* The end of `file` that is the same in both runs. `root` may be NULL. */
const char *baseline_fit_file(const char *file, const char *root);
