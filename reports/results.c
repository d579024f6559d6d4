/* Keeps the cases of a run. Texts that repeat from case to case are stored once. */
#include "reports/results.h"

#include <string.h>

#include "reports/coverage.h"

const char *const outcome_names[OUTCOME_COUNT + 1] = {
    "passed", "failed", "crashed", "hung", "error", "skipped", "xfailed", NULL,
};

#define AT(member) offsetof(struct result, member)

const struct result_field result_fields[] = {
    {.key = "name", .offset = AT(name)},
    {.key = "file", .offset = AT(file), .is_optional = TRUE},
    {.key = "scenario", .offset = AT(scenario), .is_optional = TRUE},
    {.key = "gpu", .offset = AT(gpu)},
    {.key = "faults", .offset = AT(faults), .is_list = TRUE},
    {.key = "message", .offset = AT(message)},
    {.key = "expected", .offset = AT(expected), .is_optional = TRUE},
    {.key = "actual", .offset = AT(actual), .is_optional = TRUE},
    {.key = "cause", .offset = AT(cause), .is_optional = TRUE},
    {.key = "stack", .offset = AT(stack), .is_list = TRUE, .is_optional = TRUE},
    {.key = "fault_stack", .offset = AT(fault_stack), .is_list = TRUE, .is_optional = TRUE},
    {.key = "calls", .offset = AT(calls), .is_list = TRUE, .is_optional = TRUE},
    {.key = "warnings", .offset = AT(warnings), .is_list = TRUE, .is_optional = TRUE},
    {.key = "stdout", .offset = AT(out), .is_optional = TRUE},
    {.key = "stderr", .offset = AT(err), .is_optional = TRUE},
    {.key = "reproduce", .offset = AT(reproduce)},
    {.key = "unchecked", .offset = AT(unchecked), .is_list = TRUE, .is_optional = TRUE},
    {.key = "anchors", .offset = AT(anchors), .is_list = TRUE, .is_optional = TRUE},
    {.key = "known", .offset = AT(known), .is_optional = TRUE},
    {0},
};

struct results *results_new(void)
{
    struct results *results = g_new0(struct results, 1);

    results->cases = g_ptr_array_new_with_free_func(g_free);
    results->texts = g_string_chunk_new(1 << 16);
    results->checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    results->found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    results->gone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return results;
}

void results_free(struct results *results)
{
    if (!results)
        return;
    g_ptr_array_unref(results->cases);
    g_hash_table_unref(results->checked);
    g_hash_table_unref(results->found);
    g_hash_table_unref(results->gone);
    g_string_chunk_free(results->texts);
    coverage_free(results->coverage);
    g_free(results);
}

/* Keeping a text that was kept before changes nothing, which `merge` relies on. */
static const char *keep(GStringChunk *texts, const struct result_field *field, const char *text)
{
    g_autofree char *repaired = NULL;
    g_autofree char *trimmed = NULL;

    if (!text || !*text)
        return "";
    if (!g_utf8_validate(text, -1, NULL))
        repaired = g_utf8_make_valid(text, -1);
    text = repaired ? repaired : text;

    size_t length = strlen(text);
    if (field->is_list && text[length - 1] == '\n') {
        while (length && text[length - 1] == '\n')
            length--;
        trimmed = g_strndup(text, length);
        text = trimmed;
    }
    if ((field->offset == AT(out) || field->offset == AT(err)) && length > RESULTS_MAX_OUTPUT)
        text = g_utf8_find_next_char(text + length - RESULTS_MAX_OUTPUT - 1, NULL);
    if (field->offset == AT(name) || field->offset == AT(reproduce))
        return g_string_chunk_insert(texts, text);
    return g_string_chunk_insert_const(texts, text);
}

void results_add_checked(struct results *results, const char *line)
{
    g_hash_table_add(results->checked, g_utf8_make_valid(line, -1));
}

