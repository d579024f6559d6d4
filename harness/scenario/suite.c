/* Holds scenario files, and numbers and names their cases. A case costs a few words until it is
 * made, so that a million of them fit in memory. */
#include <stdlib.h>
#include <string.h>

#include "harness/input/suggest.h"
#include "harness/scenario/doubts.h"
#include "harness/scenario/matrix.h"
#include "harness/scenario/row.h"
#include "harness/scenario/substitute.h"

enum { FORMAT_VERSION = 1, MAX_NAME_BYTES = 1000 };

struct source {
    const char *folder, *stem;
    const char **variables;
};

struct scenario {
    const struct source *source;
    const struct yaml_node *document;
    struct matrix matrix;
    gboolean reads_compute;
    const char *warnings; /* about the matrix, one a line; or NULL */
};

struct entry {
    const struct scenario *scenario;
    const char *name;
    unsigned row;
};

struct suite {
    GPtrArray *files;
    GArray *entries;
    GHashTable *visited;                 /* real paths */
    GPtrArray *warnings, *case_warnings; /* each ends with NULL */
    struct memo memo;
    struct arena arena;
};

struct suite *suite_new(void)
{
    struct suite *suite = g_new0(struct suite, 1);

    suite->files = g_ptr_array_new_with_free_func((GDestroyNotify)yaml_free);
    suite->entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    suite->visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    suite->warnings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(suite->warnings, NULL);
    suite->case_warnings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(suite->case_warnings, NULL);
    suite->memo.values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return suite;
}

void suite_free(struct suite *suite)
{
    if (!suite)
        return;
    g_ptr_array_unref(suite->files);
    g_array_unref(suite->entries);
    g_hash_table_unref(suite->visited);
    g_ptr_array_unref(suite->warnings);
    g_ptr_array_unref(suite->case_warnings);
    g_hash_table_unref(suite->memo.values);
    arena_clear(&suite->arena);
    g_free(suite);
}

static char *on_one_line(char *text)
{
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return g_strstrip(text);
}

static gboolean build_name(struct builder *builder, const struct yaml_node *document,
                           const char *name)
{
    if (!builder_text(builder, document, "name", &name))
        return FALSE;
    if (strlen(name) > MAX_NAME_BYTES)
        return yaml_fail(builder->error, yaml_get(document, "name") ?: document,
                         "the name is longer than the limit of %d bytes", MAX_NAME_BYTES);
    builder->made->scenario = on_one_line(arena_copy(builder->arena, name, strlen(name)));
    return TRUE;
}

static struct scenario_case *make_case(struct suite *suite, const struct entry *entry,
                                       GHashTable *used, GError **error)
{
    const struct scenario *scenario = entry->scenario;
    struct owned_case *owner = owned_case_new();
    struct builder builder = {owner, &owner->made, &owner->arena, &suite->memo, .error = error};
    struct substitution context = {matrix_row(&scenario->matrix, entry->row, builder.arena),
                                   builder.arena, used, .error = error};
    const struct yaml_node *document =
        row_apply(scenario->document, scenario->reads_compute, &context);

    owner->made.name = entry->name;
    owner->made.place = scenario->document->place;
    owner->made.folder = scenario->source->folder;
    owner->made.variables = scenario->source->variables;
    builder.doubts = scenario->warnings ? g_string_new(scenario->warnings) : NULL;
    gboolean built = document && build_name(&builder, document, scenario->source->stem) &&
                     build_case(&builder, document);
    if (builder.doubts)
        owner->made.warnings = arena_take(builder.arena, g_string_free(builder.doubts, FALSE));
    g_clear_pointer(&builder.functions, g_hash_table_unref);
    g_clear_pointer(&builder.slot_names, g_hash_table_unref);
    g_clear_pointer(&builder.slots, g_array_unref);
    if (built)
        return &owner->made;
    scenario_case_free(&owner->made);
    return NULL;
}

/* `names` counts how often the file has had each. */
static const char *name_case(struct suite *suite, const struct entry *entry,
                             struct scenario_case *made, GHashTable *names)
{
    g_autoptr(GString) name = g_string_new(made->scenario);
    struct arena *scratch = &((struct owned_case *)made)->arena;
    void *first, *times;

    matrix_append_label(name, matrix_row(&entry->scenario->matrix, entry->row, scratch));
    g_string_truncate(name, strlen(on_one_line(name->str)));
    while (g_hash_table_lookup_extended(names, name->str, &first, &times)) {
        g_hash_table_insert(names, first, GUINT_TO_POINTER(GPOINTER_TO_UINT(times) + 1));
        g_string_append_printf(name, " #%u", GPOINTER_TO_UINT(times) + 1);
    }
    char *kept = arena_copy(&suite->arena, name->str, name->len);
    g_hash_table_insert(names, kept, GUINT_TO_POINTER(1));
    return kept;
}

