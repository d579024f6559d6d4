/* Feeds one run's results to the console, the report folder and GitHub. */
#include "harness/runner/report.h"

#include <stdio.h>
#include <unistd.h>

#include "harness/session/scratch.h"
#include "harness/session/session.h"
#include "reports/console.h"
#include "reports/coverage/collector.h"
#include "reports/files.h"
#include "reports/folder.h"
#include "reports/github.h"
#include "reports/merge.h"

#define PYTHON_HOOK "libgpufault-python-coverage.so"

struct report {
    struct report_options options;
    struct results *results;
    struct collector *collector; /* or NULL */
    const char *python_links;    /* a folder that LD_PRELOAD and PYTHONPATH can name, or NULL */
    struct console console;
    size_t expected, unreported, unreported_ended;
    struct pace pace;
};

static gboolean measures(const struct report_options *options)
{
    return options->coverage || options->python;
}

static gboolean check_options(const struct report_options *options, GError **error)
{
    if (!(options->fail_under >= 0 && options->fail_under <= 100)) {
        g_set_error(error, REPORTS_ERROR, 0, "--fail-under takes a percentage from 0 to 100");
        return FALSE;
    }
    if (options->fail_under > 0 && !measures(options) && !options->merges) {
        g_set_error(error, REPORTS_ERROR, 0, "--fail-under needs --coverage or --coverage-python");
        return FALSE;
    }
    return !options->folder || folder_check(options->folder, measures(options), error);
}

static gboolean link_installed(const char *file, const char *folder, const char *name,
                               GError **error)
{
    g_autofree char *target = g_build_filename(session_install_folder(), file, NULL);
    g_autofree char *link = g_build_filename(folder, name, NULL);

    return symlink(target, link) == 0 || files_fail(error, "write", link);
}

static gboolean start_measuring(struct report *report, GError **error)
{
    const struct report_options *options = &report->options;

    report->collector =
        collector_new(options->coverage, options->python, session_install_folder(), error);
    if (!report->collector)
        return FALSE;
    scratch_adopt(collector_folder(report->collector));
    if (!collector_has_python(report->collector))
        return TRUE;

    const char *links = report->python_links = scratch_new(error);
    return links && link_installed(PYTHON_HOOK, links, PYTHON_HOOK, error) &&
           link_installed("python/cover_process.py", links, "sitecustomize.py", error);
}

struct report *report_begin(const struct report_options *options, GError **error)
{
    if (!check_options(options, error))
        return NULL;

    struct report *report = g_new0(struct report, 1);
    report->options = *options;
    report->results = results_new();
    report->results->shard = options->shard;
    report->results->selection = options->selection;
    report->results->shard_count = options->shard_count;
    console_init(&report->console);
    if (!measures(options) || start_measuring(report, error))
        return report;
    report_free(report);
    return NULL;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    console_clear_progress(&report->console);
    collector_free(report->collector);
    if (report->python_links)
        scratch_free(report->python_links);
    results_free(report->results);
    g_free(report);
}

static void show_progress(struct report *report, gboolean has_run)
{
    size_t ended = report->results->cases->len + report->unreported_ended;

    pace_note(&report->pace, ended, MAX(report->expected + report->unreported, ended), has_run,
              (double)g_get_monotonic_time() / G_USEC_PER_SEC);
    if (!report->options.is_listing)
        console_progress(&report->console, &report->pace, results_summary(report->results).failed);
}

void report_expect(struct report *report, size_t cases)
{
    report->expected += cases;
    show_progress(report, FALSE);
}

const struct result *report_add(struct report *report, const struct result *result)
{
    struct result *added = (struct result *)results_add(report->results, result);

    if (report->options.baseline)
        baseline_judge(report->options.baseline, report->results, added);
    show_progress(report, result->outcome != OUTCOME_SKIPPED);
    return added;
}

void report_warn(struct report *report, const struct result *added, const char *warning)
{
    results_warn(report->results, (struct result *)added, warning);
}

void report_expect_unreported(struct report *report)
{
    report->unreported++;
}

void report_add_unreported(struct report *report)
{
    report->unreported_ended++;
    show_progress(report, TRUE);
}

void report_expect_more(struct report *report, gboolean may_grow)
{
    report->pace.may_grow = may_grow;
}

gboolean report_merge(struct report *report, const char *const *folders, GError **error)
{
    const struct report_options *options = &report->options;

    if (!merge_reports(report->results, folders, error))
        return FALSE;
    if (report->results->coverage)
        return !options->folder || folder_check(options->folder, TRUE, error);
    if (options->fail_under > 0) {
        g_set_error(error, REPORTS_ERROR, 0, "--fail-under needs reports made with --coverage");
        return FALSE;
    }
    return TRUE;
}

