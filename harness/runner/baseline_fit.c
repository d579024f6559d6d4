/* Compares commands and scenario files, of which an absolute path may have moved. */
#include "harness/runner/baseline_fit.h"

#include <string.h>

#include "reports/details.h"

void baseline_fit_clear(struct baseline_fit *fit)
{
    g_free(fit->command);
    g_free(fit->old_root);
    g_free(fit->root);
}

gboolean baseline_fit_has(const struct baseline_fit *fit, const struct result *old)
{
    return fit->command ? !*old->file && !strcmp(old->scenario, fit->command) : *old->file;
}

const char *baseline_fit_file(const char *file, const char *root)
{
    while (g_str_has_prefix(file, "./"))
        file += 2;
    return root && g_str_has_prefix(file, root) ? file + strlen(root) : file;
}

/* How many bytes two paths end with alike, in whole names. Relative paths must be equal. */
static size_t shared_end(const char *a, const char *b)
{
    size_t i = strlen(a), k = strlen(b), shared = 0;

    if (!strcmp(a, b))
        return G_MAXINT;
    while ((*a == '/' || *b == '/') && i && k && a[--i] == b[--k])
        if ((!i || a[i - 1] == '/') && (!k || b[k - 1] == '/'))
            shared = strlen(a + i);
    return shared;
}

/* 0 for another command, and the more the closer their paths are. */
static guint64 compare_commands(struct likener *likener, const char *old, const char *now)
{
    g_auto(GStrv) ones = NULL, others = NULL;
    guint64 closeness = 1;

    if (!g_shell_parse_argv(old, NULL, &ones, NULL) ||
        !g_shell_parse_argv(now, NULL, &others, NULL) ||
        g_strv_length(ones) != g_strv_length(others))
        return !strcmp(old, now);
    for (unsigned i = 0; ones[i]; i++) {
        size_t shared =
            shared_end(baseline_fit_file(ones[i], NULL), baseline_fit_file(others[i], NULL));

        if (!shared && likeness_without_folders(likener, ones[i]) !=
                           likeness_without_folders(likener, others[i]))
            return 0;
        closeness += shared;
    }
    return closeness;
}

/* A merged report may hold several commands, and a sweep and a matrix of one. */
static gboolean find_command(struct baseline_fit *fit, struct likener *likener,
                             const struct results *old, const char *command)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint64 best = 0;

    for (unsigned i = 0; i < old->cases->len; i++) {
        const struct result *result = old->cases->pdata[i];

        if (*result->file || !g_hash_table_add(seen, (char *)result->scenario))
            continue;
        guint64 closeness = compare_commands(likener, result->scenario, command);
        if (closeness > best) {
            best = closeness;
            g_free(fit->command);
            fit->command = g_strdup(result->scenario);
        }
    }
    return best > 0;
}

static gboolean has_kind(const struct baseline_fit *fit, struct likener *likener,
                         const struct results *old, gboolean is_sweep)
{
    g_autoptr(GHashTable) swept = g_hash_table_new(NULL, NULL), all = g_hash_table_new(NULL, NULL);

    for (unsigned i = 0; i < old->cases->len; i++) {
        if (!baseline_fit_has(fit, old->cases->pdata[i]))
            continue;
        const struct setting setting = likeness_setting(likener, old->cases->pdata[i], "", TRUE);
        g_hash_table_add(all, (char *)setting.parent);
        if (setting.swept)
            g_hash_table_add(swept, (char *)setting.parent);
    }
    return is_sweep ? g_hash_table_size(swept) > 0
                    : g_hash_table_size(all) > g_hash_table_size(swept);
}

/* The two files whose paths end most alike say where the checkout was, and where it is. */
static gboolean find_roots(struct baseline_fit *fit, const struct results *old, GHashTable *files)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) ours = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    size_t best = 0;

    for (unsigned i = 0; i < old->cases->len && best < G_MAXINT; i++) {
        const char *file = ((const struct result *)old->cases->pdata[i])->file;

        if (!*file || !g_hash_table_add(seen, (char *)file))
            continue;
        for (const GList *item = ours; item; item = item->next) {
            const char *was = baseline_fit_file(file, NULL);
            const char *is = baseline_fit_file(item->data, NULL);
            size_t shared = shared_end(was, is);

            if (shared <= best)
                continue;
            best = shared;
            baseline_fit_clear(fit);
            fit->old_root = g_strndup(was, strlen(was) - MIN(shared, strlen(was)));
            fit->root = g_strndup(is, strlen(is) - MIN(shared, strlen(is)));
        }
    }
    return best > 0;
}

/* Takes `why`. */
static gboolean refuse(GError **error, const char *folder, char *why)
{
    g_autofree char *valid = g_utf8_make_valid(why, -1);
    g_autofree char *printable = details_one_line(valid);

    g_set_error(error, REPORTS_ERROR, 0, "'%s' %s", folder, printable);
    g_free(why);
    return FALSE;
}

gboolean baseline_fit(struct baseline_fit *fit, struct likener *likener, const char *folder,
                      const struct results *old, const struct baseline_subject *subject,
                      GError **error)
{
    const struct result *sample = old->cases->len ? old->cases->pdata[0] : NULL;

    if (old->shard_count > 1)
        return refuse(error, folder,
                      g_strdup_printf("is only shard %u/%u; join the shards with 'gpufault merge'",
                                      old->shard, old->shard_count));
    if (!sample)
        return refuse(error, folder, g_strdup("has no case"));
    if (subject->command ? !find_command(fit, likener, old, subject->command)
                         : !find_roots(fit, old, subject->files))
        return refuse(error, folder,
                      g_strdup_printf("is a report of %s%.200s, and not of %.200s",
                                      *sample->file ? "scenarios such as " : "another command: ",
                                      *sample->file ? sample->file : sample->scenario,
                                      subject->command ?: "these scenario files"));
    if (subject->command && !has_kind(fit, likener, old, subject->is_sweep))
        return refuse(error, folder,
                      g_strdup(subject->is_sweep
                                   ? "has no swept case, so it is not a report of 'gpufault sweep'"
                                   : "is a report of 'gpufault sweep', and not of 'matrix'"));
    return TRUE;
}
