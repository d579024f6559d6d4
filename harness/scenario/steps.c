/* Reads steps and what they expect. */
#include <string.h>

#include "harness/input/suggest.h"
#include "harness/scenario/doubts.h"

#define ANY_STEP "stdout", "stderr", "calls", NULL
#define KEYS(...) ((const char *const[]){__VA_ARGS__})

/* By enum step_kind. A step's keys start with its kind, and end with those of its `on_fault`. */
static const struct {
    const char *const *keys;
    unsigned expectations;
} kinds[] = {
    {KEYS("call", "args", "save", "on_fault", "returns", "outputs", ANY_STEP), 4},
    {KEYS("python", "on_fault", "returns", "raises", "match", ANY_STEP), 2},
    {KEYS("run", "on_fault", "exit", ANY_STEP), 2},
    {KEYS("fault", ANY_STEP), 1},
};

static gboolean parse_count(const char *text, guint64 *least, guint64 *most)
{
    size_t digits = strspn(text, "0123456789");
    g_autofree char *first = g_strndup(text, digits);
    const char *rest = text + digits;

    if (!g_ascii_string_to_unsigned(first, 10, 0, G_MAXUINT64, least, NULL))
        return FALSE;
    *most = *rest ? G_MAXUINT64 : *least;
    return !*rest || !strcmp(rest, "+") ||
           (g_str_has_prefix(rest, "..") &&
            g_ascii_string_to_unsigned(rest + 2, 10, *least, G_MAXUINT64, most, NULL));
}

static gboolean build_calls(struct builder *builder, const struct yaml_node *map,
                            struct expectations *expect)
{
    if (!map)
        return TRUE;
    if (!yaml_expect(map, YAML_MAP, "calls", builder->error))
        return FALSE;
    struct expected_calls *all = arena_new(builder->arena, struct expected_calls, map->count);
    for (unsigned i = 0; i < map->count; i++) {
        struct expected_calls *calls = &all[i];
        g_autofree char *key = g_strconcat("functions ", map->keys[i]->text, NULL);

        calls->pattern = map->keys[i]->text;
        calls->count = map->items[i]->text;
        calls->place = map->keys[i]->place;
        calls->functions =
            builder_recall(builder, key)
                ?: builder_keep(builder, key, functions_match(calls->pattern, builder->error),
                                FUNCTION_COUNT, (GDestroyNotify)g_array_unref);
        if (!calls->functions)
            return yaml_locate(builder->error, map->keys[i], 0);
        if (!calls->count || !parse_count(calls->count, &calls->least, &calls->most))
            return yaml_fail(builder->error, map->items[i], "a count is written 2, 1+ or 1..3");
    }
    expect->calls = all;
    expect->call_count = map->count;
    return TRUE;
}

static gboolean build_exit(struct builder *builder, const struct yaml_node *node,
                           const char *otherwise, struct exit_set *set)
{
    const struct yaml_node *list = builder_list(builder, node);

    if (!node)
        return exit_set_parse(set, otherwise, NULL);
    if (!list->count)
        return yaml_fail(builder->error, node, "exit needs a status or a signal's name");
    for (unsigned i = 0; i < list->count; i++) {
        if (!yaml_expect(list->items[i], YAML_SCALAR, "an exit status", builder->error))
            return FALSE;
        if (!exit_set_parse(set, list->items[i]->text, builder->error))
            return yaml_locate(builder->error, list->items[i], 0);
    }
    return TRUE;
}

static gboolean build_python_expectations(struct builder *builder, const struct yaml_node *node,
                                          struct expectations *expect)
{
    const struct yaml_node *returns = yaml_get(node, "returns");

