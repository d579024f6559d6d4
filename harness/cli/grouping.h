/* Shows a matrix with equal results together, so that the odd machine stands out. */
#pragma once

#include "harness/judge/mask.h"
#include "harness/judge/trial.h"

struct grouping;

/* The labels of the two axes, and the mask for outputs, which must all outlive it. A case's cell is
 * machine * faults->len + fault. */
struct grouping *grouping_new(const GPtrArray *machines, const GPtrArray *faults,
                              const struct mask *mask);
void grouping_free(struct grouping *grouping);

/* Lets "every KIND" stand for a set of machines, such as one vendor's. */
void grouping_set_kind(struct grouping *grouping, unsigned machine, const char *kind);

void grouping_add(struct grouping *grouping, unsigned cell, const struct trial *trial);

/* Passes before failures, and the commonest first. `explain` gives the command for a failed
 * group's first cell, for g_free(). */
void grouping_print(struct grouping *grouping, char *(*explain)(void *data, unsigned cell),
                    void *data);
