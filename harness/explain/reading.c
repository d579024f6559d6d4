/* Compares the traces of two runs whose machines differ in one thing. */
#include "harness/explain/reading.h"

#include <string.h>

static int function_of(const char *line)
{
    g_autofree char *name = g_strndup(line, strcspn(line, "("));

    return api_function_id(name);
}

void reading_mark(const struct run *run, gboolean slots[PROP_COUNT])
{
    static const enum api apis[] = {API_CUDART, API_CUDA, API_HIP};
    struct api_attribute attribute;

    for (size_t api = 0; api < G_N_ELEMENTS(apis); api++) {
        for (unsigned i = 0; api_attribute_at(apis[api], i, &attribute); i++) {
            g_autofree char *argument = g_strconcat(" ", attribute.name, ",", NULL);

            if (attribute.property >= 0 && strstr(run->trace ?: "", argument))
                slots[attribute.property] = TRUE;
        }
    }
}

/* A trace does not show what is in the struct. */
static gboolean is_in_properties(const struct difference *cause)
{
    gboolean slots[PROP_COUNT] = {FALSE};

    for (enum api_layout layout = 0; layout < API_LAYOUT_COUNT; layout++)
        profile_mark_layout(layout, slots);
    return cause->slot >= 0 ? slots[cause->slot]
                            : strcmp(cause->key, "name") == 0 || strcmp(cause->key, "gfx") == 0;
}

static char *replace(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);

    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL) ?: g_strdup("");
}

static GStrv calls_of(const struct run *run)
{
    g_autofree char *text = replace("0x[0-9a-f]{5,}", run && run->trace ? run->trace : "", "p");

    return g_strsplit(text, "\n", -1);
}

static gboolean asks_the_same(const char *a, const char *b)
{
    const char *answers = "\\[[^]]*\\]|\\b_\\b|(?<=\\)) [^,]*$";
    g_autofree char *question_a = replace(answers, a, ""), *question_b = replace(answers, b, "");

    return strcmp(question_a, question_b) == 0;
}

static int find_call(GStrv with, GStrv without, const struct difference *cause)
{
    gboolean is_property = is_in_properties(cause);
    int found = -1;

    for (int i = 0; with[i] && without[i]; i++) {
        gboolean differs = strcmp(with[i], without[i]) != 0;
        int function = function_of(with[i]);

        if (function < 0 || (differs && !asks_the_same(with[i], without[i])))
            break;
        if (differs ? api_function(function).role == API_ROLE_CALL
                    : is_property && strstr(with[i], "GetDeviceProperties") &&
                          strstr(with[i], "([...]"))
            found = i;
        /* Later errors only follow from the first. */
        if (differs && strcmp(strrchr(with[i], ' ') ?: "", strrchr(without[i], ' ') ?: "") != 0)
            break;
    }
    return found;
}

/* A rule that does no harm has the stack of its call recorded. */
static const struct run *run_for_stack(const struct search *search, const struct run *run,
                                       GStrv calls, int index)
{
    const char *name = api_function(function_of(calls[index])).plain_name;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    unsigned number = 0;

    for (int i = 0; i <= index; i++)
        number += strcmp(api_function(function_of(calls[i])).plain_name, name) == 0;
    g_autofree char *rule = g_strdup_printf("%s:delay=1ns:when=%u", name, number);
    g_strv_builder_add(builder, rule);
    g_strv_builder_addv(builder, (const char **)run->recipe.faults ?: (const char *[]){NULL});
    /* Only the first call that any rule hits has its stack recorded. */
    for (int i = 0; i < index; i++)
        if (g_str_has_suffix(calls[i], "(injected)"))
            return NULL;
    g_auto(GStrv) faults = g_strv_builder_end(builder);
    const struct run *traced =
        runs_on(search->runs, &(struct recipe){run->recipe.spec, (const char *const *)faults},
                RUN_FOR_STACK);
    return traced && !(traced->unfired_rules & 1) ? traced : NULL;
}

static char *describe(const struct search *search, const struct run *run, GStrv calls, int index)
{
    const struct run *traced = run_for_stack(search, run, calls, index);
    g_auto(GStrv) frames = g_strsplit(traced ? traced->fault_stack : "", "\n", -1);
    unsigned count = g_strv_length(frames);
    GString *out = g_string_new(calls[index]);

    if (!traced || !count)
        return g_string_free(out, FALSE);
    const char *site = *traced->fault_site ? traced->fault_site : frames[0];
    g_string_append_printf(out, "\n  at %s", site);
    if (strcmp(site, frames[count - 1]) != 0)
        g_string_append_printf(out, ", from %s", frames[count - 1]);
    /* The bug may well be in the package that the user called. */
    unsigned own = 0;
    while (own < count && strcmp(frames[own], site) != 0)
        own++;
    if (own && own < count && strstr(frames[own - 1], ".py:"))
        g_string_append_printf(out, "\n  through %s", frames[own - 1]);
    return g_string_free(out, FALSE);
}

GStrv reading_find(const struct search *search, const GPtrArray *causes)
{
    const struct run *with = search_isolated(search, causes, NULL, RUN_TRACED);
    g_auto(GStrv) calls = calls_of(with);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *readings = g_ptr_array_new();

    for (unsigned i = 0; i < causes->len; i++) {
        g_auto(GStrv) others =
            calls_of(search_isolated(search, causes, causes->pdata[i], RUN_TRACED));
        int index = find_call(calls, others, causes->pdata[i]);

        if (index >= 0 && g_hash_table_add(seen, calls[index]))
            g_ptr_array_add(readings, describe(search, with, calls, index));
    }
    g_ptr_array_add(readings, NULL);
    return (GStrv)g_ptr_array_free(readings, FALSE);
}
