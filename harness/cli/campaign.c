/* Selects cases, and carries results from the runner to the report. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "harness/cli/campaign_sweep.h"
#include "harness/cli/cli.h"
#include "harness/runner/requires.h"

static gboolean prepare(void *data, struct ticket ticket, struct trial *trial, GError **error)
{
    struct campaign *campaign = data;
    const struct campaign_source *source = campaign->source;

    trial->made = source->make(source->data, ticket.index, error);
    if (ticket.purpose != PURPOSE_PLAIN)
        campaign_sweep_prepare(campaign, ticket, trial);
    trial->is_command = source->command != NULL;
    trial->keeps_details = trial->is_command && !trial->swept;
    return trial->made != NULL;
}

static void conclude(void *data, struct ticket ticket, struct trial *trial)
{
    if (ticket.purpose == PURPOSE_PLAIN)
        campaign_publish(data, ticket.index, trial);
    else
        campaign_sweep_conclude(data, ticket, trial);
}

static gboolean queue_cases(struct campaign *campaign, GError **error)
{
    const struct campaign_options *options = campaign->options;
    const struct campaign_source *source = campaign->source;
    g_autoptr(GHashTable) answers = requires_new_answers();

    for (unsigned index = 0, position = 0; index < source->count && !runner_interruption();
         index++) {
        const char *name = source->name(source->data, index);
        gboolean is_selected =
            campaign_passes_filter(campaign, name) && campaign_is_in_shard(campaign, position++);

        campaign->is_selected[index] = is_selected;
        if (options->list && is_selected)
            puts(name);
        /* Only `sweep --list` runs something, as it would list nothing otherwise. */
        if (options->list && !source->command)
            continue;
        struct trial trial = {.made = source->make(source->data, index, error)};
        if (!trial.made)
            return FALSE;
        if (trial.made->sweep || (is_selected && !options->list)) {
            const char *unmet = requires_unmet(trial.made, options->runner.python, answers);

            report_expect(campaign->report, is_selected);
            if (!unmet) {
                runner_add(campaign->runner, trial.made,
                           (struct ticket){index,
                                           trial.made->sweep ? PURPOSE_FIRST_CLEAN : PURPOSE_PLAIN,
                                           NULL});
            } else if (is_selected) {
                trial_describe(&trial);
                trial_fail(&trial, OUTCOME_SKIPPED, 0, "%s", unmet);
                campaign_publish(campaign, index, &trial);
            }
        }
        trial_clear(&trial);
    }
    return TRUE;
}

static int finish(struct campaign *campaign, GError **error)
{
    const struct campaign_source *source = campaign->source;
    gboolean interrupted = runner_interruption() != 0;
    int status = CLI_OK;

    if (!campaign->options->list) {
        report_clear_progress(campaign->report);
        if (source->summarise)
            source->summarise(source->data, campaign->report);
        if (interrupted || campaign->has_no_sweep)
            report_spare_baseline(campaign->report);
        status = report_finish(campaign->report, interrupted, error);
    }
    if (!campaign->matched_any && !interrupted) {
        g_clear_error(error);
        if (source->count)
            cli_error("no case matches --filter '%.200s'", campaign->options->flags.filter);
        else
            cli_error("found no scenario");
        return CLI_USAGE;
    }
    return campaign->has_no_sweep ? CLI_USAGE : status;
}

static void add_to_hash(GChecksum *hash, const char *text)
{
    g_checksum_update(hash, (const guchar *)(text ?: ""), -1);
    g_checksum_update(hash, (const guchar *)"", 1);
}

/* Of what decides a shard's cases, so that `merge` can tell the shards of different runs apart. */
static guint32 hash_selection(const struct campaign_options *options,
                              const struct campaign_source *source)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);

    add_to_hash(hash, source->command);
    add_to_hash(hash, options->flags.filter);
    add_to_hash(hash, options->flags.per_site);
    if (options->sweep.depth > 1)
        add_to_hash(hash, "pairs");
    if (options->flags.baseline)
        add_to_hash(hash, "baseline");
    for (char **pattern = options->flags.functions; pattern && *pattern; pattern++)
        add_to_hash(hash, *pattern);
    for (unsigned index = 0; index < source->count; index++)
        add_to_hash(hash, source->name(source->data, index));
    return g_str_hash(g_checksum_get_string(hash)) & G_MAXINT;
}

static gboolean is_same_folder(const char *one, const char *other)
{
    struct stat a, b;

    return one && stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static gboolean open_baseline(const struct campaign_options *options,
                              const struct campaign_source *source, struct report_options *report,
                              GError **error)
{
    struct baseline_subject subject = {
        source->command, .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .is_narrowed = options->filter || options->sweep.functions, .depth = options->sweep.depth};
    g_autoptr(GHashTable) files = subject.files, names = subject.names;

    for (unsigned index = 0; index < (source->command ? 1 : source->count); index++) {
        g_autoptr(ScenarioCase) made = source->make(source->data, index, error);

        if (!made)
            return FALSE;
        subject.is_sweep = made->sweep;
        g_hash_table_add(files, g_utf8_make_valid(made->place.file ?: "", -1));
        g_hash_table_add(names, g_strdup(made->name));
    }
    report->replaces_baseline = is_same_folder(report->folder, options->flags.baseline);
    report->baseline = baseline_open(options->flags.baseline, &subject, error);
    return report->baseline != NULL;
}

int campaign_run(const struct campaign_options *options, const struct campaign_source *source)
{
    g_autoptr(GError) error = NULL;
    g_autofree guint8 *is_selected = g_malloc0(source->count + 1);
    g_autoptr(GHashTable) sweeps = campaign_sweeps_new();
    struct campaign campaign = {options, source, .is_selected = is_selected, .sweeps = sweeps};
    struct runner_options runner_options = options->runner;
    struct report_options report_options =
        options->list ? (struct report_options){.is_listing = TRUE} : options->report;
    int status = CLI_USAGE;

    if (report_options.shard_count)
        report_options.selection = hash_selection(options, source);
    if (!options->flags.baseline || open_baseline(options, source, &report_options, &error))
        campaign.report = runner_options.report = report_begin(&report_options, &error);
    if (campaign.report) {
        campaign.runner =
            runner_new(&runner_options, &(struct runner_client){prepare, conclude, &campaign});
        if (queue_cases(&campaign, &error) && runner_run(campaign.runner, &error))
            status = finish(&campaign, &error);
        report_free(campaign.report);
        runner_free(campaign.runner);
    }
    g_clear_pointer(&report_options.baseline, baseline_free);
    if (runner_interruption()) {
        fflush(stdout);
        signal(runner_interruption(), SIG_DFL);
        raise(runner_interruption());
    }
    if (error)
        cli_error("%s", error->message);
    return status;
}
