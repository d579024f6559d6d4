/* Queues each stage of a sweep when the one before it has ended. */
#include "harness/cli/campaign_sweep.h"

#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/runner/likeness.h"
#include "harness/runner/pairs.h"

enum { MANY_PAIRS = 1000 };

struct stages {
    GHashTable *clean_crashes;
    struct sweep_plan *first_plan, *plan; /* of the two clean runs */
    const struct result *clean;           /* in the report, or NULL */
    struct pairs *pairs;                  /* or NULL */
};

static void free_stages(void *data)
{
    struct stages *stages = data;

    g_clear_pointer(&stages->pairs, pairs_free);
    g_clear_pointer(&stages->first_plan, sweep_plan_free);
    g_clear_pointer(&stages->plan, sweep_plan_free);
    g_hash_table_unref(stages->clean_crashes);
    g_free(stages);
}

GHashTable *campaign_sweeps_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, free_stages);
}

static struct stages *stages_of(struct campaign *campaign, unsigned index)
{
    struct stages *stages = g_hash_table_lookup(campaign->sweeps, GUINT_TO_POINTER(index));

    if (!stages) {
        stages = g_new0(struct stages, 1);
        stages->clean_crashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(campaign->sweeps, GUINT_TO_POINTER(index), stages);
    }
    return stages;
}

void campaign_sweep_prepare(struct campaign *campaign, struct ticket ticket, struct trial *trial)
{
    const struct stages *stages = stages_of(campaign, ticket.index);
    const struct sweep_rule *rule = ticket.data;

    trial->clean_crashes = stages->clean_crashes;
    trial->records_calls = !rule;
    if (!rule)
        return;
    trial->swept = rule->text;
    trial->swept_first = rule->first ? rule->first->text : NULL;
    trial->leads_to_pairs = stages->pairs && !rule->first;
}

/* By the rule's text and not its position, so that shards whose clean runs differ still agree.
 * A baseline counts failures that differ only in the call's number, so one shard needs them all. */
static unsigned position_of_swept(const struct campaign *campaign, const char *name)
{
    g_autofree char *plain =
        campaign->options->flags.baseline ? likeness_without_numbers(name) : NULL;

    return (guint32)(g_str_hash(plain ?: name) * 2654435761U) >> 8;
}

/* Returns how many cases it has queued for the report. */
static unsigned queue_rules(struct campaign *campaign, unsigned index,
                            const struct scenario_case *made, const GPtrArray *rules)
{
    gboolean has_pairs = stages_of(campaign, index)->pairs != NULL;
    unsigned queued = 0;

    for (unsigned i = 0; i < rules->len; i++) {
        struct sweep_rule *rule = rules->pdata[i];
        g_autofree char *name =
            campaign_name(made, rule->first ? rule->first->text : NULL, rule->text);
        gboolean is_selected = campaign_passes_filter(campaign, name) &&
                               campaign_is_in_shard(campaign, position_of_swept(campaign, name));

        if (is_selected && campaign->options->list)
            puts(name);
        if (is_selected && !campaign->options->list) {
            queued++;
            runner_add(campaign->runner, made, (struct ticket){index, PURPOSE_SWEPT, rule});
        } else if (has_pairs && !rule->first) {
            report_expect_unreported(campaign->report);
            runner_add(campaign->runner, made, (struct ticket){index, PURPOSE_UNREPORTED, rule});
        }
    }
    report_expect(campaign->report, queued);
    return queued;
}

static void warn_of_gaps(struct campaign *campaign, struct trial *trial,
                         const struct sweep_plan *first, const struct sweep_plan *plan)
{
    const char **warnings = &trial->result.warnings;
    g_autofree char *difference = sweep_plan_difference(first, plan);

    if (difference)
        trial_append(trial, warnings, difference);
    if (trial->calls_were_cut)
        trial_append(trial, warnings,
                     "the run made too many calls to record; the rest are left out");
    if (!plan->calls)
        trial_append(trial, warnings, "the clean run made no GPU call that can be swept");
    else if (plan->rules->len >= SWEEP_MAX_RULES)
        trial_append(trial, warnings, "the sweep stops at the limit of a million cases");
    else if (plan->calls_swept < plan->calls)
        trial_append(trial, warnings,
                     trial_printf(trial,
                                  "left out %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT
                                  " GPU calls: only the first %u from each call site are swept; "
                                  "--per-site changes that",
                                  plan->calls - plan->calls_swept, plan->calls,
                                  campaign->options->sweep.per_site));
}