const struct result *results_add(struct results *results, const struct result *result)
{
    struct result *copy = g_memdup2(result, sizeof(*result));
    g_auto(GStrv) checked = result->checked ? g_strsplit(result->checked, "\n", -1) : NULL;

    for (char **line = checked; line && *line; line++)
        results_add_checked(results, *line);
    copy->checked = "";
    for (const struct result_field *field = result_fields; field->key; field++)
        RESULT_TEXT(copy, field) = keep(results->texts, field, RESULT_TEXT(result, field));
    g_ptr_array_add(results->cases, copy);
    results->outcomes[copy->outcome]++;
    return copy;
}

void results_warn(struct results *results, struct result *result, const char *warning)
{
    g_autofree char *all =
        g_strconcat(result->warnings, *result->warnings ? "\n" : "", warning, NULL);
    g_autofree char *valid = g_utf8_make_valid(all, -1);

    result->warnings = g_string_chunk_insert_const(results->texts, valid);
}

void results_set_known(struct results *results, struct result *result, gboolean is_known)
{
    enum outcome own = result_own_outcome(result);

    results->outcomes[result->outcome]--;
    result->known = is_known ? outcome_names[own] : "";
    result->outcome = is_known ? OUTCOME_XFAILED : own;
    results->outcomes[result->outcome]++;
}

enum outcome result_own_outcome(const struct result *result)
{
    for (enum outcome own = OUTCOME_FAILED; own <= OUTCOME_HUNG; own++)
        if (result->outcome == OUTCOME_XFAILED && !strcmp(result->known, outcome_names[own]))
            return own;
    return result->outcome;
}

char *result_headline(const struct result *result)
{
    const char *text = *result->cause ? result->cause : result->message;

    return g_strndup(text, strcspn(text, "\n"));
}

static gboolean is_found(void *finding, G_GNUC_UNUSED void *same, void *found)
{
    return g_hash_table_contains(found, finding);
}

void results_settle(struct results *results)
{
    g_hash_table_foreach_remove(results->gone, is_found, results->found);
    if (results->shard_count > 1)
        return;
    for (unsigned i = 0; i < results->cases->len; i++) {
        struct result *result = results->cases->pdata[i];

        if (!*result->unchecked)
            continue;
        g_auto(GStrv) lines = g_strsplit(result->unchecked, "\n", -1);
        g_autoptr(GString) warnings = g_string_new(result->warnings);
        unsigned room = results->interrupted ? 0 : RESULTS_MAX_UNCHECKED;

        for (char **line = lines; *line && room; line++) {
            if (g_hash_table_contains(results->checked, *line))
                continue;
            g_string_append_printf(warnings, "%s%s", warnings->len ? "\n" : "", *line);
            room--;
        }
        result->warnings = g_string_chunk_insert_const(results->texts, warnings->str);
        result->unchecked = "";
    }
}

static int compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : strverscmp(a ? a : "", b ? b : "");
}

int result_compare(const struct result *a, const struct result *b)
{
    int order = compare_texts(a->file, b->file);

    if (!order)
        order = compare_texts(a->scenario, b->scenario);
    if (!order)
        order = compare_texts(a->name, b->name);
    return order ? order : compare_texts(a->gpu, b->gpu);
}

static int compare_entries(const void *a, const void *b)
{
    return result_compare(*(const struct result *const *)a, *(const struct result *const *)b);
}

void results_sort(struct results *results)
{
    g_ptr_array_sort(results->cases, compare_entries);
}

struct summary results_summary(const struct results *results)
{
    const size_t *count = results->outcomes;
    struct summary summary = {
        .passed = count[OUTCOME_PASSED],
        .skipped = count[OUTCOME_SKIPPED] + count[OUTCOME_XFAILED],
    };

    summary.failed = results->cases->len - summary.passed - summary.skipped;
    return summary;
}

GList *results_sorted(GHashTable *set)
{
    return g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)g_strcmp0);
}

gboolean result_has_fault(const struct result *result)
{
    g_auto(GStrv) faults = g_strsplit(result->faults ? result->faults : "", "\n", -1);

    for (char **fault = faults; *fault; fault++)
        if (**fault && strcmp(*fault, "none") != 0)
            return TRUE;
    return FALSE;
}
