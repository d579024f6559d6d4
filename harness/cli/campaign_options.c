/* The options of `test`, `matrix` and `sweep`. */
#include <string.h>

#include "harness/cli/campaign.h"
#include "harness/cli/cli.h"
#include "harness/input/timeout.h"
#include "harness/process/tree.h"
#include "shims/world/tools.h"

#define TEXT(name, field, value, help)                                                             \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, &options->flags.field, help, value                      \
    }
#define TEXTS(name, field, value, help)                                                            \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->flags.field, help, value                \
    }
#define SWITCH(name, field, help)                                                                  \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, &options->field, help, NULL                                 \
    }

void campaign_options_init(struct campaign_options *options, unsigned features)
{
    const struct {
        unsigned feature;
        GOptionEntry entry;
    } all[] = {
        {0, TEXT("report", report, "DIR", "Write results.json, junit.xml and index.html there")},
        {0, TEXT("baseline", baseline, "DIR", "Fail only on findings that this report lacks")},
        {0, TEXT("jobs", jobs, "N", "Cases to run at once (default: one for each core)")},
        {0, TEXT("shard", shard, "I/N", "Run only the I-th of N parts, counted from 1")},
        {0, TEXT("filter", filter, "REGEX", "Run only the cases whose name matches")},
        {0, SWITCH("list", list, "Print the cases' names, and do not run them")},
        {0, SWITCH("no-skip", no_skip, "Count a case that cannot run here as an error")},
        {0, SWITCH("cold", cold, "Start each case afresh, and share no work between them")},
        {0, TEXT("timeout", timeout, "SECONDS", "When a case counts as hung (default: 60)")},
        {0, TEXT("max-processes", max_processes, "N",
                 "When a case counts as forking without end (default: 1024)")},
        {0,
         TEXTS("allow", allow, "WHAT",
               "Waive unfired-rule, real-runtime, pending-error, skipped-kernel or not-modelled")},
        {0,
         TEXTS("deny", deny, "WHAT", "Make a warning a finding: skipped-kernel or not-modelled")},
        {0,
         TEXT("coverage", coverage, "DIR", "Measure the build in that folder, or else its Python")},
        {0, TEXTS("coverage-python", coverage_python, "PATH",
                  "Measure these Python sources too; repeatable")},
        {0, TEXT("fail-under", fail_under, "PERCENT", "Fail if fewer lines are covered")},
        {CAMPAIGN_SCENARIOS,
         TEXT("python", python, "PATH", "The interpreter for python steps (default: python3)")},
        {CAMPAIGN_COMMAND, TEXT("expect-exit", expect_exit, "LIST",
                                "The endings that pass, such as 0,1,SIGABRT or any")},
        {CAMPAIGN_SWEEPS,
         TEXTS("functions", functions, "GLOB", "Sweep only these functions; repeatable")},
        {CAMPAIGN_SWEEPS,
         TEXT("per-site", per_site, "N|all", "Calls to sweep from each call site (default: 3)")},
        {CAMPAIGN_SWEEPS,
         TEXT("depth", depth, "1|2", "With 2, also sweep the calls that only a fault reaches")},
    };
    G_STATIC_ASSERT(G_N_ELEMENTS(all) < G_N_ELEMENTS(options->entries));

    *options = (struct campaign_options){0};
    for (size_t i = 0, used = 0; i < G_N_ELEMENTS(all); i++)
        if (!all[i].feature || all[i].feature & features)
            options->entries[used++] = all[i].entry;
}

void campaign_options_clear(struct campaign_options *options)
{
    for (const GOptionEntry *entry = options->entries; entry->long_name; entry++) {
        if (entry->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)entry->arg_data);
        else if (entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(GStrv *)entry->arg_data);
    }
    g_clear_pointer(&options->filter, g_regex_unref);
    g_clear_pointer(&options->sweep.functions, g_hash_table_unref);
}

static gboolean refuse(const char *flag, const char *text, const char *wanted)
{
    cli_error("--%s takes %s, not '%.200s'", flag, wanted, text);
    return FALSE;
}

static gboolean relay(const char *flag, GError *error)
{
    cli_error("--%s: %s", flag, error->message);
    g_error_free(error);
    return FALSE;
}

static gboolean parse_count(const char *text, unsigned most, unsigned *count)
{
    guint64 number;

    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        return FALSE;
    *count = number;
    return TRUE;
}

static gboolean parse_percentage(const char *text, double *number)
{
    char *end;

    *number = g_ascii_strtod(text, &end);
    return end != text && (!*end || !strcmp(end, "%")) && *number >= 0 && *number <= 100;
}

gboolean campaign_read_allowed(GStrv allow, GStrv deny, unsigned *allowed)
{
    GError *error = NULL;

    for (; allow && *allow; allow++)
        if (!allow_parse(allowed, *allow, &error))
            return relay("allow", error);
    for (; deny && *deny; deny++)
        if (!deny_parse(allowed, *deny, &error))
            return relay("deny", error);
    return TRUE;
}

