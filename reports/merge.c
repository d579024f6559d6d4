/* Joins reports into the one that a single run would have written, or refuses. */
#include "reports/merge.h"

#include "reports/coverage.h"
#include "reports/details.h"
#include "reports/json_read.h"

struct shard {
    unsigned count, selection, index;
    const char *folder;
};

struct merge {
    struct results *whole;
    GTree *origins;      /* each case -> the folder that it came from */
    GArray *shards;      /* struct shard */
    const char *covered; /* a shard's folder with coverage */
    const char *bare;    /* and one without */
};

static void add_coverage(struct results *whole, const struct coverage *coverage)
{
    if (!whole->coverage) {
        /* On another machine, the sources are where `merge` runs. */
        g_autofree char *here = g_get_current_dir();
        gboolean same_place = g_file_test(coverage->root, G_FILE_TEST_IS_DIR);

        whole->coverage = coverage_new(same_place ? coverage->root : here);
        whole->coverage->lacks_python = TRUE;
    }
    whole->coverage->lacks_python &= coverage->lacks_python;
    coverage_add(whole->coverage, coverage);
}

static void add_line(void *line, G_GNUC_UNUSED void *same, void *set)
{
    g_hash_table_add(set, g_strdup(line));
}

static gboolean add_report(struct merge *merge, const char *folder, GError **error)
{
    g_autoptr(Results) part = results_read(folder, error);

    if (!part)
        return FALSE;
    for (unsigned i = 0; i < part->cases->len; i++) {
        const struct result *result = results_add(merge->whole, part->cases->pdata[i]);
        const char *origin = g_tree_lookup(merge->origins, result);

        if (origin) {
            g_autofree char *name = details_one_line(result->name);

            g_set_error(error, REPORTS_ERROR, 0, "repeated case '%s': it is in '%s' and in '%s'",
                        name, origin, folder);
            return FALSE;
        }
        g_tree_insert(merge->origins, (void *)result, (void *)folder);
    }
    g_hash_table_foreach(part->checked, add_line, merge->whole->checked);
    g_hash_table_foreach(part->found, add_line, merge->whole->found);
    g_hash_table_foreach(part->gone, add_line, merge->whole->gone);
    if (part->coverage)
        add_coverage(merge->whole, part->coverage);
    if (part->shard) {
        struct shard shard = {part->shard_count, part->selection, part->shard, folder};

        g_array_append_val(merge->shards, shard);
        *(part->coverage ? &merge->covered : &merge->bare) = folder;
    }
    return TRUE;
}

static int compare_shards(const void *left, const void *right)
{
    const struct shard *a = left, *b = right;

    if (a->count != b->count)
        return (int)a->count - (int)b->count;
    if (a->selection != b->selection)
        return (int)a->selection - (int)b->selection;
    return (int)a->index - (int)b->index;
}

/* A shard of another run in its place would lose cases without a trace. */
static gboolean fail_missing(const GArray *shards, const struct shard *missing, GError **error)
{
    const char *stranger = NULL;

    for (unsigned i = 0; i < shards->len; i++) {
        const struct shard *shard = &g_array_index(shards, struct shard, i);

        if (shard->count == missing->count && shard->index == missing->index &&
            shard->selection != missing->selection)
            stranger = shard->folder;
    }
    if (stranger)
        g_set_error(error, REPORTS_ERROR, 0,
                    "incomplete set of shards: %u/%u of the run in '%s' is missing; '%s' was run "
                    "with other cases or options",
                    missing->index, missing->count, missing->folder, stranger);
    else
        g_set_error(error, REPORTS_ERROR, 0, "incomplete set of shards: %u/%u is missing",
                    missing->index, missing->count);
    return FALSE;
}

/* Several runs may be joined at once, so each shard of N must be there equally often. */
static gboolean check_shards(GArray *shards, GError **error)
{
    g_array_sort(shards, compare_shards);
    for (unsigned at = 0; at < shards->len;) {
        struct shard wanted = g_array_index(shards, struct shard, at);
        unsigned runs = 0;

        for (wanted.index = 1; wanted.index <= wanted.count; wanted.index++) {
            unsigned copies = 0;

            for (; at < shards->len &&
                   compare_shards(&g_array_index(shards, struct shard, at), &wanted) == 0;
                 at++)
                copies++;
            if (wanted.index == 1)
                runs = copies;
            if (copies && copies == runs)
                continue;
            if (copies > runs)
                wanted.index = 1;
            return fail_missing(shards, &wanted, error);
        }
    }
    return TRUE;
}

gboolean merge_reports(struct results *whole, const char *const *folders, GError **error)
{
    g_autoptr(GTree) origins = g_tree_new((GCompareFunc)result_compare);
    g_autoptr(GArray) shards = g_array_new(FALSE, FALSE, sizeof(struct shard));
    struct merge merge = {.whole = whole, .origins = origins, .shards = shards};

    for (; *folders; folders++)
        if (!add_report(&merge, *folders, error))
            return FALSE;
    if (merge.covered && merge.bare) {
        g_set_error(error, REPORTS_ERROR, 0,
                    "shard '%s' has coverage and '%s' has none: give all or none --coverage",
                    merge.covered, merge.bare);
        return FALSE;
    }
    return check_shards(shards, error);
}
