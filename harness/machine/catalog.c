/* Finds catalog files by name, and parses each when it is first needed. */
#include "harness/machine/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "harness/input/suggest.h"

static const struct entry {
    const char *folder, *name, *text;
} entries[] = {
#include "catalog.inc"
};

enum { ENTRY_COUNT = G_N_ELEMENTS(entries) };

static gboolean is_fault(const struct entry *entry)
{
    return strcmp(entry->folder, "faults") == 0;
}

static gboolean is_edge(const struct entry *entry)
{
    return strcmp(entry->folder, "edge") == 0;
}

static gboolean is_gpu(const struct entry *entry)
{
    return !is_fault(entry) && !is_edge(entry);
}

static const struct yaml_file *entry_file(const struct entry *entry, GError **error)
{
    static const struct yaml_file *files[ENTRY_COUNT];
    const struct yaml_file **file = &files[entry - entries];

    if (!*file)
        *file = yaml_parse(entry->name, entry->text, strlen(entry->text), error);
    return *file;
}

static const struct profile *entry_profile(const struct entry *entry, GError **error)
{
    static GArray *parsed[ENTRY_COUNT];
    GArray **profiles = &parsed[entry - entries];

    if (!*profiles) {
        g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(struct profile));
        const struct yaml_file *file = entry_file(entry, error);

        if (!file || !profile_read(file, entry->name, read, error))
            return NULL;
        *profiles = g_steal_pointer(&read);
    }
    return &g_array_index(*profiles, struct profile, 0);
}

const struct profile *catalog_gpu(const char *name, GError **error)
{
    for (const struct entry *entry = entries; entry < entries + ENTRY_COUNT; entry++)
        if (is_gpu(entry) && g_ascii_strcasecmp(entry->name, name) == 0)
            return entry_profile(entry, error);

    g_auto(GStrv) group = catalog_gpu_names(name);
    if (group) {
        g_set_error(
            error, HARNESS_ERROR, 0,
            "'%s' is a group, which only 'gpufault matrix' takes; name one of it, such as '%s'",
            name, group[0]);
        return NULL;
    }

    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const struct entry *entry = entries; !is_fault(entry); entry++)
        g_ptr_array_add(known, (char *)entry->name);
    for (const struct entry *entry = entries; is_gpu(entry); entry++) {
        const struct yaml_file *file = entry_file(entry, error);
        if (!file)
            return NULL;

        const struct yaml_node *aliases = yaml_get(file->documents[0], "aliases");
        for (unsigned i = 0; aliases && i < aliases->count; i++) {
            if (g_ascii_strcasecmp(aliases->items[i]->text, name) == 0)
                return entry_profile(entry, error);
            g_ptr_array_add(known, (char *)aliases->items[i]->text);
        }
    }
    g_ptr_array_add(known, "edge");
    g_ptr_array_add(known, NULL);
    if (error)
        suggest_unknown(error, "GPU", name, (const char *const *)known->pdata);
    return NULL;
}

char *catalog_value(const char *name, const char *key)
{
    for (const struct entry *entry = entries; entry < entries + ENTRY_COUNT; entry++) {
        const struct yaml_file *file = strcmp(entry->name, name) ? NULL : entry_file(entry, NULL);
        const struct yaml_node *node = file ? yaml_get(file->documents[0], key) : NULL;

        if (node)
            return g_strdup(node->text);
    }
    return NULL;
}

const char *catalog_edge(const char *name)
{
    for (const struct entry *entry = entries; entry < entries + ENTRY_COUNT; entry++)
        if (is_edge(entry) && g_ascii_strcasecmp(entry->name, name) == 0)
            return entry->name;
    return NULL;
}

GStrv catalog_gpu_names(const char *group)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gboolean all = g_ascii_strcasecmp(group, "all") == 0, any = FALSE;

    for (const struct entry *entry = entries; !is_fault(entry); entry++) {
        if (all ? is_gpu(entry) : g_ascii_strcasecmp(entry->folder, group) == 0) {
            g_strv_builder_add(builder, entry->name);
            any = TRUE;
        }
    }
    return any ? g_strv_builder_end(builder) : NULL;
}

const struct named_fault *catalog_fault(const char *name, GError **error)
{
    static struct named_fault *parsed[ENTRY_COUNT];

    for (const struct entry *entry = entries; entry < entries + ENTRY_COUNT; entry++) {
        struct named_fault **fault = &parsed[entry - entries], read;

        if (!is_fault(entry) || g_ascii_strcasecmp(entry->name, name) != 0)
            continue;
        const struct yaml_file *file = *fault ? NULL : entry_file(entry, error);
        if (file && !file->count)
            g_set_error(error, HARNESS_ERROR, 0, "the file of the fault '%s' is empty", name);
        else if (file && named_fault_read(file->documents[0], entry->name, &read, error))
            *fault = g_memdup2(&read, sizeof read);
        return *fault;
    }
    return NULL;
}

static int order_of(const char *name)
{
    const struct named_fault *fault = catalog_fault(name, NULL);

    return fault ? fault->order : G_MAXINT;
}

static int by_order(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;

    return order_of(a) - order_of(b) ?: strcmp(a, b);
}

GStrv catalog_fault_names(void)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (const struct entry *entry = entries; entry < entries + ENTRY_COUNT; entry++)
        if (is_fault(entry) && strcmp(entry->name, "missing") != 0)
            g_strv_builder_add(builder, entry->name);
    GStrv names = g_strv_builder_end(builder);
    qsort(names, g_strv_length(names), sizeof *names, by_order);
    return names;
}
