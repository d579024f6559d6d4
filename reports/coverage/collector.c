/* Keeps two sums for each object: of the cases with a fault, and of those without. */
#include "reports/coverage/collector.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "reports/coverage/gcda.h"
#include "reports/coverage/gcov.h"
#include "reports/files.h"
#include "reports/results.h"

struct object {
    char *notes; /* the absolute path of its .gcno file */
    guint32 stamp;
    struct gcda *sums[COUNTS_FORFEITED];
};

struct collector {
    char *folder;        /* temporary */
    GPtrArray *objects;  /* struct object * */
    GPtrArray *links;    /* "N.gcno" in the folder, for object N */
    GPtrArray *prefixes; /* by job */
    GHashTable *known;   /* a .gcda's path under a prefix -> its object, or NULL if it has none */
    struct coverage *coverage;
    unsigned damaged;
};

static void free_object(void *data)
{
    struct object *object = data;

    g_free(object->notes);
    gcda_free(object->sums[COUNTS_HEALTHY]);
    gcda_free(object->sums[COUNTS_WITH_FAULT]);
    g_free(object);
}

static gboolean add_object(struct collector *collector, const char *notes, GError **error)
{
    char *name = g_strdup_printf("%u.gcno", collector->objects->len);
    g_autofree char *link = g_build_filename(collector->folder, name, NULL);
    struct object *object = g_new0(struct object, 1);
    struct gcov_header header;

    object->notes = g_strdup(notes);
    object->sums[COUNTS_HEALTHY] = gcda_new();
    object->sums[COUNTS_WITH_FAULT] = gcda_new();
    g_ptr_array_add(collector->objects, object);
    g_ptr_array_add(collector->links, name);

    FILE *file = fopen(notes, "re");
    if (!file)
        return files_fail(error, "read", notes);
    if (fread(&header, sizeof(header), 1, file) == 1)
        object->stamp = header.stamp;
    fclose(file);
    return symlink(notes, link) == 0 || files_fail(error, "write", link);
}

static gboolean find_objects(struct collector *collector, const char *build_folder, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(build_folder, NULL);
    g_autoptr(GPtrArray) paths = files_under(absolute);

    if (access(absolute, R_OK) != 0)
        return files_fail(error, "read the --coverage folder", build_folder);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(absolute, paths->pdata[i], NULL);

        /* CMake's probes of the compiler are built with the user's flags, and never run. */
        if (g_str_has_suffix(path, ".gcno") && !strstr(paths->pdata[i], "/CompilerId") &&
            !add_object(collector, path, error))
            return FALSE;
    }
    if (!collector->objects->len) {
        g_set_error(error, REPORTS_ERROR, 0,
                    "no .gcno files under '%s': compile and link with --coverage", build_folder);
        return FALSE;
    }
    /* With no counts yet, this finds every line, and any trouble before the cases have run. */
    if (!gcov_read(collector->coverage, collector->folder, collector->links, FALSE, error) ||
        !g_tree_nnodes(collector->coverage->files)) {
        if (error && !*error)
            g_set_error(error, REPORTS_ERROR, 0, "gcov found no lines");
        g_prefix_error(error,
                       "cannot measure the coverage of '%s', which must be built by the gcc that "
                       "gcov (or $GCOV) belongs to: ",
                       build_folder);
        return FALSE;
    }
    return TRUE;
}

struct collector *collector_new(const char *build_folder, GError **error)
{
    g_autofree char *root = g_get_current_dir();
    g_autofree char *folder = g_dir_make_tmp("gpufault-coverage-XXXXXX", error);

    if (!folder)
        return NULL;

    struct collector *collector = g_new0(struct collector, 1);
    collector->folder = g_canonicalize_filename(folder, NULL);
    collector->objects = g_ptr_array_new_with_free_func(free_object);
    collector->links = g_ptr_array_new_with_free_func(g_free);
    collector->prefixes = g_ptr_array_new_with_free_func(g_free);
    collector->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    collector->coverage = coverage_new(root);
    if (find_objects(collector, build_folder, error))
        return collector;
    collector_free(collector);
    return NULL;
}