    if (!builder_text(builder, node, "raises", &expect->raises) ||
        !builder_regex(builder, node, "match", &expect->match))
        return FALSE;
    if (returns && expect->raises)
        return yaml_fail(builder->error, returns, "a step either returns or raises");
    if (expect->match && !expect->raises)
        return yaml_fail(builder->error, yaml_get(node, "match"),
                         "match is about an exception's text, so it needs raises");
    if (returns)
        expect->python_returns = encode_python(builder, returns);
    return TRUE;
}

static gboolean build_expectations(struct builder *builder, const struct yaml_node *node,
                                   const struct step *step, struct expectations *expect)
{
    if (!builder_regex(builder, node, "stdout", &expect->out) ||
        !builder_regex(builder, node, "stderr", &expect->err) ||
        !build_calls(builder, yaml_get(node, "calls"), expect))
        return FALSE;
    switch (step->kind) {
    case STEP_CALL:
        return build_call_expectations(builder, node, step, expect);
    case STEP_PYTHON:
        return build_python_expectations(builder, node, expect);
    case STEP_RUN:
        return build_exit(builder, yaml_get(node, "exit"), expect == &step->expect ? "0" : "any",
                          &expect->exit);
    default:
        return TRUE;
    }
}

static gboolean build_run(struct builder *builder, const struct yaml_node *node, struct step *step)
{
    if (node->kind != YAML_LIST || !node->count)
        return yaml_fail(builder->error, node,
                         "run takes a list of words, as no shell is involved: [./app, --list], or "
                         "[sh, -c, \"...\"]");
    step->argv = builder_texts(builder, node, "a word of a command");
    return step->argv != NULL;
}

static gboolean build_action(struct builder *builder, const struct yaml_node *node,
                             struct step *step)
{
    const struct yaml_node *action = yaml_get(node, kinds[step->kind].keys[0]);

    step->save = -1;
    switch (step->kind) {
    case STEP_CALL:
        builder->made->has_call = TRUE;
        return build_call(builder, node, step);
    case STEP_PYTHON:
        builder->made->has_python = TRUE;
        step->code = action->text;
        step->code_place = action->place;
        return yaml_expect(action, YAML_SCALAR, "python", builder->error);
    case STEP_RUN:
        return build_run(builder, action, step);
    default:
        if (yaml_is_null(action))
            return yaml_fail(builder->error, action, "name a fault, or 'none' to lift them");
        return build_faults(builder, action, &step->fault_texts, &step->faults);
    }
}

static gboolean fail_without_kind(const struct yaml_node *node, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        for (const char *const *key = kinds[kind].keys; *key; key++)
            g_ptr_array_add(known, (void *)*key);
    g_ptr_array_add(known, NULL);
    return yaml_check_keys(node, (const char *const *)known->pdata, error) &&
           yaml_fail(error, node, "a step needs one of call, python, run and fault");
}

static gboolean find_kind(const struct yaml_node *node, enum step_kind *found, GError **error)
{
    const char *first = NULL;

    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        const char *name = kinds[kind].keys[0];

        if (!yaml_get(node, name))
            continue;
        if (first)
            return yaml_fail(error, node, "%s and %s are two steps; start each with '- '", first,
                             name);
        first = name;
        *found = kind;
    }
    return first || fail_without_kind(node, error);
}

/* The nearest name is no help for a key that is spelt right but is on the wrong kind of step. */
static gboolean check_keys(const struct yaml_node *node, enum step_kind own, unsigned first,
                           GError **error)
{
    const char *const *known = kinds[own].keys + first;

    for (unsigned i = 0; i < node->count; i++) {
        const char *key = node->keys[i]->text;

        if (g_strv_contains(known, key))
            continue;
        if (g_strv_contains(scenario_keys, key))
            return yaml_fail(error, node->keys[i], "'%s' belongs to the scenario, not to a step",
                             key);
        for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
            if (!g_strv_contains(kinds[kind].keys, key))
                continue;
            g_autofree char *list = g_strjoinv(", ", (char **)known + !first);
            return yaml_fail(error, node->keys[i], "%s %s step has no '%s'; it takes %s",
                             first ? "the on_fault of a" : "a", kinds[own].keys[0], key, list);
        }
    }
    return yaml_check_keys(node, known, error);
}

