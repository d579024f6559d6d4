/* Measures the coverage of a user's `--coverage` build without writing into it. Each job's
 * processes leave their counts in a folder of their own, which is emptied after every case. */
#pragma once

#include "reports/coverage.h"

struct collector;

/* Fails unless gcov can read the .gcno files under `build_folder`. */
struct collector *collector_new(const char *build_folder, GError **error);
void collector_free(struct collector *collector);

/* The job's GCOV_PREFIX. */
const char *collector_prefix(struct collector *collector, unsigned job);

enum counts { COUNTS_HEALTHY, COUNTS_WITH_FAULT, COUNTS_FORFEITED };

void collector_take(struct collector *collector, unsigned job, enum counts kind);

/* Everything that was taken. Call it once. */
struct coverage *collector_finish(struct collector *collector, GError **error);