void report_clear_progress(struct report *report)
{
    console_clear_progress(&report->console);
}

GStrv report_coverage_variables(struct report *report, unsigned job)
{
    GStrv variables = report->collector ? collector_variables(report->collector, job) : NULL;

    if (!report->python_links)
        return variables;

    g_autofree char *hook = g_build_filename(report->python_links, PYTHON_HOOK, NULL);
    return g_environ_setenv(variables, "LD_PRELOAD", hook, TRUE);
}

void report_collect_coverage(struct report *report, unsigned job, const struct result *result)
{
    if (!report->collector)
        return;
    if (!result || result->outcome == OUTCOME_CRASHED || result->outcome == OUTCOME_HUNG)
        collector_take(report->collector, job, COUNTS_FORFEITED);
    else
        collector_take(report->collector, job,
                       result_has_fault(result) ? COUNTS_WITH_FAULT : COUNTS_HEALTHY);
}

static gboolean is_whole(const struct results *results)
{
    return results->shard_count <= 1 && !results->interrupted;
}

/* Such a report would look complete, and meet a floor, without any of the Python lines. */
static gboolean check_python_ran(struct report *report, GError **error)
{
    struct results *results = report->results;

    if (!results->coverage || !results->coverage->lacks_python || !is_whole(results))
        return TRUE;
    if (report->options.coverage && !report->options.python)
        g_set_error(error, REPORTS_ERROR, 0,
                    "no .gcno files under '%s', and no case started a Python with coverage.py: "
                    "compile and link with --coverage",
                    report->options.coverage);
    else
        g_set_error(error, REPORTS_ERROR, 0,
                    "cannot measure the coverage of Python: no case started an interpreter that "
                    "has coverage.py");
    g_clear_pointer(&results->coverage, coverage_free);
    return FALSE;
}

static gboolean is_covered_enough(const struct report *report)
{
    const struct results *results = report->results;

    if (!results->coverage || !is_whole(results))
        return TRUE;

    struct coverage_totals totals = coverage_totals(results->coverage);
    if (!totals.reached)
        fputs("gpufault: warning: no case ran any of the code whose coverage is measured\n",
              stderr);
    if (100.0 * totals.reached >= report->options.fail_under * MAX(totals.lines, 1))
        return TRUE;
    fprintf(stderr, "gpufault: error: coverage is %.1f%%, below --fail-under %g\n",
            coverage_percent(totals), report->options.fail_under);
    return FALSE;
}

static void print_results(const struct report *report, gboolean has_report)
{
    char *pause = github_pause_commands();

    if (!report->options.totals_only)
        console_findings(&report->console, report->results);
    console_baseline(report->results);
    if (report->results->coverage)
        console_coverage(report->results->coverage, has_report);
    console_warnings(report->results);
    github_report(report->results, pause);
    fflush(stdout);
}

void report_spare_baseline(struct report *report)
{
    if (!report->options.replaces_baseline || !report->options.folder)
        return;
    fprintf(stderr,
            "gpufault: warning: no report is written, so that '%s' stays a whole baseline\n",
            report->options.folder);
    report->options.folder = NULL;
}

enum report_status report_finish(struct report *report, gboolean interrupted, GError **error)
{
    struct results *results = report->results;
    const char *folder = report->options.folder;
    gboolean sound = TRUE;

    console_clear_progress(&report->console);
    if (!results->cases->len && results->shard_count <= 1 && !interrupted) {
        g_set_error(error, REPORTS_ERROR, 0, "no case ran");
        return REPORT_ERROR;
    }
    results->interrupted = interrupted;
    if (report->options.baseline)
        baseline_settle(report->options.baseline, results);
    results_settle(results);
    results_sort(results);
    if (report->collector) {
        results->coverage = collector_finish(report->collector, error);
        sound = results->coverage != NULL;
    }
    sound = sound && check_python_ran(report, error);
    /* The files come first, as a reader that has gone, such as head(1), ends the process. */
    sound = sound && (!folder || folder_write(folder, results, error));
    g_clear_pointer(&report->collector, collector_free);
    print_results(report, folder && sound);

    gboolean covered = is_covered_enough(report);
    if (interrupted)
        printf("Interrupted after %u of %zu cases\n", results->cases->len,
               MAX(report->expected, results->cases->len));
    if (folder && sound) {
        g_autofree char *page = g_build_filename(folder, "index.html", NULL);
        printf("Report: %s\n", page);
    }
    if (folder && sound && report->options.replaces_baseline && results_summary(results).failed)
        puts("It replaces the baseline, so the next run takes these findings as known.");
    console_totals(&report->console, results);
    if (!sound)
        return REPORT_ERROR;
    return results_summary(results).failed || interrupted || !covered ? REPORT_FINDINGS : REPORT_OK;
}
