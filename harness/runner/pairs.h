/* Plans a sweep's second level: the calls that only a first fault reaches, each failed with that
 * fault in force. The plan does not depend on the order in which the first faults' runs ended. */
#pragma once

#include "harness/judge/trial.h"
#include "harness/runner/sweep.h"

struct pairs;

/* Both must outlive it. */
struct pairs *pairs_new(const struct sweep_plan *clean, const struct sweep_options *options);
void pairs_free(struct pairs *pairs);

/* Takes the run of one of the plan's rules, whose calls were recorded. Returns whether that was the
 * last, after which the rest may be called. */
gboolean pairs_add_first(struct pairs *pairs, const struct sweep_rule *rule,
                         const struct trial *trial);

/* Of struct sweep_rule, each with its `first`. */
const GPtrArray *pairs_rules(const struct pairs *pairs);

/* What those leave out, as warnings. Free with g_strfreev(). */
GStrv pairs_gaps(const struct pairs *pairs);

/* Whether a single fault has shown what went wrong under a pair. */
gboolean pairs_is_repeat(const struct pairs *pairs, const struct sweep_rule *rule,
                         const struct result *result);
