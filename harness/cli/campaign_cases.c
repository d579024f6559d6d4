/* Applies --filter and --shard, and completes results for the report. */
#include "harness/cli/campaign_cases.h"

gboolean campaign_passes_filter(struct campaign *campaign, const char *name)
{
    const GRegex *filter = campaign->options->filter;
    gboolean passes = !filter || g_regex_match(filter, name, 0, NULL);

    campaign->matched_any |= passes;
    return passes;
}

gboolean campaign_is_in_shard(const struct campaign *campaign, unsigned position)
{
    const struct report_options *report = &campaign->options->report;

    return !report->shard_count || position % report->shard_count == report->shard - 1;
}

char *campaign_name(const struct scenario_case *made, const char *first, const char *rule)
{
    if (first)
        return g_strdup_printf("%s[%s][%s]", made->name, first, rule);
    return rule ? g_strdup_printf("%s[%s]", made->name, rule) : g_strdup(made->name);
}

const struct result *campaign_publish(struct campaign *campaign, unsigned index,
                                      struct trial *trial)
{
    const struct campaign_source *source = campaign->source;
    struct result *result = &trial->result;

    if (campaign->options->list)
        return NULL;
    if (result->outcome == OUTCOME_SKIPPED && campaign->options->no_skip)
        result->outcome = OUTCOME_ERROR;
    result->name =
        arena_take(&trial->texts, campaign_name(trial->made, trial->swept_first, trial->swept));
    result->scenario = source->command ?: trial->made->scenario;
    /* Only a report shows it for a pass, and a baseline reads the machine from it. */
    if (result->outcome != OUTCOME_PASSED || campaign->options->report.folder ||
        campaign->options->flags.baseline)
        result->reproduce = arena_take(&trial->texts, source->reproduce(source->data, trial));
    trial_settle(trial, campaign->options->filter != NULL);
    trial->is_reported = TRUE;

    const struct result *added = report_add(campaign->report, result);
    result->known = *added->known ? added->known : NULL;
    if (source->observe)
        source->observe(source->data, index, trial);
    return added;
}
