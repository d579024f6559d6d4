/* Reads a scenario's own keys: everything but its steps. */
#include <string.h>

#include "harness/input/suggest.h"
#include "harness/input/timeout.h"
#include "harness/scenario/doubts.h"

const char *const scenario_keys[] = {
    "version",        "name",        "matrix", "gpu",     "driver",  "cudart", "hip",
    "current_device", "fault",       "env",    "library", "declare", "setup",  "steps",
    "sweep",          "interpreter", "xfail",  "timeout", "allow",   "deny",   "requires",
    "any_image",      "platform",    "arch",   "compute", NULL};

static gboolean build_machine(struct builder *builder, const struct yaml_node *scenario)
{
    struct scenario_case *made = builder->made;
    struct machine_spec *spec = &made->spec;
    g_autoptr(GString) key = g_string_new("machine ");
    struct machine_place place = {0};

    for (unsigned i = 0; i < MACHINE_SWITCHES; i++) {
        const char *name = machine_switches[i].key;
        const struct yaml_node *node = builder_get(scenario, name);

        if (node && !yaml_switch(node, &MACHINE_SWITCH(spec, i)))
            return yaml_fail(builder->error, node, "%s must be true or false", name);
        g_string_append_c(key, MACHINE_SWITCH(spec, i) ? '+' : '-');
    }
    spec->folder = (char *)made->folder;
    g_string_append(key, spec->folder);
    for (unsigned i = 0; i < MACHINE_KEYS; i++) {
        const char **value = (const char **)&MACHINE_VALUE(spec, i);

        if (!builder_text(builder, scenario, machine_keys[i].key, value))
            return FALSE;
        g_string_append(g_string_append(key, *value ? "\xff=" : "\xff"), *value ?: "");
    }
    builder->machine_key = arena_copy(builder->arena, key->str, key->len);
    made->machine =
        builder_recall(builder, key->str)
            ?: builder_keep(builder, key->str, machine_resolve(spec, &place, builder->error),
                            sizeof *made->machine, g_free);
    return made->machine ||
           yaml_locate(builder->error, yaml_get(scenario, place.key ?: "gpu") ?: scenario,
                       place.offset);
}

gboolean build_faults(struct builder *builder, const struct yaml_node *node,
                      const char *const **texts, const struct world_faults **faults)
{
    struct machine_place place = {0};

    if (!(*texts = builder_texts(builder, node, "a fault")))
        return FALSE;
    g_autofree char *joined = g_strjoinv("\xff", (char **)*texts);
    g_autofree char *key =
        g_strconcat(builder->machine_key, **texts ? "\xfe=" : "\xfe", joined, NULL);
    *faults =
        builder_recall(builder, key)
            ?: builder_keep(builder, key,
                            faults_resolve(*texts, builder->made->machine, &place, builder->error),
                            sizeof **faults, g_free);
    const struct yaml_node *list = builder_list(builder, node);
    if (!*faults)
        return place.index < list->count &&
               yaml_locate(builder->error, list->items[place.index], place.offset);
    g_autoptr(GError) unfit = NULL;
    if (!faults_check(*faults, *texts, &place, &unfit))
        doubt(builder, list->items[place.index], "%s; write a smaller value", unfit->message);
    return TRUE;
}

static gboolean build_env(struct builder *builder, const struct yaml_node *map)
{
    if (!map)
        return TRUE;
    if (!yaml_expect(map, YAML_MAP, "env", builder->error))
        return FALSE;
    const char **env = arena_new(builder->arena, const char *, map->count + 1);
    for (unsigned i = 0; i < map->count; i++) {
        const char *name = map->keys[i]->text;
        const struct yaml_node *value = map->items[i];

        if (!*name || strchr(name, '='))
            return yaml_fail(builder->error, map->keys[i], "'%.200s' cannot name a variable", name);
        if (yaml_is_null(value))
            env[i] = name;
        else if (yaml_expect(value, YAML_SCALAR, name, builder->error))
            env[i] = arena_take(builder->arena, g_strconcat(name, "=", value->text, NULL));
        else
            return FALSE;
    }
    builder->made->env = env;
    return TRUE;
}

/* Links are not resolved: a virtual environment's python is one. */
static const char *beside_file(struct builder *builder, const char *path)
{
    if (*path == '/')
        return path;
    return arena_take(builder->arena, g_build_filename(builder->made->folder, path, NULL));
}

static const char *path_or_name(struct builder *builder, const char *text)
{
    return text && strchr(text, '/') ? beside_file(builder, text) : text;
}