static gboolean expects_something(const struct yaml_node *node, const struct expectations *expect)
{
    return expect->returns || expect->output_count || expect->python_returns || expect->raises ||
           yaml_get(node, "exit") || expect->out || expect->err || expect->call_count;
}

static gboolean build_on_fault(struct builder *builder, const struct yaml_node *node,
                               struct step *step)
{
    const struct yaml_node *list = builder_list(builder, node);
    const char *example = step->kind == STEP_RUN ? "{exit: 0}" : "{returns: VALUE}";
    gboolean is_list = node->kind == YAML_LIST;

    if (!list->count)
        return yaml_fail(builder->error, node,
                         "nothing can meet an empty list; give on_fault an entry such as %s",
                         example);
    if (list->count > SCENARIO_MAX_ON_FAULT)
        return yaml_fail(builder->error, node, "on_fault has more entries than the limit of %d",
                         SCENARIO_MAX_ON_FAULT);
    struct expectations *entries = arena_new(builder->arena, struct expectations, list->count);
    step->on_fault = entries;
    for (unsigned i = 0; i < list->count; i++) {
        const struct yaml_node *entry = list->items[i];

        if (entry->kind == YAML_LIST)
            return yaml_fail(builder->error, entry,
                             "the lists of on_fault do not nest; write [A, B, C]");
        if (entry->kind != YAML_MAP)
            return yaml_fail(builder->error, entry,
                             "on_fault must be a mapping such as %s, or a list of them", example);
        if (!check_keys(entry, step->kind, kinds[step->kind].expectations, builder->error) ||
            !build_expectations(builder, entry, step, &entries[i]))
            return FALSE;
        if (is_list && !expects_something(entry, &entries[i]))
            return yaml_fail(builder->error, entry,
                             "this entry of on_fault expects nothing, so the others would never "
                             "count; write one such as %s, or remove it",
                             example);
        entries[i].otherwise = i + 1 < list->count ? &entries[i + 1] : NULL;
    }
    return TRUE;
}

static gboolean build_step(struct builder *builder, const struct yaml_node *node, struct step *step)
{
    step->place = node->place;
    if (!yaml_expect(node, YAML_MAP, "a step", builder->error) ||
        !find_kind(node, &step->kind, builder->error) ||
        !check_keys(node, step->kind, 0, builder->error) || !build_action(builder, node, step) ||
        !build_expectations(builder, node, step, &step->expect))
        return FALSE;

    const struct yaml_node *on_fault = builder_get(node, "on_fault");
    return !on_fault || build_on_fault(builder, on_fault, step);
}

gboolean build_steps(struct builder *builder, const struct yaml_node *scenario)
{
    const struct yaml_node *list = builder_get(scenario, "steps");
    struct scenario_case *made = builder->made;

    if (list && !yaml_expect(list, YAML_LIST, "steps", builder->error))
        return FALSE;
    if (!list || !list->count)
        return yaml_fail(builder->error, list ?: scenario, "this scenario has no steps");
    if (list->count > SCENARIO_MAX_STEPS)
        return yaml_fail(builder->error, list, "more steps than the limit of %d",
                         SCENARIO_MAX_STEPS);
    struct step *steps = arena_new(builder->arena, struct step, list->count);
    for (unsigned i = 0; i < list->count; i++) {
        if (!build_step(builder, list->items[i], &steps[i]))
            return FALSE;
        doubt_step(builder, list->items[i], &steps[i], i + 1 == list->count);
    }
    made->steps = steps;
    made->step_count = list->count;
    if (builder->slots) {
        made->slot_count = builder->slots->len;
        made->slots = arena_copy(builder->arena, builder->slots->data,
                                 made->slot_count * sizeof(struct slot));
    }
    return TRUE;
}
