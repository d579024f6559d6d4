/* Writes junit.xml: a suite for each scenario file, or for each command of `matrix` and `sweep`. */
#include <string.h>

#include "reports/details.h"
#include "reports/writers.h"

/* GLib's escaping would let control characters through as references, which XML 1.0 forbids. */
static void put_text(FILE *out, const char *text, gboolean keep_lines)
{
    g_autoptr(GString) printable = g_string_new(NULL);

    details_append_printable(printable, text, keep_lines);

    g_autofree char *escaped = g_markup_escape_text(printable->str, printable->len);
    fputs(escaped, out);
}

static void put_attribute(FILE *out, const char *name, const char *text)
{
    fprintf(out, " %s=\"", name);
    put_text(out, text, FALSE);
    fputc('"', out);
}

static void put_message(FILE *out, const char *message)
{
    g_autofree char *first_line = g_strndup(message, strcspn(message, "\n"));

    put_attribute(out, "message", first_line);
}

static void put_output(FILE *out, const char *element, const char *text)
{
    if (!*text)
        return;
    fprintf(out, "<%s>", element);
    put_text(out, text, TRUE);
    fprintf(out, "</%s>", element);
}

/* JUnit has no element for a warning, and every reader shows this one. */
static void put_stderr(FILE *out, const char *written, const char *warnings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);

    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "gpufault: warning: %s\n", *line);
    put_output(out, "system-err", g_string_append(text, written)->str);
}

static const char *suite_name(const struct result *result)
{
    if (*result->file)
        return result->file;
    return *result->scenario ? result->scenario : "gpufault";
}

static void put_case(FILE *out, const struct result *result)
{
    fputs("    <testcase", out);
    put_attribute(out, "classname", suite_name(result));
    put_attribute(out, "name", result->name);
    if (*result->file)
        put_attribute(out, "file", result->file);
    if (result->line)
        fprintf(out, " line=\"%u\"", result->line);
    fputc('>', out);
    if (outcome_is_bad(result->outcome)) {
        const char *element = result->outcome == OUTCOME_ERROR ? "error" : "failure";
        g_autoptr(GString) details = g_string_new(NULL);

        details_append(details, result);
        fprintf(out, "<%s type=\"%s\"", element, outcome_names[result->outcome]);
        put_message(out, result->message);
        fputc('>', out);
        put_text(out, details->str, TRUE);
        fprintf(out, "</%s>", element);
        put_output(out, "system-out", result->out);
    } else if (result->outcome != OUTCOME_PASSED) {
        fprintf(out, "<skipped type=\"%s\"",
                *result->known ? "known" : outcome_names[result->outcome]);
        put_message(out, result->message);
        fputs("/>", out);
    }
    put_stderr(out, outcome_is_bad(result->outcome) ? result->err : "", result->warnings);
    fputs("</testcase>\n", out);
}

static void put_counts(FILE *out, size_t tests, const size_t *count)
{
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n", tests,
            count[OUTCOME_FAILED] + count[OUTCOME_CRASHED] + count[OUTCOME_HUNG],
            count[OUTCOME_ERROR], count[OUTCOME_SKIPPED] + count[OUTCOME_XFAILED]);
}

/* Without it, a job that was cut short would show as all green. */
static void put_interruption(FILE *out)
{
    fputs("  <testsuite name=\"gpufault\"", out);
    put_counts(out, 1, (size_t[OUTCOME_COUNT]){[OUTCOME_ERROR] = 1});
    fputs("    <testcase classname=\"gpufault\" name=\"interrupted\"><error type=\"interrupted\" "
          "message=\"the run was interrupted, so cases are missing\"/></testcase>\n"
          "  </testsuite>\n",
          out);
}

void write_junit(FILE *out, const struct results *results)
{
    struct result **cases = (struct result **)results->cases->pdata;
    size_t total = results->cases->len;
    size_t outcomes[OUTCOME_COUNT];

    memcpy(outcomes, results->outcomes, sizeof outcomes);
    outcomes[OUTCOME_ERROR] += !!results->interrupted;
    fputs(JUNIT_SIGNATURE, out);
    put_counts(out, total + !!results->interrupted, outcomes);
    for (size_t start = 0, end = 0; start < total; start = end) {
        const char *suite = suite_name(cases[start]);
        size_t count[OUTCOME_COUNT] = {0};

        while (end < total && strcmp(suite_name(cases[end]), suite) == 0)
            count[cases[end++]->outcome]++;
        fputs("  <testsuite", out);
        put_attribute(out, "name", suite);
        put_counts(out, end - start, count);
        for (size_t i = start; i < end; i++)
            put_case(out, cases[i]);
        fputs("  </testsuite>\n", out);
    }
    if (results->interrupted)
        put_interruption(out);
    fputs("</testsuites>\n", out);
}
