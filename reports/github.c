/* Workflow commands and the job summary:
 * https://docs.github.com/en/actions/reference/workflows-and-actions/workflow-commands */
#include "reports/github.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "reports/coverage.h"
#include "reports/details.h"

enum {
    MAX_ANNOTATIONS = 50,          /* GitHub keeps no more for a job */
    MAX_WARNINGS = 10,             /* nor more warnings for a step */
    MAX_SUMMARY_BYTES = 256 << 10, /* it drops a step's summary past 1 MiB */
};

char *github_pause_commands(void)
{
    if (g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") != 0)
        return NULL;

    char *token = g_uuid_string_random();
    printf("::stop-commands::%s\n", token);
    return token;
}

static void print_escaped(const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            printf("%%%02X", *text);
        else
            putchar(*text);
    }
}

/* Annotations attach to paths relative to the repository, wherever the step ran. */
static char *repository_path(const char *file)
{
    const char *workspace = g_getenv("GITHUB_WORKSPACE");
    g_autofree char *absolute = g_canonicalize_filename(file, NULL);
    g_autofree char *prefix = workspace ? g_build_filename(workspace, "/", NULL) : NULL;

    return g_strdup(prefix && g_str_has_prefix(absolute, prefix) ? absolute + strlen(prefix)
                                                                 : file);
}

static void annotate(const struct result *result)
{
    static const char in_property[] = "%\r\n:,";
    g_autoptr(GString) details = g_string_new(NULL);
    g_autofree char *name = details_one_line(result->name);

    fputs("::error ", stdout);
    if (*result->file) {
        g_autofree char *path = repository_path(result->file);

        fputs("file=", stdout);
        print_escaped(path, in_property);
        printf(",line=%u,", MAX(result->line, 1));
    }
    fputs("title=", stdout);
    print_escaped(name, in_property);
    fputs("::", stdout);
    details_append(details, result);
    print_escaped(g_strstrip(details->str), "%\r\n");
    putchar('\n');
}

/* An HTML block holds no Markdown, but ends at an empty line: so each is one line. */
static void append_finding(GString *out, const GPtrArray *cases)
{
    const struct result *first = cases->pdata[0];
    g_autoptr(GString) details = g_string_new(NULL);
    g_autofree char *name = details_one_line(first->name);
    g_autofree char *others =
        cases->len > 1 ? g_strdup_printf(" and %u more", cases->len - 1) : g_strdup("");

    details_append(details, first);

    g_autofree char *html = g_markup_printf_escaped(
        "<details><summary><b>%s</b> <code>%s</code>%s</summary><pre>%s</pre></details>",
        outcome_names[first->outcome], name, others, details->str);
    for (const char *c = html; *c; c++) {
        if (*c == '\n')
            g_string_append(out, "&#10;");
        else
            g_string_append_c(out, *c);
    }
    g_string_append(out, "\n\n");
}

static char *summarise(const struct results *results, const GPtrArray *findings)
{
    struct summary summary = results_summary(results);
    g_autoptr(GPtrArray) known = results_known(results);
    unsigned gone = results->shard_count > 1 ? 0 : g_hash_table_size(results->gone);
    GString *out = g_string_new("### gpufault");

    if (results->shard)
        g_string_append_printf(out, ", shard %u/%u", results->shard, results->shard_count);
    g_string_append_printf(out, ": %zu passed, %zu failed, %zu skipped%s\n\n", summary.passed,
                           summary.failed, summary.skipped,
                           results->interrupted ? " (interrupted)" : "");
    if (known->len || gone)
        g_string_append_printf(out, "Findings of the baseline: %u known, %u gone\n\n", known->len,
                               gone);
    if (results->coverage) {
        g_autofree char *coverage = coverage_describe(results->coverage);
        g_string_append_printf(out, "Coverage: %s\n\n", coverage);
    }
    for (unsigned i = 0; i < findings->len; i++) {
        size_t before = out->len;

        append_finding(out, findings->pdata[i]);
        if (out->len > MAX_SUMMARY_BYTES) {
            g_string_truncate(out, before);
            g_string_append_printf(out, "The report has %u more findings.\n\n", findings->len - i);
            break;
        }
    }
    return g_string_free(out, FALSE);
}

static void append_summary(const char *path, const char *text)
{
    FILE *out = fopen(path, "ae");
    gboolean written = out && fputs(text, out) >= 0;

    if (!out || fclose(out) != 0 || !written)
        fprintf(stderr, "gpufault: warning: cannot write the job summary to '%s': %s\n", path,
                g_strerror(errno));
}

void github_report(const struct results *results, char *pause)
{
    const char *summary_path = g_getenv("GITHUB_STEP_SUMMARY");

    if (!pause)
        return;
    printf("::%s::\n", pause);
    g_free(pause);

    g_autoptr(GPtrArray) findings = results_findings(results);
    for (unsigned i = 0; i < MIN(findings->len, MAX_ANNOTATIONS); i++)
        annotate(((const GPtrArray *)findings->pdata[i])->pdata[0]);
    g_autoptr(GPtrArray) warnings = results_warnings(results);
    for (unsigned i = 0; i < MIN(warnings->len, MAX_WARNINGS); i++) {
        g_autofree char *text =
            details_one_line(((const struct tallied *)warnings->pdata[i])->text);

        fputs("::warning title=gpufault::", stdout);
        print_escaped(text, "%");
        putchar('\n');
    }
    if (summary_path && *summary_path) {
        g_autofree char *text = summarise(results, findings);
        append_summary(summary_path, text);
    }
}
