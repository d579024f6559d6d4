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

static void add_rules(GPtrArray *rules, const struct api_function *function, unsigned number)
{
    for (const int *code = function->errors; *code; code++) {
        struct api_error error;

        if (!api_error_find(function->api, 0, *code, &error))
            continue;
        for (int onwards = 0; onwards <= 1; onwards++)
            g_ptr_array_add(rules, g_strdup_printf("%s:error=%s:when=%u%s", function->plain_name,
                                                   error.name, number, onwards ? "+" : ""));
    }
}

/* `line` names a function and a call site. */
static void add_call(struct sweep_plan *plan, const char *line, GHashTable *sites,
                     const struct sweep_options *options)
{
    unsigned long id = strtoul(line, NULL, 10);

    if (id >= FUNCTION_COUNT)
        return;
    const struct api_function function = api_function(id);
    if (function.role != API_ROLE_CALL || !function.errors[0] ||
        (options->functions && !g_hash_table_contains(options->functions, function.plain_name)))
        return;

    unsigned number = count_of(plan->counts, function.plain_name) + 1;
    /* Bindings look up hundreds of entry points, each from a line of its own. */
    const char *site =
        strstr(function.name, "GetProcAddress") || strstr(function.name, "EntryPoint")
            ? function.plain_name
            : line;
    unsigned from_site = count_of(sites, site);
    g_hash_table_insert(plan->counts, (char *)function.plain_name, GUINT_TO_POINTER(number));
    plan->calls++;
    if (from_site >= options->per_site || plan->rules->len >= SWEEP_MAX_RULES)
        return;
    g_hash_table_insert(sites, g_strdup(site), GUINT_TO_POINTER(from_site + 1));
    plan->calls_swept++;
    add_rules(plan->rules, &function, number);
}

struct sweep_plan *sweep_plan_read(const char *path, const struct sweep_options *options)
{
    g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct sweep_plan *plan = g_new0(struct sweep_plan, 1);
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;

    plan->rules = g_ptr_array_new_with_free_func(g_free);
    plan->counts = g_hash_table_new(g_str_hash, g_str_equal);
    while (file && getline(&line, &capacity, file) > 0)
        add_call(plan, line, sites, options);
    free(line);
    if (file)
        fclose(file);
    return plan;
}

void sweep_plan_free(struct sweep_plan *plan)
{
    g_ptr_array_unref(plan->rules);
    g_hash_table_unref(plan->counts);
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