static gboolean resolve_runner(struct campaign_options *options)
{
    struct campaign_flags *flags = &options->flags;
    struct runner_options *runner = &options->runner;

    *runner = (struct runner_options){.jobs = MIN(g_get_num_processors(), RUNNER_MAX_JOBS),
                                      .timeout = RUNNER_DEFAULT_TIMEOUT,
                                      .max_processes = TREE_MAX_PROCESSES,
                                      .is_cold = options->cold};
    if (flags->jobs && !parse_count(flags->jobs, RUNNER_MAX_JOBS, &runner->jobs))
        return refuse("jobs", flags->jobs, "a number from 1 to 1024");
    if (flags->max_processes &&
        !parse_count(flags->max_processes, G_MAXINT, &runner->max_processes))
        return refuse("max-processes", flags->max_processes, "a number from 1");
    if (flags->timeout && !timeout_parse(flags->timeout, &runner->timeout))
        return refuse("timeout", flags->timeout, TIMEOUT_WANTED);
    if (!campaign_read_allowed(flags->allow, flags->deny, &runner->allow))
        return FALSE;
    if (flags->python && strchr(flags->python, '/')) {
        /* Workers run in the scenario's folder. */
        g_autofree char *written = flags->python;

        flags->python = g_canonicalize_filename(written, NULL);
    }
    runner->python = flags->python;
    g_autofree char *found = flags->python ? g_find_program_in_path(flags->python) : NULL;
    return !flags->python || found || refuse("python", flags->python, "a program that exists");
}

static gboolean resolve_report(struct campaign_options *options)
{
    const struct campaign_flags *flags = &options->flags;
    struct report_options *report = &options->report;
    g_auto(GStrv) shard = g_strsplit(flags->shard ?: "", "/", -1);

    report->folder = flags->report;
    report->coverage = flags->coverage;
    report->python = (const char *const *)flags->coverage_python;
    if (flags->shard &&
        !(g_strv_length(shard) == 2 && parse_count(shard[1], G_MAXINT, &report->shard_count) &&
          parse_count(shard[0], report->shard_count, &report->shard)))
        return refuse("shard", flags->shard, "I/N, with I from 1 to N");
    if (flags->fail_under && !parse_percentage(flags->fail_under, &report->fail_under))
        return refuse("fail-under", flags->fail_under, "a percentage from 0 to 100");
    return TRUE;
}

static gboolean add_functions(GHashTable *names, const char *text)
{
    g_auto(GStrv) patterns = g_strsplit(*text ? text : ",", ",", -1);
    GError *error = NULL;

    for (char **pattern = patterns; *pattern; pattern++) {
        g_autoptr(GArray) ids = functions_match(*pattern, &error);

        if (!ids)
            return relay("functions", error);
        for (unsigned i = 0; i < ids->len; i++)
            g_hash_table_add(names,
                             (char *)api_function(g_array_index(ids, unsigned, i)).plain_name);
    }
    return TRUE;
}

static gboolean resolve_sweep(struct campaign_options *options)
{
    const struct campaign_flags *flags = &options->flags;
    struct sweep_options *sweep = &options->sweep;

    sweep->per_site = flags->per_site ? G_MAXUINT : SWEEP_DEFAULT_PER_SITE;
    if (flags->per_site && strcmp(flags->per_site, "all") != 0 &&
        !parse_count(flags->per_site, G_MAXUINT, &sweep->per_site))
        return refuse("per-site", flags->per_site, "a number from 1, or 'all'");
    sweep->depth = 1;
    if (flags->depth && !parse_count(flags->depth, 2, &sweep->depth))
        return refuse("depth", flags->depth, "1, or 2 for pairs of faults");
    if (flags->functions)
        sweep->functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **text = flags->functions; text && *text; text++)
        if (!add_functions(sweep->functions, *text))
            return FALSE;
    return TRUE;
}

gboolean campaign_options_resolve(struct campaign_options *options)
{
    const struct campaign_flags *flags = &options->flags;
    GError *error = NULL;

    if (flags->filter && !(options->filter = g_regex_new(flags->filter, 0, 0, &error)))
        return relay("filter", error);
    if (flags->expect_exit && !exit_set_parse(&options->expect_exit, flags->expect_exit, &error))
        return relay("expect-exit", error);
    return resolve_runner(options) && resolve_report(options) && resolve_sweep(options);
}

gboolean campaign_check_command(const char *const *argv, const char *subcommand)
{
    g_autofree char *found = *argv ? g_find_program_in_path(*argv) : NULL;

    if (!*argv)
        cli_error("no command given; see 'gpufault %s --help'", subcommand);
    else if (!found && !tool_named(*argv))
        cli_error("cannot run %s: there is no such program", *argv);
    else
        return TRUE;
    return FALSE;
}
