/* The stages of a sweep: two clean runs, the single faults, and with --depth 2 the pairs. */
#pragma once

#include "harness/cli/campaign_cases.h"

/* A sweep needs its clean run in every shard and under every filter, but only one reports it. That
 * run is made twice, to see whether the calls repeat, and because the first may fill a cache.
 * Pairs need all the single faults in the same way. */
enum purpose {
    PURPOSE_PLAIN, /* no sweep */
    PURPOSE_FIRST_CLEAN,
    PURPOSE_SECOND_CLEAN,
    PURPOSE_SWEPT,      /* the ticket's data is a struct sweep_rule */
    PURPOSE_UNREPORTED, /* likewise */
};

/* For the campaign's `sweeps`. */
GHashTable *campaign_sweeps_new(void);

/* Both take any ticket but a plain one. */
void campaign_sweep_prepare(struct campaign *campaign, struct ticket ticket, struct trial *trial);
void campaign_sweep_conclude(struct campaign *campaign, struct ticket ticket, struct trial *trial);
