/* What `test`, `matrix` and `sweep` share: their options, and taking a numbered set of cases
 * through selection, sweeps, the runner and the report. */
#pragma once

#include "harness/runner/runner.h"
#include "harness/runner/sweep.h"

/* Which options a command has, beyond the common ones. */
enum campaign_feature {
    CAMPAIGN_SCENARIOS = 1 << 0,
    CAMPAIGN_SWEEPS = 1 << 1,
    CAMPAIGN_COMMAND = 1 << 2,
};

struct campaign_options {
    struct campaign_flags {
        char *report, *jobs, *shard, *filter, *coverage, *fail_under, *python, *expect_exit;
        char *timeout, *per_site, *depth, *max_processes, *baseline;
        GStrv functions, allow, deny, coverage_python;
    } flags; /* as written */
    gboolean list, no_skip, cold;
    GOptionEntry entries[24]; /* for cli_parse(); they point into this struct */

    /* From campaign_options_resolve(). */
    struct runner_options runner;
    struct report_options report;
    struct sweep_options sweep;
    struct exit_set expect_exit;
    GRegex *filter;
};

void campaign_options_init(struct campaign_options *options, unsigned features);
void campaign_options_clear(struct campaign_options *options);
typedef struct campaign_options CampaignOptions;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CampaignOptions, campaign_options_clear)

/* Prints the error on failure. */
gboolean campaign_options_resolve(struct campaign_options *options);

/* Likewise. Adds the bits of --allow and --deny, which `run` has too. */
gboolean campaign_read_allowed(GStrv allow, GStrv deny, unsigned *allowed);

/* Likewise, if the command of `matrix` or `sweep` is missing or cannot be run. */
gboolean campaign_check_command(const char *const *argv, const char *subcommand);

struct campaign_source {
    unsigned count;
    /* The text lasts until the next call. */
    const char *(*name)(void *data, unsigned index);
    struct scenario_case *(*make)(void *data, unsigned index, GError **error);
    /* Returns a text for g_free(). The result has its name. */
    char *(*reproduce)(void *data, const struct trial *trial);
    /* The rest may be NULL. Sees each result; `known` is NULL unless the baseline has it. */
    void (*observe)(void *data, unsigned index, const struct trial *trial);
    /* Runs after the last case, and may add to the report. */
    void (*summarise)(void *data, struct report *report);
    const char *command; /* for `matrix` and `sweep`, as a shell reads it */
    void *data;
};

/* Returns the exit status. After Ctrl-C it writes the report and dies of the signal. */
int campaign_run(const struct campaign_options *options, const struct campaign_source *source);