/* `gpus: [thor, h100]` would run every case without a GPU, and could pass. */
static gboolean check_unused_keys(const struct yaml_node *map, GHashTable *used, GError **error)
{
    for (unsigned i = 0; i < map->count; i++) {
        const char *key = map->keys[i]->text;
        g_autofree char *use = g_strconcat("matrix.", key, NULL);

        if (g_strv_contains(scenario_keys, key) || g_hash_table_contains(used, use))
            continue;
        const char *nearest = suggest_is_slip(key, "include") ? "include"
                              : suggest_is_slip(key, "exclude")
                                  ? "exclude"
                                  : suggest_nearest(key, scenario_keys);
        if (suggest_is_slip(key, nearest) && !row_may_own(nearest))
            return yaml_fail(error, map->keys[i],
                             "nothing uses the matrix key '%.200s'; did you mean '%s'?", key,
                             nearest);
    }
    return TRUE;
}

static gboolean check_document(const struct yaml_node *document, GError **error)
{
    const struct yaml_node *version = builder_get(document, "version");
    __int128 number = FORMAT_VERSION;

    if (!yaml_expect(document, YAML_MAP, "a scenario", error))
        return FALSE;
    /* Before the keys, which a later version may have added to. */
    if (version && (!yaml_integer(version, &number) || number != FORMAT_VERSION))
        return yaml_fail(error, version, "this gpufault reads scenarios of version %d%s",
                         FORMAT_VERSION,
                         number > FORMAT_VERSION ? "; upgrade it for this one" : "");
    return yaml_check_keys(document, scenario_keys, error);
}

static const struct step *first_with_on_fault(const struct scenario_case *made)
{
    for (unsigned i = 0; i < made->step_count; i++)
        if (made->steps[i].on_fault)
            return &made->steps[i];
    return NULL;
}

static void keep_warnings(GPtrArray *kept, const char *lines)
{
    g_auto(GStrv) warnings =
        lines && kept->len <= SCENARIO_MAX_WARNINGS ? g_strsplit(lines, "\n", -1) : NULL;

    for (char **warning = warnings; warning && *warning; warning++)
        if (!g_strv_contains((const char *const *)kept->pdata, *warning))
            g_ptr_array_insert(kept, kept->len - 1, g_strdup(*warning));
}

