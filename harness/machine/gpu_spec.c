/* Reads a --gpu value: names and profile files, their overrides, and "+" between them. */
#include <string.h>

#include "harness/machine/catalog.h"
#include "harness/machine/fields.h"
#include "harness/machine/mig.h"
#include "harness/machine/partition.h"
#include "harness/machine/products.h"

static gboolean is_path(const char *name)
{
    const char *extension = strrchr(name, '.');

    return strchr(name, '/') || (extension && (g_ascii_strcasecmp(extension, ".yaml") == 0 ||
                                               g_ascii_strcasecmp(extension, ".yml") == 0));
}

static gboolean load_edge(const char *name, GArray *profiles, GError **error)
{
    g_autofree char *text = catalog_value(name, "gpu"), *summary = catalog_value(name, "summary");
    unsigned offset;
    g_autoptr(GArray) made = profiles_resolve(text, NULL, &offset, error);

    for (unsigned i = 0; made && i < made->len; i++) {
        struct profile *profile = &g_array_index(made, struct profile, i);

        g_snprintf(profile->source, sizeof profile->source, "Made up. %s\n", summary);
        g_array_append_val(profiles, *profile);
    }
    return made != NULL;
}

static gboolean load(const char *name, const char *folder, GArray *profiles, GError **error)
{
    if (!*name)
        return fields_fail(error, "a GPU's name is missing here; see 'gpufault list gpus'");
    if (catalog_edge(name))
        return load_edge(catalog_edge(name), profiles, error);
    if (!is_path(name)) {
        struct profile profile;

        if (!products_resolve(name, &profile, error))
            return FALSE;
        g_array_append_val(profiles, profile);
        return TRUE;
    }

    g_autofree char *path =
        folder && !g_path_is_absolute(name) ? g_build_filename(folder, name, NULL) : g_strdup(name);
    g_autoptr(YamlFile) file = yaml_read(path, error);
    return file && profile_read(file, path, profiles, error);
}

static gboolean is_repeated(const GArray *fields, unsigned index)
{
    const char *key = g_array_index(fields, struct field, index).key;

    for (unsigned i = 1; i < index; i++)
        if (strcmp(g_array_index(fields, struct field, i).key, key) == 0)
            return TRUE;
    return FALSE;
}

static gboolean override(struct profile *profile, const GArray *fields, unsigned *offset,
                         GError **error)
{
    unsigned mig_offset = *offset, partition_offset = *offset;

    for (unsigned i = 1; i < fields->len; i++) {
        const struct field *field = &g_array_index(fields, struct field, i);
        gboolean mig = strcmp(field->key, "mig") == 0, repeated = is_repeated(fields, i);
        g_autoptr(GError) failure = NULL;

        *offset = field->key_offset;
        if (!field->value)
            return fields_fail(error,
                               "an override is KEY=VALUE, as in count=2, not '%.200s'; "
                               "in a value, write ':' as \\x3a",
                               field->key);
        if (repeated && !mig)
            return fields_fail(error, "'%s' is given twice", field->key);
        if (mig && !repeated)
            profile->mig_count = 0;
        if (mig)
            mig_offset = field->value_offset;
        if (g_str_has_suffix(field->key, "partition"))
            partition_offset = field->value_offset;
        if (!profile_set(profile, field->key, field->value, PROFILE_OVERRIDDEN, &failure)) {
            if (!g_str_has_prefix(failure->message, "unknown property"))
                *offset = field->value_offset;
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
    }
    *offset = partition_offset;
    if (!partition_check(profile, error))
        return FALSE;
    *offset = mig_offset;
    return !profile->mig_count || mig_check(profile, error);
}

static gboolean check_size(const GArray *profiles, GError **error)
{
    unsigned devices = 0;

    for (unsigned i = 0; i < profiles->len; i++) {
        const struct profile *profile = &g_array_index(profiles, struct profile, i);

        devices += MAX(profile->count, 1) * (partition_count(profile) + profile->mig_count);
    }
    return devices <= WORLD_MAX_DEVICES ||
           fields_fail(
               error,
               "a machine has at most %d GPUs and MIG instances, and a partition counts as a GPU",
               WORLD_MAX_DEVICES);
}

/* A profile keeps every figure that it gives, even a PCI id of 0. */
static void complete(struct profile *profile)
{
    gboolean gives_id = profile->origin[PROP_gpuPciDeviceID] || profile->origin[PROP_pciChipId];

    profile_complete(profile);
    if (!gives_id)
        products_lend_id(profile);
}

GArray *profiles_resolve(const char *text, const char *folder, unsigned *offset, GError **error)
{
    g_autoptr(GArray) profiles = g_array_new(FALSE, FALSE, sizeof(struct profile));

    for (unsigned start = 0, end;; start = end + 1) {
        end = start + strcspn(text + start, "+");

        g_autoptr(GArray) fields = fields_split(text, start, end, offset, error);
        unsigned first = profiles->len;
        if (!fields)
            return NULL;
        *offset = start;
        if (!load(g_array_index(fields, struct field, 0).key, folder, profiles, error))
            return NULL;
        for (unsigned i = first; i < profiles->len; i++) {
            struct profile *profile = &g_array_index(profiles, struct profile, i);

            if (!override(profile, fields, offset, error))
                return NULL;
            complete(profile);
        }
        *offset = start;
        if (!check_size(profiles, error))
            return NULL;
        if (!text[end])
            return g_steal_pointer(&profiles);
    }
}
