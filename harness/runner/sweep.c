/* Chooses the calls and errors of a sweep. */
#include "harness/runner/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shims/world/api.h"

static unsigned count_of(GHashTable *counts, const char *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
}

void sweep_read_calls(const char *path, const struct sweep_options *options,
                      void (*visit)(const struct sweep_call *call, void *data), void *data)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;

    while (file && getline(&line, &capacity, file) > 0) {
        unsigned long id = strtoul(line, NULL, 10);

        if (id >= FUNCTION_COUNT)
            continue;
        const struct api_function function = api_function(id);
        if (function.role != API_ROLE_CALL || !function.errors[0] ||
            (options->functions && !g_hash_table_contains(options->functions, function.plain_name)))
            continue;

        unsigned number = count_of(counts, function.plain_name) + 1;
        /* Bindings look up hundreds of entry points, each from a line of its own. */
        gboolean looks_up =
            strstr(function.name, "GetProcAddress") || strstr(function.name, "EntryPoint");
        g_hash_table_insert(counts, (char *)function.plain_name, GUINT_TO_POINTER(number));
        visit(&(struct sweep_call){id, number, looks_up ? function.plain_name : line}, data);
    }
    free(line);
    if (file)
        fclose(file);
}

void sweep_add_rules(GPtrArray *rules, const struct sweep_call *call,
                     const struct sweep_rule *first)
{
    const struct api_function function = api_function(call->function);

    for (const int *code = function.errors; *code; code++) {
        struct api_error error;

        if (!api_error_find(function.api, 0, *code, &error))
            continue;
        for (int onwards = 0; onwards <= 1; onwards++) {
            g_autofree char *text = g_strdup_printf("%s:error=%s:when=%u%s", function.plain_name,
                                                    error.name, call->number, onwards ? "+" : "");
            struct sweep_rule *rule = g_malloc(sizeof *rule + strlen(text) + 1);

            *rule = (struct sweep_rule){function.plain_name, call->number, onwards,
                                        error.sticky,        rules->len,   first};
            memcpy(rule->text, text, strlen(text) + 1);
            g_ptr_array_add(rules, rule);
        }
    }
}

struct planning {
    struct sweep_plan *plan;
    unsigned per_site;
};

static void add_call(const struct sweep_call *call, void *data)
{
    const struct planning *planning = data;
    struct sweep_plan *plan = planning->plan;
    unsigned from_site = count_of(plan->sites, call->site);

    g_hash_table_insert(plan->counts, (char *)api_function(call->function).plain_name,
                        GUINT_TO_POINTER(call->number));
    g_hash_table_insert(plan->sites, g_strdup(call->site), GUINT_TO_POINTER(from_site + 1));
    plan->calls++;
    if (from_site >= planning->per_site || plan->rules->len >= SWEEP_MAX_RULES)
        return;
    plan->calls_swept++;
    sweep_add_rules(plan->rules, call, NULL);
}

struct sweep_plan *sweep_plan_read(const char *path, const struct sweep_options *options)
{
    struct sweep_plan *plan = g_new0(struct sweep_plan, 1);

    plan->rules = g_ptr_array_new_with_free_func(g_free);
    plan->counts = g_hash_table_new(g_str_hash, g_str_equal);
    plan->sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sweep_read_calls(path, options, add_call, &(struct planning){plan, options->per_site});
    return plan;
}

void sweep_plan_free(struct sweep_plan *plan)
{
    g_ptr_array_unref(plan->rules);
    g_hash_table_unref(plan->counts);
    g_hash_table_unref(plan->sites);
    g_free(plan);
}

char *sweep_plan_difference(const struct sweep_plan *first, const struct sweep_plan *second)
{
    for (unsigned id = 0; id < FUNCTION_COUNT; id++) {
        const char *name = api_function(id).plain_name;
        unsigned before = count_of(first->counts, name), after = count_of(second->counts, name);

        if (before != after)
            return g_strdup_printf("the GPU calls differ between runs: %u and then %u of %s",
                                   before, after, name);
    }
    return NULL;
}
