/* A campaign under way: which cases are its own, and how their results reach the report. */
#pragma once

#include "harness/cli/campaign.h"

struct campaign {
    const struct campaign_options *options;
    const struct campaign_source *source;
    struct report *report;
    struct runner *runner;
    guint8 *is_selected; /* by index */
    GHashTable *sweeps;  /* campaign_sweep.c's, by index */
    unsigned sweeps_before_pairs, pairs_queued;
    gboolean matched_any, has_no_sweep;
};

gboolean campaign_passes_filter(struct campaign *campaign, const char *name);
gboolean campaign_is_in_shard(const struct campaign *campaign, unsigned position);

/* "case", "case[rule]" or "case[first][rule]". Free with g_free(). */
char *campaign_name(const struct scenario_case *made, const char *first, const char *rule);

/* Returns the report's copy of the result, or NULL under --list. */
const struct result *campaign_publish(struct campaign *campaign, unsigned index,
                                      struct trial *trial);
