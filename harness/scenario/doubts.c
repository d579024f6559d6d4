/* Finds expectations that cannot fail, and says what to write in their place. */
#include "harness/scenario/doubts.h"

#include <string.h>

#include "harness/scenario/regex.h"
#include "harness/scenario/row.h"

void doubt(struct builder *builder, const struct yaml_node *at, const char *format, ...)
{
    va_list arguments;

    if (builder->doubt_count++ >= SCENARIO_MAX_WARNINGS)
        return;
    builder->doubts =
        builder->doubts ? g_string_append_c(builder->doubts, '\n') : g_string_new(NULL);
    gsize start = builder->doubts->len;
    g_string_append_printf(builder->doubts, "%s:%u: ", at->place.file, at->place.line);
    va_start(arguments, format);
    g_string_append_vprintf(builder->doubts, format, arguments);
    va_end(arguments);
    g_strdelimit(builder->doubts->str + start, "\n", ' ');
}

static gboolean matches_anything(struct builder *builder, const GRegex *regex)
{
    if (!g_regex_match(regex, "", 0, NULL))
        return FALSE;
    g_autofree char *key = g_strconcat("anything ", g_regex_get_pattern(regex), NULL);
    const char *answer =
        builder_recall(builder, key)
            ?: builder_keep(builder, key, regex_matches_anything(regex) ? "y" : "n", 1, NULL);
    return *answer == 'y';
}

void doubt_regex(struct builder *builder, const struct yaml_node *map, const char *key,
                 const GRegex *regex)
{
    const char *pattern = g_regex_get_pattern(regex);

    if (matches_anything(builder, regex))
        doubt(builder, yaml_get(map, key),
              "%s: the regex '%.60s' matches any text, so it cannot fail; write %s", key, pattern,
              strstr(pattern, "(?!") ? "'(?s)\\A(?!.*TEXT)' to forbid TEXT"
                                     : "'\\A\\z' to expect no text, or a part that must be there");
}

static void doubt_empty(struct builder *builder, const struct yaml_node *map, const char *key,
                        const char *instead)
{
    const struct yaml_node *node = yaml_get(map, key);

    if (node && !node->count)
        doubt(builder, node, "%s is empty, so it cannot fail; write %s, or remove it", key,
              instead);
}

static void doubt_expectations(struct builder *builder, const struct yaml_node *node,
                               const struct expectations *expect)
{
    doubt_empty(builder, node, "calls", "{\"*\": 0} to expect no GPU call");
    doubt_empty(builder, node, "outputs", "{NAME: VALUE}");
    for (unsigned i = 0; i < expect->call_count; i++) {
        const struct expected_calls *calls = &expect->calls[i];

        if (calls->least == 0 && calls->most == G_MAXUINT64)
            doubt(builder, &(struct yaml_node){.place = calls->place},
                  "calls: '%.60s' allows any number of %.60s, so it cannot fail; write 0 for none "
                  "or 1+ for some",
                  calls->count, calls->pattern);
    }
    /* YAML refuses the others. */
    for (unsigned i = 0; i < node->count; i++)
        if (yaml_get(node, node->keys[i]->text) != node->items[i])
            doubt(builder, node->keys[i],
                  "a substitution repeats the key '%s', and only the first is checked; remove one",
                  node->keys[i]->text);
}

static void doubt_fault_step(struct builder *builder, const struct yaml_node *node,
                             const struct step *step, gboolean is_last)
{
    if (node->count > 1)
        doubt(builder, node,
              "a fault step runs nothing, so its stdout, stderr and calls check nothing; move them "
              "to the next step");
    /* A rule that never fires is a finding of its own. */
    if (is_last && !step->faults->rule_count && *step->fault_texts &&
        g_ascii_strcasecmp(*step->fault_texts, "none") != 0)
        doubt(builder, node,
              "no step follows this fault, so nothing meets it; move it before the step that it is "
              "for");
}

void doubt_step(struct builder *builder, const struct yaml_node *node, const struct step *step,
                gboolean is_last)
{
    if (step->kind == STEP_FAULT) {
        doubt_fault_step(builder, node, step, is_last);
        return;
    }
    doubt_expectations(builder, node, &step->expect);
    const struct yaml_node *entries = builder_list(builder, builder_get(node, "on_fault"));
    for (unsigned i = 0; i < entries->count; i++)
        doubt_expectations(builder, entries->items[i], &step->on_fault[i]);
    /* An explicit null lets a matrix leave it out of some rows. */
    if (step->on_fault || (yaml_get(node, "on_fault") && !*yaml_get(node, "on_fault")->text))
        doubt_empty(builder, node, "on_fault", "what the step must do when a call fails in it");
}

/* Any other key may be there to name or to repeat a case. */
static gboolean is_expectation(const char *key)
{
    static const char *const starts[] = {"return", "output", "raise", "match",  "exit",    "stdout",
                                         "stderr", "calls",  "want",  "expect", "on_fault"};

    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_ascii_strncasecmp(key, starts[i], strlen(starts[i])) == 0)
            return TRUE;
    return FALSE;
}

/* A value that is no platform or processor, or no switch, leaves the machine as it is. */
static void doubt_platform(struct builder *builder, const char *key, const struct yaml_node *value,
                           GHashTable *used)
{
    const char *meant;
    enum platform_verdict verdict =
        value->text && !yaml_is_null(value) && !strstr(value->text, "${{")
            ? row_judge(key, value, &meant)
            : PLATFORM_KNOWN;

    if (verdict == PLATFORM_KNOWN)
        return;
    g_autofree char *use = g_strconcat("matrix.", key, NULL);
    if ((verdict == PLATFORM_SLIP || !g_hash_table_contains(used, use)) &&
        g_hash_table_add(used, g_strconcat(use, "=", value->text, NULL)))
        doubt(builder, value, "unknown %s '%.60s' does not change the machine; did you mean '%s'?",
              key, value->text, meant);
}

static void doubt_unused(struct builder *builder, const struct yaml_node *map, GHashTable *used)
{
    for (unsigned i = 0; i < map->count; i++) {
        const char *key = map->keys[i]->text;
        g_autofree char *use = is_expectation(key) ? g_strconcat("matrix.", key, NULL) : NULL;

        doubt_platform(builder, key, map->items[i], used);
        for (unsigned v = 0; map->items[i]->kind == YAML_LIST && v < map->items[i]->count; v++)
            doubt_platform(builder, key, map->items[i]->items[v], used);
        /* Once is enough, however many rows have it. */
        if (use && g_hash_table_add(used, g_steal_pointer(&use)))
            doubt(builder, map->keys[i],
                  "nothing checks the matrix key '%.60s'; write ${{ matrix.%.60s }} in a step's "
                  "expectation, or remove it",
                  key, key);
    }
}

const char *doubt_matrix(const struct yaml_node *matrix, GHashTable *used, struct arena *arena)
{
    const struct yaml_node *include = yaml_get(matrix, "include");
    const struct yaml_node *exclude = yaml_get(matrix, "exclude");
    struct builder builder = {0};

    if (matrix)
        doubt_unused(&builder, matrix, used);
    for (unsigned i = 0; include && i < include->count; i++)
        doubt_unused(&builder, include->items[i], used);
    for (unsigned i = 0; exclude && i < exclude->count; i++)
        if (!exclude->items[i]->count)
            doubt(&builder, exclude->items[i],
                  "an empty row of exclude drops every combination; write {KEY: VALUE}, or remove "
                  "it");
    return builder.doubts ? arena_take(arena, g_string_free(builder.doubts, FALSE)) : NULL;
}