static gboolean build_programs(struct builder *builder, const struct yaml_node *scenario)
{
    struct scenario_case *made = builder->made;

    if (!builder_text(builder, scenario, "library", &made->library) ||
        !builder_text(builder, scenario, "interpreter", &made->interpreter) ||
        !builder_text(builder, scenario, "setup", &made->setup))
        return FALSE;
    made->interpreter = path_or_name(builder, made->interpreter);
    if (made->library) {
        const char *beside = beside_file(builder, made->library);

        if (strchr(made->library, '/') || g_file_test(beside, G_FILE_TEST_EXISTS))
            made->library = beside;
    }
    if (made->setup) {
        made->setup_place = yaml_get(scenario, "setup")->place;
        made->has_python = TRUE;
    }
    return TRUE;
}

/* Which lets a matrix turn a key off for some rows. */
static gboolean is_off(const struct yaml_node *node)
{
    gboolean is_on;

    return node && yaml_switch(node, &is_on) && !is_on;
}

static gboolean build_requires(struct builder *builder, const struct yaml_node *node)
{
    /* Looking for a program called "no" would skip the case. In a list it is a name. */
    const char **names = builder_texts(builder, is_off(node) ? NULL : node, "a requirement");

    for (unsigned i = 0; names && names[i]; i++) {
        const char *version = strchr(names[i], '/') ? NULL : strpbrk(names[i], "<>=!~");

        if (!*names[i] ||
            (version && (strncmp(version, "==", 2) != 0 && strncmp(version, ">=", 2) != 0)))
            return yaml_fail(builder->error, builder_list(builder, node)->items[i],
                             "a requirement is a name, a path, NAME==VERSION or NAME>=VERSION");
        names[i] = path_or_name(builder, names[i]);
    }
    builder->made->requires = names;
    return names != NULL;
}

static gboolean build_findings(struct builder *builder, const struct yaml_node *node,
                               gboolean (*parse)(unsigned *, const char *, GError **))
{
    const struct yaml_node *list = builder_list(builder, is_off(node) ? NULL : node);

    for (unsigned i = 0; i < list->count; i++) {
        if (!yaml_expect(list->items[i], YAML_SCALAR, "a finding", builder->error))
            return FALSE;
        if (!parse(&builder->made->allow, list->items[i]->text, builder->error))
            return yaml_locate(builder->error, list->items[i], 0);
    }
    return TRUE;
}

static gboolean build_xfail(struct builder *builder, const struct yaml_node *node)
{
    static const char *const keys[] = {"reason", "match", NULL};
    struct scenario_case *made = builder->made;

    if (!node || is_off(node))
        return TRUE;
    if (node->kind != YAML_MAP) {
        made->xfail = node->text;
        return yaml_expect(node, YAML_SCALAR, "xfail", builder->error);
    }
    if (!yaml_check_keys(node, keys, builder->error))
        return FALSE;
    if (is_off(builder_get(node, "reason")))
        return TRUE;
    return builder_text(builder, node, "reason", &made->xfail) &&
           builder_regex(builder, node, "match", &made->xfail_match) &&
           (made->xfail || yaml_fail(builder->error, node, "xfail needs a reason"));
}

static gboolean build_settings(struct builder *builder, const struct yaml_node *scenario)
{
    const struct yaml_node *timeout = builder_get(scenario, "timeout");
    const struct yaml_node *sweep = builder_get(scenario, "sweep");
    struct scenario_case *made = builder->made;

    if (timeout && !(timeout->text && timeout_parse(timeout->text, &made->timeout)))
        return yaml_fail(builder->error, timeout, "timeout must be " TIMEOUT_WANTED);
    if (sweep && !yaml_switch(sweep, &made->sweep))
        return yaml_fail(builder->error, sweep, "sweep must be true or false");
    return build_findings(builder, yaml_get(scenario, "allow"), allow_parse) &&
           build_findings(builder, yaml_get(scenario, "deny"), deny_parse) &&
           build_xfail(builder, builder_get(scenario, "xfail")) &&
           build_requires(builder, yaml_get(scenario, "requires"));
}

gboolean build_case(struct builder *builder, const struct yaml_node *scenario)
{
    struct scenario_case *made = builder->made;

    return build_machine(builder, scenario) &&
           build_faults(builder, yaml_get(scenario, "fault"), &made->fault_texts, &made->faults) &&
           build_env(builder, builder_get(scenario, "env")) && build_programs(builder, scenario) &&
           build_settings(builder, scenario) &&
           build_declarations(builder, yaml_get(scenario, "declare")) &&
           build_steps(builder, scenario);
}
