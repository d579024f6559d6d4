/* Reads lists of alternatives, and numbers their combinations. */
#include "harness/cli/axes.h"

#include <string.h>

#include "harness/machine/catalog.h"

void axis_drop_repeats(void *axis, void *unused)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gsize count;
    g_autofree void **texts = g_ptr_array_steal(axis, &count);

    (void)unused;
    for (gsize i = 0; i < count; i++) {
        if (g_hash_table_contains(seen, texts[i])) {
            g_free(texts[i]);
        } else {
            g_hash_table_add(seen, texts[i]);
            g_ptr_array_add(axis, texts[i]);
        }
    }
}

void axis_add(GPtrArray *axis, const char *flag, const char *list)
{
    g_auto(GStrv) texts = g_strsplit(*list ? list : ",", ",", -1);

    for (char **item = texts; *item; item++) {
        const char *text = g_strstrip(*item), *overrides = strchrnul(text, ':');
        g_autofree char *head = g_ascii_strdown(text, overrides - text);
        g_auto(GStrv) group = !strcmp(flag, "gpu") ? catalog_gpu_names(head)
                              : !strcmp(flag, "fault") && !g_ascii_strcasecmp(text, "all")
                                  ? catalog_fault_names()
                                  : NULL;

        for (char **name = group; name && *name; name++)
            g_ptr_array_add(axis, g_strconcat(*name, overrides, NULL));
        if (!group)
            g_ptr_array_add(axis, g_strdup(text));
    }
}

GPtrArray *axes_add(GPtrArray *axes)
{
    g_ptr_array_add(axes, g_ptr_array_new_with_free_func(g_free));
    return axes->pdata[axes->len - 1];
}

guint64 axes_count(const GPtrArray *axes)
{
    guint64 count = 1;

    for (unsigned i = 0; i < axes->len; i++)
        count = MIN(count * MAX(((GPtrArray *)axes->pdata[i])->len, 1), G_MAXINT);
    return count;
}

char **axes_pick(const GPtrArray *axes, unsigned number)
{
    char **values = g_new0(char *, axes->len + 1);

    for (unsigned i = axes->len; i--;) {
        const GPtrArray *axis = axes->pdata[i];

        values[i] = axis->len ? axis->pdata[number % axis->len] : NULL;
        number /= MAX(axis->len, 1);
    }
    return values;
}