static void refuse_command(struct campaign *campaign, unsigned index, const struct trial *trial,
                           gboolean has_plan)
{
    /* Every swept case would repeat the clean run's finding. */
    if (campaign->options->flags.deny && trial->result.outcome == OUTCOME_ERROR && !trial->ending &&
        campaign->is_selected[index])
        return;
    report_clear_progress(campaign->report);
    cli_error("%s%s",
              !has_plan ? "a sweep needs a clean run that exits 0: "
              : campaign->options->sweep.functions
                  ? "the command made no call that --functions names"
                  : "the command made no GPU call that can be swept",
              has_plan ? "" : trial->result.message);
    campaign->has_no_sweep = TRUE;
}

static void conclude_clean(struct campaign *campaign, struct ticket ticket, struct trial *trial)
{
    const struct sweep_options *options = &campaign->options->sweep;
    struct stages *stages = stages_of(campaign, ticket.index);
    struct sweep_plan *plan = NULL;

    if (trial->result.outcome == OUTCOME_PASSED ||
        (trial->result.outcome == OUTCOME_CRASHED && trial->met_every_step))
        plan = sweep_plan_read(trial->calls_path, options);
    if (plan && ticket.purpose == PURPOSE_FIRST_CLEAN) {
        stages->first_plan = plan;
        runner_add(campaign->runner, trial->made,
                   (struct ticket){ticket.index, PURPOSE_SECOND_CLEAN, NULL});
        return;
    }
    stages->plan = plan;
    if (plan && plan->rules->len && options->depth > 1) {
        stages->pairs = pairs_new(plan, options);
        report_expect_more(campaign->report, ++campaign->sweeps_before_pairs);
    }
    if (plan) {
        warn_of_gaps(campaign, trial, stages->first_plan, plan);
        queue_rules(campaign, ticket.index, trial->made, plan->rules);
    }
    if (trial->is_command && !(plan && plan->calls))
        refuse_command(campaign, ticket.index, trial, plan != NULL);
    if (campaign->is_selected[ticket.index])
        stages->clean = campaign_publish(campaign, ticket.index, trial);
}

static void queue_pairs(struct campaign *campaign, unsigned index, const struct trial *last)
{
    const struct stages *stages = stages_of(campaign, index);
    const GPtrArray *rules = pairs_rules(stages->pairs);
    g_auto(GStrv) gaps = pairs_gaps(stages->pairs);

    for (char **gap = gaps; stages->clean && *gap; gap++)
        report_warn(campaign->report, stages->clean, *gap);
    if (stages->clean && last->is_command && !rules->len)
        report_warn(campaign->report, stages->clean,
                    "no fault leads to a GPU call that the clean run lacks, so there are no pairs");
    report_expect_more(campaign->report, --campaign->sweeps_before_pairs);

    unsigned earlier = campaign->pairs_queued;
    unsigned queued = queue_rules(campaign, index, last->made, rules);
    campaign->pairs_queued += queued;
    if (campaign->pairs_queued <= MANY_PAIRS || (earlier > MANY_PAIRS && queued <= MANY_PAIRS))
        return;
    g_autofree char *total =
        earlier ? g_strdup_printf(", and %u with those before it", campaign->pairs_queued) : NULL;
    report_clear_progress(campaign->report);
    cli_warning("the second level of %s takes %u runs%s, which is more than %d; --functions, "
                "--per-site and --shard make it fewer",
                last->made->name, queued, total ?: "", MANY_PAIRS);
}

void campaign_sweep_conclude(struct campaign *campaign, struct ticket ticket, struct trial *trial)
{
    struct pairs *pairs = stages_of(campaign, ticket.index)->pairs;
    const struct sweep_rule *rule = ticket.data;

    if (!rule) {
        conclude_clean(campaign, ticket, trial);
        return;
    }
    if (rule->first && pairs_is_repeat(pairs, rule, &trial->result)) {
        trial->result.outcome = OUTCOME_XFAILED;
        trial->result.message =
            trial_printf(trial, "a single fault shows this too\n%s", trial->result.message);
    }
    if (trial->leads_to_pairs && pairs_add_first(pairs, rule, trial))
        queue_pairs(campaign, ticket.index, trial);
    if (ticket.purpose == PURPOSE_SWEPT)
        campaign_publish(campaign, ticket.index, trial);
    else
        report_add_unreported(campaign->report);
}
