/* Reports one run: on the console, in the --report folder, and to GitHub Actions. This is all that
 * a command needs of reports/. Call it from one thread. */
#pragma once

#include "harness/runner/baseline.h"
#include "reports/results.h"

struct report_options {
    const char *folder;          /* --report, or NULL */
    const char *coverage;        /* --coverage, or NULL */
    const char *const *python;   /* each --coverage-python, or NULL */
    double fail_under;           /* --fail-under, or 0. One shard leaves the check to `merge` */
    unsigned shard, shard_count; /* --shard I/N, or both 0 */
    guint32 selection;           /* a hash of the cases and options that the shards divide */
    struct baseline *baseline;   /* or NULL */
    gboolean replaces_baseline;  /* `folder` is the baseline's */
    gboolean merges;             /* cases and coverage come from report_merge() */
    gboolean is_listing;         /* names are being printed, so progress is not */
    gboolean totals_only; /* the command prints its findings itself, before report_finish() */
};

enum report_status { REPORT_OK, REPORT_FINDINGS, REPORT_ERROR }; /* the command's exit status */

struct report;

/* Call it before any case runs: it fails if the folder cannot be written or coverage cannot be
 * measured. The options' strings must outlive the report. */
struct report *report_begin(const struct report_options *options, GError **error);

/* Adds to the number of cases that the progress line counts towards. */
void report_expect(struct report *report, size_t cases);

/* Copies a case that has ended, and holds the copy against the baseline. Cases may come in any
 * order. */
const struct result *report_add(struct report *report, const struct result *result);

/* Adds a warning to what report_add() returned. */
void report_warn(struct report *report, const struct result *added, const char *warning);

/* A run that takes its time, but is no case of this report, has been queued or has ended. */
void report_expect_unreported(struct report *report);
void report_add_unreported(struct report *report);

/* Says whether cases that cannot be counted yet will follow those that are expected. */
void report_expect_more(struct report *report, gboolean may_grow);

/* Adds the cases and coverage of the reports in `folders`, a NULL-terminated list, to a report that
 * has none. Fails for an incomplete set of shards, an interrupted run or a repeated case. */
gboolean report_merge(struct report *report, const char *const *folders, GError **error);

/* Takes the progress line off the terminal, before the command prints something itself. */
void report_clear_progress(struct report *report);

/* The variables for the processes of job `job`, from 0, or NULL without coverage. Free with
 * g_strfreev(). A process writes its counts in exit(), so a case's process must end with that, and
 * a warm worker must not. */
GStrv report_coverage_variables(struct report *report, unsigned job);

/* Call it when a case's processes are gone and before the job's next case. Takes the counts that
 * they left, which a crashed or hung case forfeits, as does a NULL `result`. Does nothing without
 * coverage. */
void report_collect_coverage(struct report *report, unsigned job, const struct result *result);

/* Says that the run is no whole one, so that its report must not replace the baseline. */
void report_spare_baseline(struct report *report);

/* Prints the failures and totals and writes the files, also after an interruption and for a shard
 * without cases. REPORT_ERROR sets `error`: a file could not be written, or no case ran (which is
 * fine for one shard). */
enum report_status report_finish(struct report *report, gboolean interrupted, GError **error);

/* Also removes the report's temporary files. */
void report_free(struct report *report);
typedef struct report Report;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
