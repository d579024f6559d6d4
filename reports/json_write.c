/* Writes results.json, one case a line, without holding the document in memory. */
#include <jansson.h>
#include <stdlib.h>

#include "reports/coverage.h"
#include "reports/writers.h"

/* Takes the value. */
static void put(FILE *out, const char *before, json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY);

    fputs(before, out);
    fputs(text, out);
    free(text);
    json_decref(value);
}

static json_t *list_json(const char *text)
{
    g_auto(GStrv) items = g_strsplit(text, "\n", -1);
    json_t *list = json_array();

    for (char **item = items; *item; item++)
        json_array_append_new(list, json_string_nocheck(*item));
    return list;
}

static json_t *case_json(const struct result *result)
{
    json_t *object =
        json_pack("{ssss}", "name", result->name, "outcome", outcome_names[result->outcome]);

    for (const struct result_field *field = result_fields; field->key; field++) {
        const char *text = RESULT_TEXT(result, field);

        if (*text || !field->is_optional)
            json_object_set_new_nocheck(
                object, field->key, field->is_list ? list_json(text) : json_string_nocheck(text));
    }
    if (result->line)
        json_object_set_new(object, "line", json_integer(result->line));
    return object;
}

static json_t *file_json(const struct source_file *file)
{
    json_t *counts = json_array(), *functions = json_array();
    json_t *lines[] = {[REACH_NEVER] = json_array(), [REACH_FAULT_ONLY] = json_array()};

    for (GTreeNode *node = g_tree_node_first(file->lines); node; node = g_tree_node_next(node)) {
        const struct source_line *line = g_tree_node_value(node);

        json_array_append_new(counts,
                              json_pack("[II]", (json_int_t)line->number, (json_int_t)line->count));
        if (line->reach != REACH_HEALTHY)
            json_array_append_new(lines[line->reach], json_integer(line->number));
    }
    for (GTreeNode *node = g_tree_node_first(file->functions); node;
         node = g_tree_node_next(node)) {
        const struct source_function *function = g_tree_node_value(node);

        json_array_append_new(functions,
                              json_pack("[sII]", g_tree_node_key(node), (json_int_t)function->line,
                                        (json_int_t)function->count));
    }
    return json_pack("{sssosososo}", "path", file->path, "fault_only", lines[REACH_FAULT_ONLY],
                     "unreached", lines[REACH_NEVER], "counts", counts, "functions", functions);
}

static void put_coverage(FILE *out, const struct coverage *coverage)
{
    g_autoptr(GPtrArray) files = coverage_files(coverage);
    struct coverage_totals totals = coverage_totals(coverage);

    fprintf(out, " \"coverage\": {\"lines\": %zu, \"reached\": %zu, \"fault_only\": %zu,",
            totals.lines, totals.reached, totals.fault_only);
    put(out, " \"root\": ", json_string(coverage->root));
    if (coverage->lacks_python)
        fputs(", \"lacks_python\": true", out);
    fputs(", \"files\": [", out);
    for (unsigned i = 0; i < files->len; i++)
        put(out, i ? ",\n  " : "\n  ", file_json(files->pdata[i]));
    fputs("\n ]},\n", out);
}

static void put_set(FILE *out, const char *key, GHashTable *set)
{
    g_autoptr(GList) lines = results_sorted(set);

    if (!lines)
        return;
    fprintf(out, " \"%s\": [", key);
    for (const GList *line = lines; line; line = line->next)
        put(out, line == lines ? "\n  " : ",\n  ", json_string(line->data));
    fputs("\n ],\n", out);
}

void write_json(FILE *out, const struct results *results)
{
    struct summary summary = results_summary(results);

    fprintf(out,
            JSON_SIGNATURE ", \"version\": %d,\n"
                           " \"summary\": {\"passed\": %zu, \"failed\": %zu, \"skipped\": %zu},\n",
            RESULTS_VERSION, summary.passed, summary.failed, summary.skipped);
    if (results->shard)
        fprintf(out, " \"shard\": {\"index\": %u, \"count\": %u, \"selection\": %u},\n",
                results->shard, results->shard_count, results->selection);
    if (results->shard_count > 1) {
        put_set(out, "checked", results->checked);
        put_set(out, "found", results->found);
    }
    put_set(out, "gone", results->gone);
    if (results->interrupted)
        fputs(" \"interrupted\": true,\n", out);
    if (results->coverage)
        put_coverage(out, results->coverage);
    fputs(" \"cases\": [", out);
    for (unsigned i = 0; i < results->cases->len; i++)
        put(out, i ? ",\n  " : "\n  ", case_json(results->cases->pdata[i]));
    fputs("\n ]}\n", out);
}
