/* Turns results.json into results, and checks every value on the way. */
#include "reports/json_read.h"

#include <jansson.h>
#include <string.h>

#include "reports/coverage.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static gboolean damaged(GError **error, const char *key)
{
    g_set_error(error, REPORTS_ERROR, 0, "'%s' is missing or damaged", key);
    return FALSE;
}

static gboolean is_unsigned(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= G_MAXINT;
}

/* NULL unless the value has the field's type. */
static char *read_text(const json_t *value, const struct result_field *field)
{
    if (!field->is_list)
        return g_strdup(json_string_value(value));
    if (!json_is_array(value))
        return NULL;

    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *item = json_string_value(json_array_get(value, i));

        if (!item)
            return g_string_free(text, TRUE);
        g_string_append(text, item);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static gboolean read_case(struct results *results, const json_t *object, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    const char *outcome = json_string_value(json_object_get(object, "outcome"));
    const json_t *line = json_object_get(object, "line");
    struct result result = {.line = json_integer_value(line)};

    while (result.outcome < OUTCOME_COUNT && g_strcmp0(outcome, outcome_names[result.outcome]) != 0)
        result.outcome++;
    if (result.outcome == OUTCOME_COUNT)
        return damaged(error, "outcome");
    if (line && !is_unsigned(line))
        return damaged(error, "line");
    for (const struct result_field *field = result_fields; field->key; field++) {
        const json_t *value = json_object_get(object, field->key);

        if (!value && field->is_optional)
            continue;
        char *text = read_text(value, field);
        if (!text)
            return damaged(error, field->key);
        g_ptr_array_add(texts, text);
        RESULT_TEXT(&result, field) = text;
    }
    results_add(results, &result);
    return TRUE;
}

static gboolean read_source_file(struct coverage *coverage, json_t *object, GError **error)
{
    g_autoptr(GHashTable) needs_fault = g_hash_table_new(NULL, NULL);
    json_t *fault_only, *counts, *functions;
    json_int_t count;
    const char *path, *name;
    int line;

    if (json_unpack(object, "{sssososo}", "path", &path, "fault_only", &fault_only, "counts",
                    &counts, "functions", &functions) != 0)
        return damaged(error, "files");

    struct source_file *file = coverage_file(coverage, path);
    for (size_t i = 0; i < json_array_size(fault_only); i++) {
        if (!is_unsigned(json_array_get(fault_only, i)))
            return damaged(error, "fault_only");
        g_hash_table_add(needs_fault,
                         GINT_TO_POINTER(json_integer_value(json_array_get(fault_only, i))));
    }
    for (size_t i = 0; i < json_array_size(counts); i++) {
        if (json_unpack(json_array_get(counts, i), "[iI]", &line, &count) || line < 0 || count < 0)
            return damaged(error, "counts");
        coverage_add_line(file, line, count,
                          g_hash_table_contains(needs_fault, GINT_TO_POINTER(line)));
    }
    for (size_t i = 0; i < json_array_size(functions); i++) {
        if (json_unpack(json_array_get(functions, i), "[siI]", &name, &line, &count) || line < 0 ||
            count < 0)
            return damaged(error, "functions");
        coverage_add_function(file, name, line, count);
    }
    return TRUE;
}

static gboolean read_coverage(struct results *results, const json_t *object, GError **error)
{
    const char *root = json_string_value(json_object_get(object, "root"));
    const json_t *files = json_object_get(object, "files");

    if (!root || !g_path_is_absolute(root) || !json_is_array(files))
        return damaged(error, "coverage");
    results->coverage = coverage_new(root);
    results->coverage->lacks_python = json_is_true(json_object_get(object, "lacks_python"));
    for (size_t i = 0; i < json_array_size(files); i++)
        if (!read_source_file(results->coverage, json_array_get(files, i), error))
            return FALSE;
    return TRUE;
}

static gboolean read_shard(struct results *results, const json_t *object, GError **error)
{
    const json_t *index = json_object_get(object, "index");
    const json_t *count = json_object_get(object, "count");
    const json_t *selection = json_object_get(object, "selection");

    results->selection = json_integer_value(selection);
    results->shard = json_integer_value(index);
    results->shard_count = json_integer_value(count);
    if (!is_unsigned(index) || !is_unsigned(count) || !results->shard ||
        results->shard > results->shard_count || (selection && !is_unsigned(selection)))
        return damaged(error, "shard");
    return TRUE;
}

static gboolean read_set(GHashTable *set, const json_t *root, const char *key, GError **error)
{
    const json_t *list = json_object_get(root, key);

    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_string(json_array_get(list, i)))
            return damaged(error, key);
        g_hash_table_add(set, g_strdup(json_string_value(json_array_get(list, i))));
    }
    return TRUE;
}

static gboolean read_document(struct results *results, const json_t *root, GError **error)
{
    const json_t *version = json_object_get(root, "version");
    const json_t *cases = json_object_get(root, "cases");
    const json_t *shard = json_object_get(root, "shard");
    const json_t *coverage = json_object_get(root, "coverage");

    if (json_integer_value(version) < 1)
        return damaged(error, "version");
    if (json_integer_value(version) > RESULTS_VERSION) {
        g_set_error(error, REPORTS_ERROR, 0,
                    "this is version %lld of the format, and this gpufault reads version %d",
                    (long long)json_integer_value(version), RESULTS_VERSION);
        return FALSE;
    }
    if (!json_is_array(cases))
        return damaged(error, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        if (!read_case(results, json_array_get(cases, i), error)) {
            g_prefix_error(error, "case %zu: ", i + 1);
            return FALSE;
        }
    }
    results->interrupted = json_is_true(json_object_get(root, "interrupted"));
    return read_set(results->checked, root, "checked", error) &&
           read_set(results->found, root, "found", error) &&
           read_set(results->gone, root, "gone", error) &&
           (!shard || read_shard(results, shard, error)) &&
           (!coverage || read_coverage(results, coverage, error));
}

struct results *results_parse(const char *name, const char *bytes, size_t length, GError **error)
{
    size_t mark = length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t problem;
    g_autoptr(json_t) root = json_loadb(bytes + mark, length - mark, 0, &problem);
    g_autoptr(Results) results = results_new();

    if (!root) {
        g_set_error(error, REPORTS_ERROR, 0, "%s:%d:%d: not JSON in UTF-8: %s", name, problem.line,
                    problem.column, problem.text);
        return NULL;
    }
    if (!read_document(results, root, error)) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    return g_steal_pointer(&results);
}

struct results *results_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "results.json", NULL);
    g_autofree char *bytes = NULL;
    gsize length;

    if (!*folder || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, REPORTS_ERROR, 0, "'%s' is not a report folder: %s", folder,
                    g_file_test(folder, G_FILE_TEST_IS_REGULAR) ? "it is a file; give its folder"
                                                                : "it has no results.json");
        return NULL;
    }
    if (!g_file_get_contents(path, &bytes, &length, error))
        return NULL;

    g_autoptr(Results) results = results_parse(path, bytes, length, error);
    if (!results || !results->interrupted)
        return g_steal_pointer(&results);
    g_set_error(error, REPORTS_ERROR, 0, "'%s' is incomplete: its run was interrupted", folder);
    return NULL;
}
