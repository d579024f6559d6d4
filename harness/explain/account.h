/* Words what `explain` finds, on standard output. */
#pragma once

#include "harness/explain/search.h"

/* The machine's flags, less "--gpu". Free these texts with g_free(). */
char *account_label(const struct inquiry *inquiry, const struct run *run);

/* "cc=11.0:memory=8GiB --fault no-nvml": what to put after B's --gpu, or a --gpu in its place. */
char *account_cause(const struct inquiry *inquiry, const struct pairing *pairing,
                    const GPtrArray *chosen);

/* Prints how a run ended, and the lines that tell it from `other`, which may be NULL. */
void account_run(const struct inquiry *inquiry, const struct runs *runs, const struct run *run,
                 const struct run *other);

/* Prints what B has in place of each cause, and what the other members of `spelling` are for. */
void account_causes(const struct pairing *pairing, const GPtrArray *causes,
                    const GPtrArray *spelling);
