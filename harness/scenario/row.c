/* Decides which of a row's keys override the scenario's. */
#include "harness/scenario/row.h"

#include <string.h>

#include "harness/scenario/builder.h"

gboolean row_may_own(const char *key)
{
    return strcmp(key, "platform") == 0 || strcmp(key, "arch") == 0 || strcmp(key, "compute") == 0;
}

enum platform_verdict row_judge(const char *key, const struct yaml_node *value, const char **meant)
{
    gboolean is_on;

    if (strcmp(key, "compute") != 0)
        return platform_judge(key, value->text, meant);
    *meant = "true";
    return yaml_switch(value, &is_on) ? PLATFORM_KNOWN : PLATFORM_OTHER;
}

gboolean row_reads_compute(const struct yaml_node *node)
{
    static const char use[] = "matrix.compute";

    for (const char *at = node->text; at && (at = strstr(at, use));) {
        at += strlen(use);
        if (!g_ascii_isalnum(*at) && *at != '_' && *at != '-')
            return TRUE;
    }
    for (unsigned i = 0; i < node->count; i++)
        if (row_reads_compute(node->items[i]) || (node->keys && row_reads_compute(node->keys[i])))
            return TRUE;
    return FALSE;
}

/* `arch: sm_90` in a row is no processor. `compute: true` may mean anything to a scenario that
 * reads it. */
static gboolean overrides(const char *key, gboolean reads_compute,
                          const struct substitution *context)
{
    const struct yaml_node *value = yaml_get(context->row, key);
    const char *meant;

    if (!value || !g_strv_contains(scenario_keys, key) ||
        (strcmp(key, "compute") == 0 && reads_compute))
        return FALSE;
    if (!row_may_own(key))
        return TRUE;
    /* If this fails, so does whatever uses the value. */
    struct substitution trial = *context;
    trial.error = NULL;
    value = substitute(&trial, value) ?: value;
    return value->text && (yaml_is_null(value) || strstr(value->text, "${{") ||
                           row_judge(key, value, &meant) == PLATFORM_KNOWN);
}

const struct yaml_node *row_apply(const struct yaml_node *document, gboolean reads_compute,
                                  struct substitution *context)
{
    const struct yaml_node *row = context->row, *sources[] = {row, document};
    struct arena *arena = context->arena;
    struct yaml_node *merged = arena_copy(arena, document, sizeof *document);

    merged->count = 0;
    merged->keys = arena_new(arena, const struct yaml_node *, row->count + document->count);
    merged->items = arena_new(arena, const struct yaml_node *, row->count + document->count);
    for (size_t s = 0; s < G_N_ELEMENTS(sources); s++) {
        for (unsigned i = 0; i < sources[s]->count; i++) {
            const char *key = sources[s]->keys[i]->text;

            if (!strcmp(key, "matrix") ||
                overrides(key, reads_compute, context) != (sources[s] == row))
                continue;
            merged->keys[merged->count] = sources[s]->keys[i];
            merged->items[merged->count++] = sources[s]->items[i];
        }
    }
    return substitute(context, merged);
}
