/* Writes index.html: the page under reports/page/, with the results inside it. */
#include <string.h>

#include "reports/coverage.h"
#include "reports/writers.h"

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char name[] __attribute__((visibility("hidden")))

EMBED(page_body, "reports/page/body.html");
EMBED(page_style, "reports/page/style.css");
EMBED(page_script, "reports/page/script.js");

/* A JSON string with no "<", which alone could end the element that holds it. */
static void put_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '\n')
            fputs("\\n", out);
        else if (*c < ' ' || *c == '<' || *c == '"' || *c == '\\')
            fprintf(out, "\\u%04x", *c);
        else
            putc_unlocked(*c, out);
    }
    fputc('"', out);
}

/* A case is [outcome, line, text…]. A text that came before is its number among those written. */
static void put_cases(FILE *out, const struct results *results)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* equal texts share an address */

    for (unsigned i = 0; i < results->cases->len; i++) {
        const struct result *result = results->cases->pdata[i];

        fprintf(out, "%s\n[%d,%u", i ? "," : "", result->outcome, result->line);
        for (const struct result_field *field = result_fields; field->key; field++) {
            const char *text = RESULT_TEXT(result, field);
            void *number;

            if (!*text) {
                fputs(",0", out);
            } else if (g_hash_table_lookup_extended(numbers, text, NULL, &number)) {
                fprintf(out, ",%u", GPOINTER_TO_UINT(number));
            } else {
                number = GUINT_TO_POINTER(g_hash_table_size(numbers) + 1);
                g_hash_table_insert(numbers, (char *)text, number);
                fputc(',', out);
                put_string(out, text);
            }
        }
        fputc(']', out);
    }
}

static void put_coverage(FILE *out, const struct coverage *coverage)
{
    g_autoptr(GPtrArray) files = coverage_files(coverage);
    g_autofree char *summary = coverage_describe(coverage);

    fprintf(out, "\"coverage\":{\"summary\":\"%s\",\"files\":[", summary);
    for (unsigned i = 0; i < files->len; i++) {
        const struct source_file *file = files->pdata[i];
        g_autofree char *fault_only = coverage_ranges(file, REACH_FAULT_ONLY, G_MAXUINT);
        g_autofree char *never = coverage_ranges(file, REACH_NEVER, G_MAXUINT);

        fputs(i ? ",\n[" : "\n[", out);
        put_string(out, file->path);
        fprintf(out, ",\"%.1f%%\",\"%s\",\"%s\"]", coverage_percent(coverage_file_totals(file)),
                fault_only, never);
    }
    fputs("]},\n", out);
}

static void put_data(FILE *out, const struct results *results)
{
    g_autoptr(GList) gone = results->shard_count > 1 ? NULL : results_sorted(results->gone);

    fprintf(out, "{\"shard\":[%u,%u],\"interrupted\":%s,\"outcomes\":[", results->shard,
            results->shard_count, results->interrupted ? "true" : "false");
    for (int i = 0; i < OUTCOME_COUNT; i++)
        fprintf(out, "%s\"%s\"", i ? "," : "", outcome_names[i]);
    fputs("],\"fields\":[", out);
    for (const struct result_field *field = result_fields; field->key; field++)
        fprintf(out, "%s\"%s\"", field == result_fields ? "" : ",", field->key);
    fputs("],\"gone\":[", out);
    for (const GList *finding = gone; finding; finding = finding->next) {
        fputs(finding == gone ? "" : ",", out);
        put_string(out, finding->data);
    }
    fputs("],\n", out);
    if (results->coverage)
        put_coverage(out, results->coverage);
    fputs("\"cases\":[", out);
    put_cases(out, results);
    fputs("]}", out);
}

void write_html(FILE *out, const struct results *results)
{
    struct summary summary = results_summary(results);

    fprintf(out,
            HTML_SIGNATURE
            "\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>gpufault: %zu passed, %zu failed, %zu skipped</title>\n"
            "<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n%s"
            "<script type=\"application/json\" id=\"data\">",
            summary.passed, summary.failed, summary.skipped, page_style, page_body);
    put_data(out, results);
    fprintf(out, "</script>\n<script>\n%s</script>\n</html>\n", page_script);
}