static gboolean add_cases(struct suite *suite, struct scenario *scenario, GHashTable *names,
                          GHashTable *used, GError **error)
{
    const struct matrix *matrix = &scenario->matrix;
    g_autoptr(GArray) rows = matrix_rows(matrix, builder_get(scenario->document, "matrix"), error);
    gboolean may_sweep = yaml_get(scenario->document, "sweep") != NULL;
    struct yaml_node on_fault = {0};

    if (!rows)
        return FALSE;
    for (unsigned i = 0; i < rows->len; i++) {
        struct entry entry = {scenario, NULL, g_array_index(rows, unsigned, i)};
        g_autoptr(ScenarioCase) made = make_case(suite, &entry, used, error);

        if (!made)
            return FALSE;
        entry.name = name_case(suite, &entry, made, names);
        g_array_append_val(suite->entries, entry);
        keep_warnings(suite->case_warnings, made->warnings);
        may_sweep |= made->sweep;
        const struct step *step = may_sweep ? NULL : first_with_on_fault(made);
        if (step)
            on_fault.place = step->place;
    }
    /* It would never be checked, and the scenario would pass. */
    if (on_fault.place.line && !may_sweep)
        return yaml_fail(error, &on_fault,
                         "on_fault is checked only in a sweep; add 'sweep: true' to the scenario");
    for (unsigned i = 0; matrix->include && i < matrix->include->count; i++)
        if (!check_unused_keys(matrix->include->items[i], used, error))
            return FALSE;
    if (!check_unused_keys(&matrix->axes, used, error))
        return FALSE;
    scenario->warnings =
        doubt_matrix(builder_get(scenario->document, "matrix"), used, &suite->arena);
    keep_warnings(suite->case_warnings, scenario->warnings);
    return TRUE;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static const char **list_variables(GHashTable *variables, struct arena *arena)
{
    unsigned count;
    g_autofree void **uses = g_hash_table_get_keys_as_array(variables, &count);
    const char **names = arena_new(arena, const char *, count + 1);

    qsort(uses, count, sizeof *uses, compare_texts);
    for (unsigned i = 0; i < count; i++)
        names[i] = arena_take(arena, g_strdup(uses[i]));
    return names;
}

static void note_variable(void *use, void *value, void *variables)
{
    (void)value;
    if (g_str_has_prefix(use, "env.") && g_getenv((char *)use + strlen("env.")))
        g_hash_table_add(variables, g_strdup((char *)use + strlen("env.")));
}

/* Takes `file`. */
static gboolean add_file(struct suite *suite, const char *path, struct yaml_file *file,
                         GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    struct source *source = arena_new(&suite->arena, struct source, 1);
    struct scenario *scenarios = arena_new(&suite->arena, struct scenario, file->count);
    const char *dot = strrchr(base, '.');
    guint64 rows = suite->entries->len;

    g_ptr_array_add(suite->files, file);
    source->folder = arena_take(&suite->arena, g_canonicalize_filename(folder, NULL));
    source->stem = arena_take(&suite->arena, g_utf8_make_valid(base, dot ? dot - base : -1));
    /* All sizes first, so that too many cases are refused before any is made. */
    for (unsigned i = 0; i < file->count; i++) {
        const struct yaml_node *document = file->documents[i];

        scenarios[i] = (struct scenario){
            .source = source, .document = document, .reads_compute = row_reads_compute(document)};
        if (!check_document(document, error) ||
            !matrix_read(&scenarios[i].matrix, builder_get(document, "matrix"), SUITE_MAX_CASES,
                         &suite->arena, error))
            return FALSE;
        rows += scenarios[i].matrix.row_count;
        if (rows > SUITE_MAX_CASES)
            return yaml_fail(error, document, "more cases in all than the limit of %d",
                             SUITE_MAX_CASES);
    }
    for (unsigned i = 0; i < file->count; i++) {
        g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

        if (!add_cases(suite, &scenarios[i], names, used, error))
            return FALSE;
        g_hash_table_foreach(used, note_variable, variables);
    }
    source->variables = list_variables(variables, &suite->arena);
    return TRUE;
}

gboolean suite_add_text(struct suite *suite, const char *path, const char *bytes, gsize length,
                        GError **error)
{
    struct yaml_file *file = yaml_parse(path, bytes, length, error);

    return file && add_file(suite, path, file, error);
}

static gboolean has_any_key(const struct yaml_file *file, const char *const *keys)
{
    for (unsigned i = 0; i < file->count; i++)
        for (const char *const *key = keys; *key; key++)
            if (yaml_get(file->documents[i], *key))
                return TRUE;
    return FALSE;
}

/* Also steps that are written wrongly: as `Steps`, or in a list of scenarios. */
static gboolean has_steps(const struct yaml_node *node, unsigned lists)
{
    for (unsigned i = 0; i < node->count; i++)
        if (node->kind == YAML_MAP ? !g_ascii_strcasecmp(node->keys[i]->text, "steps")
                                   : lists && has_steps(node->items[i], lists - 1))
            return TRUE;
    return FALSE;
}

/* A folder of scenarios may also hold the profiles and data that they use. */
static gboolean passes_over(struct suite *suite, const char *path, const struct yaml_file *file)
{
    for (unsigned i = 0; i < file->count; i++)
        if (has_steps(file->documents[i], 1))
            return FALSE;
    if (has_any_key(file, (const char *[]){"vendor", "cc", "gfx", NULL}))
        return TRUE;
    if (has_any_key(file, scenario_keys))
        return FALSE;
    g_ptr_array_insert(suite->warnings, suite->warnings->len - 1,
                       g_strdup_printf("%s holds no scenario, and was passed over", path));
    return TRUE;
}

static gboolean add_path(struct suite *suite, const char *path, gboolean was_named, GError **error);

static gboolean add_folder(struct suite *suite, const char *path, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    if (!folder)
        return FALSE;
    for (const char *name; (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, compare_texts);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *suffix = strrchr(paths->pdata[i], '.') ?: "";

        if ((!g_ascii_strcasecmp(suffix, ".yaml") || !g_ascii_strcasecmp(suffix, ".yml") ||
             g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR)) &&
            !add_path(suite, paths->pdata[i], FALSE, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_path(struct suite *suite, const char *path, gboolean was_named, GError **error)
{
    char *real = realpath(path, NULL);

    if (real && !g_hash_table_add(suite->visited, real))
        return TRUE;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder(suite, path, error);
    g_autoptr(YamlFile) file = yaml_read(path, error);
    if (!file)
        return FALSE;
    if (was_named && !file->count) {
        g_set_error(error, HARNESS_ERROR, 0, "%s holds no scenario", path);
        return FALSE;
    }
    return (!was_named && passes_over(suite, path, file)) ||
           add_file(suite, path, g_steal_pointer(&file), error);
}

gboolean suite_add_path(struct suite *suite, const char *path, GError **error)
{
    return add_path(suite, path, TRUE, error);
}

const char *const *suite_warnings(const struct suite *suite)
{
    return (const char *const *)suite->warnings->pdata;
}

const char *const *suite_case_warnings(const struct suite *suite)
{
    return (const char *const *)suite->case_warnings->pdata;
}

unsigned suite_count(const struct suite *suite)
{
    return suite->entries->len;
}

const char *suite_case_name(const struct suite *suite, unsigned index)
{
    return g_array_index(suite->entries, struct entry, index).name;
}

struct scenario_case *suite_case(struct suite *suite, unsigned index, GError **error)
{
    return make_case(suite, &g_array_index(suite->entries, struct entry, index), NULL, error);
}
