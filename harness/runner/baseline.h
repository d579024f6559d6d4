/* --baseline: which of a run's failures an earlier report has too. In doubt a failure is new. */
#pragma once

#include "reports/results.h"

/* What the run is of. */
struct baseline_subject {
    const char *command; /* of `matrix` and `sweep`, as a shell reads it; or NULL */
    gboolean is_sweep;
    GHashTable *files, *names; /* sets of its scenario files and its cases' names */
    gboolean is_narrowed;      /* by --filter or --functions */
    unsigned depth;
};

struct baseline;

/* Fails, naming the folder, unless it has a whole report of the same subject. */
struct baseline *baseline_open(const char *folder, const struct baseline_subject *subject,
                               GError **error);
void baseline_free(struct baseline *baseline);
typedef struct baseline Baseline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* Takes each of the results' cases, and marks it if it is known. */
void baseline_judge(struct baseline *baseline, struct results *results, struct result *result);

/* Call it after the last. Where more swept failures look alike than the baseline has, it takes
 * their marks back. It also lists the findings that are gone. */
void baseline_settle(struct baseline *baseline, struct results *results);
