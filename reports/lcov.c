/* Writes coverage.info, in the tracefile format of geninfo(1). */
#include "reports/coverage.h"
#include "reports/writers.h"

static void put_functions(FILE *out, GTree *functions)
{
    unsigned reached = 0;
    GTreeNode *node;

    for (node = g_tree_node_first(functions); node; node = g_tree_node_next(node)) {
        const struct source_function *function = g_tree_node_value(node);
        fprintf(out, "FN:%u,%s\n", function->line, (const char *)g_tree_node_key(node));
    }
    for (node = g_tree_node_first(functions); node; node = g_tree_node_next(node)) {
        const struct source_function *function = g_tree_node_value(node);

        fprintf(out, "FNDA:%" G_GINT64_FORMAT ",%s\n", function->count,
                (const char *)g_tree_node_key(node));
        reached += function->count > 0;
    }
    fprintf(out, "FNF:%d\nFNH:%u\n", g_tree_nnodes(functions), reached);
}

void write_lcov(FILE *out, const struct results *results)
{
    g_autoptr(GPtrArray) files = coverage_files(results->coverage);

    for (unsigned i = 0; i < files->len; i++) {
        const struct source_file *file = files->pdata[i];
        g_autofree char *path = g_canonicalize_filename(file->path, results->coverage->root);
        struct coverage_totals totals = coverage_file_totals(file);

        fprintf(out, LCOV_SIGNATURE "SF:%s\n", path);
        put_functions(out, file->functions);
        for (GTreeNode *node = g_tree_node_first(file->lines); node;
             node = g_tree_node_next(node)) {
            const struct source_line *line = g_tree_node_value(node);
            fprintf(out, "DA:%u,%" G_GINT64_FORMAT "\n", line->number, line->count);
        }
        fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", totals.lines, totals.reached);
    }
}
