/* Prints a run's results for a person. */
#include "reports/console.h"

#include <stdio.h>
#include <unistd.h>

#include "reports/brief.h"
#include "reports/coverage.h"
#include "reports/details.h"

enum {
    PROGRESS_MICROSECONDS = 80000,
    DETAILED_FINDINGS = 50, /* later ones get one line each */
    NAMED_CASES = 5,        /* of those that share a cause */
    TALLY_LINES = 20,
    COVERAGE_RANGES = 12,
    COVERAGE_FILES = 5, /* a longer list is left to the report, if there is one */
};

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[33m"

void console_init(struct console *console)
{
    const char *no_colour = g_getenv("NO_COLOR");

    *console = (struct console){0};
    console->is_terminal = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    console->has_colour = console->is_terminal && !(no_colour && *no_colour);
}

static void print_coloured(const struct console *console, const char *colour, const char *text)
{
    if (console->has_colour)
        printf("%s%s\033[0m", colour, text);
    else
        fputs(text, stdout);
}

void console_progress(struct console *console, struct pace *pace, size_t failed)
{
    if (console->is_terminal ? g_get_monotonic_time() < console->next_progress
                             : !pace_take_log_line(pace))
        return;

    g_autofree char *line = pace_describe(pace, failed);
    if (!console->is_terminal) {
        fprintf(stderr, "gpufault: %s\n", line);
        return;
    }
    console->next_progress = g_get_monotonic_time() + PROGRESS_MICROSECONDS;
    console->shows_progress = TRUE;
    printf("\r%s\033[K", line);
    fflush(stdout);
}

void console_clear_progress(struct console *console)
{
    if (!console->shows_progress)
        return;
    console->shows_progress = FALSE;
    fputs("\r\033[K", stdout);
    fflush(stdout);
}

/* Takes the list of struct tallied. */
static void print_tally(GPtrArray *list, FILE *out, const char *label)
{
    for (unsigned i = 0; i < MIN(list->len, TALLY_LINES); i++) {
        const struct tallied *one = list->pdata[i];
        g_autofree char *line = details_one_line(one->text);

        fprintf(out, "%s: %s (%u case%s)\n", label, line, one->cases, one->cases == 1 ? "" : "s");
    }
    if (list->len > TALLY_LINES)
        fprintf(out, "%s: %u more, which --report lists\n", label, list->len - TALLY_LINES);
    g_ptr_array_unref(list);
}

void console_warnings(const struct results *results)
{
    fflush(stdout);
    print_tally(results_warnings(results), stderr, "gpufault: warning");
}

static void print_reasons(const struct results *results, enum outcome outcome)
{
    print_tally(results_reasons(results, outcome), stdout, outcome_names[outcome]);
}

static void print_finding(const struct console *console, const GPtrArray *cases, gboolean detailed)
{
    const struct result *first = cases->pdata[0];
    g_autofree char *label = g_ascii_strup(outcome_names[first->outcome], -1);
    g_autoptr(GString) text = g_string_new(" ");
    unsigned others = cases->len - 1;

    details_append_printable(text, first->name, FALSE);
    g_string_append_c(text, '\n');
    if (detailed)
        brief_append(text, first);
    if (others)
        g_string_append_printf(text, "  same cause in %u more case%s\n", others,
                               others == 1 ? "" : "s");
    for (unsigned i = 1; detailed && i <= MIN(others, NAMED_CASES); i++) {
        g_string_append(text, "    ");
        details_append_printable(text, ((const struct result *)cases->pdata[i])->name, FALSE);
        g_string_append(text, i == NAMED_CASES && others > i ? "\n    ...\n" : "\n");
    }
    print_coloured(console, RED, label);
    printf("%s%s", text->str, detailed ? "\n" : "");
}

void console_findings(const struct console *console, const struct results *results)
{
    g_autoptr(GPtrArray) findings = results_findings(results);

    for (unsigned i = 0; i < findings->len; i++)
        print_finding(console, findings->pdata[i], i < DETAILED_FINDINGS);
    print_reasons(results, OUTCOME_XFAILED);
    print_reasons(results, OUTCOME_SKIPPED);
}

void console_baseline(const struct results *results)
{
    /* Another shard may have them. */
    g_autoptr(GList) gone = results->shard_count > 1 ? NULL : results_sorted(results->gone);
    const GList *finding = gone;

    print_tally(results_known(results), stdout, "known");
    for (unsigned i = 0; finding && i < TALLY_LINES; finding = finding->next, i++) {
        g_autofree char *line = details_one_line(finding->data);

        printf("gone: %s\n", line);
    }
    if (finding)
        printf("gone: %u more, which --report lists\n", g_list_length(gone) - TALLY_LINES);
}

static void print_lines(const struct coverage *coverage, const char *title, enum reach reach,
                        gboolean has_report)
{
    g_autoptr(GPtrArray) files = coverage_files(coverage);
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned listed = 0;

    for (unsigned i = 0; i < files->len; i++) {
        const struct source_file *file = files->pdata[i];
        g_autofree char *ranges = coverage_ranges(file, reach, COVERAGE_RANGES);
        g_autofree char *path = details_one_line(file->path);

        if (!*ranges)
            continue;
        g_string_append_printf(list, "  %s: %s\n", path, ranges);
        listed++;
    }
    if (has_report && listed > COVERAGE_FILES)
        printf("%s: in %u files, which the report lists\n", title, listed);
    else if (listed)
        printf("%s:\n%s", title, list->str);
}

void console_coverage(const struct coverage *coverage, gboolean has_report)
{
    g_autofree char *summary = coverage_describe(coverage);

    print_lines(coverage, "Lines that only a fault reaches", REACH_FAULT_ONLY, has_report);
    print_lines(coverage, "Lines that nothing reached", REACH_NEVER, has_report);
    printf("Coverage: %s\n", summary);
}

void console_totals(const struct console *console, const struct results *results)
{
    struct summary summary = results_summary(results);
    g_autofree char *line = g_strdup_printf("%zu passed, %zu failed, %zu skipped", summary.passed,
                                            summary.failed, summary.skipped);

    if (summary.failed)
        print_coloured(console, RED, line);
    else
        print_coloured(console, summary.passed && !results->interrupted ? GREEN : YELLOW, line);
    putchar('\n');
    fflush(stdout);
}