void collector_free(struct collector *collector)
{
    if (!collector)
        return;
    files_remove_tree(collector->folder);
    g_free(collector->folder);
    g_ptr_array_unref(collector->objects);
    g_ptr_array_unref(collector->links);
    g_ptr_array_unref(collector->prefixes);
    g_hash_table_unref(collector->known);
    coverage_free(collector->coverage);
    g_free(collector);
}

const char *collector_prefix(struct collector *collector, unsigned job)
{
    while (collector->prefixes->len <= job)
        g_ptr_array_add(collector->prefixes,
                        g_strdup_printf("%s/job%u", collector->folder, collector->prefixes->len));
    return collector->prefixes->pdata[job];
}

/* How far two paths agree, from just before their ".gcno" and ".gcda" backwards. */
static size_t common_ending(const char *a, const char *b)
{
    size_t a_left = strlen(a) - strlen(".gcno"), b_left = strlen(b) - strlen(".gcda"), length = 0;

    while (a_left && b_left && a[--a_left] == b[--b_left])
        length++;
    return length;
}

/* A .gcda file is named after where the object was compiled, and the build may have moved since.
 * So it is known by its stamp, and among equal stamps by how its path ends. */
static struct object *object_of(struct collector *collector, const char *path, guint32 stamp)
{
    struct object *best = NULL;
    size_t longest = 0;

    if (g_hash_table_lookup_extended(collector->known, path, NULL, (void **)&best))
        return best;
    for (unsigned i = 0; i < collector->objects->len; i++) {
        struct object *object = collector->objects->pdata[i];

        if (object->stamp == stamp && common_ending(object->notes, path) > longest) {
            longest = common_ending(object->notes, path);
            best = object;
        }
    }
    g_hash_table_insert(collector->known, g_strdup(path), best);
    return best;
}

static gboolean add_counts(struct collector *collector, const char *path, const char *name,
                           enum counts kind)
{
    g_autofree char *bytes = NULL;
    gsize length;

    if (!g_file_get_contents(path, &bytes, &length, NULL) || length < sizeof(struct gcov_header))
        return FALSE;

    struct object *object = object_of(collector, name, ((struct gcov_header *)bytes)->stamp);
    return !object || gcda_add(object->sums[kind], bytes, length);
}

void collector_take(struct collector *collector, unsigned job, enum counts kind)
{
    const char *prefix = collector_prefix(collector, job);
    g_autoptr(GPtrArray) names = files_under(prefix);

    for (unsigned i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(prefix, names->pdata[i], NULL);

        if (kind != COUNTS_FORFEITED && g_str_has_suffix(path, ".gcda"))
            collector->damaged += !add_counts(collector, path, names->pdata[i], kind);
        unlink(path);
    }
}

static gboolean read_sums(struct collector *collector, enum counts kind, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new();

    for (unsigned i = 0; i < collector->objects->len; i++) {
        const struct object *object = collector->objects->pdata[i];
        g_autoptr(GBytes) bytes = gcda_bytes(object->sums[kind]);
        g_autofree char *path = g_strdup_printf("%s/%u.gcda", collector->folder, i);

        if (!bytes)
            continue;
        if (!g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                      G_FILE_SET_CONTENTS_CONSISTENT, 0600, error))
            return FALSE;
        g_ptr_array_add(notes, collector->links->pdata[i]);
    }
    return gcov_read(collector->coverage, collector->folder, notes, kind == COUNTS_WITH_FAULT,
                     error);
}

struct coverage *collector_finish(struct collector *collector, GError **error)
{
    if (collector->damaged)
        fprintf(stderr,
                "gpufault: warning: coverage is too low by %u .gcda files that were cut short; is "
                "'%s' full?\n",
                collector->damaged, g_get_tmp_dir());
    if (!read_sums(collector, COUNTS_HEALTHY, error) ||
        !read_sums(collector, COUNTS_WITH_FAULT, error))
        return NULL;
    return g_steal_pointer(&collector->coverage);
}
