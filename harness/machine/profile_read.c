/* Reads profiles from YAML. schema/profile.schema.json describes the same format. */
#include <string.h>

#include "harness/machine/fields.h"
#include "harness/machine/mig.h"
#include "harness/machine/partition.h"
#include "harness/machine/profile.h"

static const char *const keys[] = {"version",    "name",
                                   "aliases",    "vendor",
                                   "cc",         "gfx",
                                   "memory",     "driver",
                                   "count",      "mig",
                                   "source",     "derived",
                                   "properties", "next_addresses",
                                   "partition",  "memory_partition",
                                   "soc",        "jetson",
                                   NULL};

typedef gboolean item_reader(struct profile *profile, const char *text, GError **error);

static gboolean read_value(struct profile *profile, const char *key, const struct yaml_node *node,
                           GError **error)
{
    if (!yaml_expect(node, YAML_SCALAR, key, error))
        return FALSE;

    /* YAML holds only Unicode, and a GPU's name may be any bytes. */
    g_autofree char *text = fields_unescape(node->text, strlen(node->text));
    return profile_set(profile, key, text, PROFILE_MEASURED, error) || yaml_locate(error, node, 0);
}

/* Reads a key that holds one value or a list of them. */
static gboolean read_each(struct profile *profile, const struct yaml_node *document,
                          const char *key, item_reader *read, GError **error)
{
    const struct yaml_node *node = yaml_get(document, key);

    if (yaml_is_null(node))
        return TRUE;
    for (unsigned i = 0; i < (node->kind == YAML_LIST ? node->count : 1); i++) {
        const struct yaml_node *item = node->kind == YAML_LIST ? node->items[i] : node;

        if (!yaml_expect(item, YAML_SCALAR, key, error))
            return FALSE;
        if (read && !read(profile, item->text, error))
            return yaml_locate(error, item, 0);
    }
    return TRUE;
}

static gboolean read_source(struct profile *profile, const char *text, GError **error)
{
    g_strlcat(profile->source, text, sizeof profile->source);
    if (g_strlcat(profile->source, "\n", sizeof profile->source) >= sizeof profile->source)
        return fields_fail(error, "the sources are longer than the limit of %d bytes",
                           PROFILE_MAX_SOURCE - 1);
    return TRUE;
}

static gboolean read_mig(struct profile *profile, const char *text, GError **error)
{
    return profile_set(profile, "mig", text, PROFILE_MEASURED, error) && mig_check(profile, error);
}

static gboolean read_partition(struct profile *profile, const struct yaml_node *document,
                               const char *key, GError **error)
{
    const struct yaml_node *node = yaml_get(document, key);

    return yaml_is_null(node) || (read_value(profile, key, node, error) &&
                                  (partition_check(profile, error) || yaml_locate(error, node, 0)));
}

static gboolean read_address(struct profile *profile, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);

    if (!g_regex_match_simple("^0?[0-9a-f]{1,7}:[0-9a-f]{2}:[0-9a-f]{2}(\\.0)?\\z", text,
                              G_REGEX_CASELESS, 0))
        return fields_fail(error, "a PCI address is written as 0000:3b:00.0, not '%.200s'", text);
    if (profile->address_count == G_N_ELEMENTS(profile->next_addresses))
        return fields_fail(error, "a machine has at most %d GPUs", WORLD_MAX_DEVICES);
    profile->next_addresses[profile->address_count++] = g_ascii_strtoll(parts[0], NULL, 16) << 16 |
                                                        g_ascii_strtoll(parts[1], NULL, 16) << 8 |
                                                        g_ascii_strtoll(parts[2], NULL, 16);
    return TRUE;
}

static gboolean read_derived(struct profile *profile, const char *text, GError **error)
{
    static const char *const others[] = {"memory", "cc", "gfx", "driver", NULL};
    struct api_property property = {.slot = PROP_totalGlobalMem, .count = 1};

    if (strcmp(text, "driver") == 0) {
        profile->driver_derived = TRUE;
        return TRUE;
    }
    if (strcmp(text, "cc") == 0 || strcmp(text, "gfx") == 0)
        property = (struct api_property){.slot = PROP_major, .count = 2};
    else if (strcmp(text, "memory") != 0 && !profile_find_property(text, others, &property, error))
        return FALSE;
    for (unsigned slot = property.slot; slot < property.slot + property.count; slot++)
        profile->origin[slot] = MIN(profile->origin[slot], PROFILE_DERIVED);
    return TRUE;
}

static gboolean read_property(struct profile *profile, const struct yaml_node *key,
                              const struct yaml_node *value, GError **error)
{
    struct api_property property;

    if (!profile_find_property(key->text, NULL, &property, error))
        return yaml_locate(error, key, 0);
    if (property.count == 1)
        return read_value(profile, key->text, value, error);
    if (value->kind != YAML_LIST || value->count != property.count)
        return yaml_fail(error, value, "%s must be a list of %u numbers", key->text,
                         property.count);
    for (unsigned i = 0; i < property.count; i++) {
        g_autofree char *element = g_strdup_printf("%s[%u]", key->text, i);

        if (!read_value(profile, element, value->items[i], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_version(const struct yaml_node *document, GError **error)
{
    const struct yaml_node *node = yaml_get(document, "version");
    __int128 version;

    if (!node || (yaml_integer(node, &version) && version == PROFILE_VERSION))
        return TRUE;
    g_autofree char *found = yaml_describe(node);
    return yaml_fail(error, node, "this gpufault reads profiles of version %d, not %s",
                     PROFILE_VERSION, found);
}

static gboolean read_vendor(struct profile *profile, const struct yaml_node *document,
                            GError **error)
{
    static const char *const vendors[] = {"nvidia", "amd", NULL};
    const struct yaml_node *node = yaml_get(document, "vendor");

    if (!yaml_get(document, "cc") && !yaml_get(document, "gfx"))
        return yaml_fail(error, document, "a profile needs 'cc' (NVIDIA) or 'gfx' (AMD)");
    profile->device.vendor = yaml_get(document, "cc") ? WORLD_NVIDIA : WORLD_AMD;
    if (!node)
        return TRUE;
    if (!yaml_expect(node, YAML_SCALAR, "vendor", error))
        return FALSE;
    for (unsigned vendor = 0; vendors[vendor]; vendor++) {
        if (g_ascii_strcasecmp(node->text, vendors[vendor]) == 0) {
            profile->device.vendor = vendor;
            return TRUE;
        }
    }
    suggest_unknown(error, "vendor", node->text, vendors);
    return yaml_locate(error, node, 0);
}

static gboolean read_document(struct profile *profile, const struct yaml_node *document,
                              GError **error)
{
    static const char *const scalars[] = {"name",   "cc",    "gfx", "memory",
                                          "driver", "count", "soc", "jetson"};
    const struct yaml_node *properties = yaml_get(document, "properties");

    if (!yaml_expect(document, YAML_MAP, "a profile", error) || !read_version(document, error) ||
        !yaml_check_keys(document, keys, error) || !read_vendor(profile, document, error))
        return FALSE;
    if (!yaml_get(document, "name"))
        return yaml_fail(error, document, "a profile needs a 'name'");
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++) {
        const struct yaml_node *node = yaml_get(document, scalars[i]);

        if (node && !read_value(profile, scalars[i], node, error))
            return FALSE;
    }
    if (!yaml_is_null(properties) && !yaml_expect(properties, YAML_MAP, "properties", error))
        return FALSE;
    for (unsigned i = 0; properties && i < properties->count; i++)
        if (!read_property(profile, properties->keys[i], properties->items[i], error))
            return FALSE;
    return read_each(profile, document, "aliases", NULL, error) &&
           read_each(profile, document, "source", read_source, error) &&
           read_each(profile, document, "next_addresses", read_address, error) &&
           read_each(profile, document, "derived", read_derived, error) &&
           read_each(profile, document, "mig", read_mig, error) &&
           read_partition(profile, document, "partition", error) &&
           read_partition(profile, document, "memory_partition", error);
}

gboolean profile_read(const struct yaml_file *file, const char *name, GArray *profiles,
                      GError **error)
{
    if (!file->count)
        return fields_fail(error, "%s: the file holds no profile", name);
    if (file->count > WORLD_MAX_DEVICES)
        return yaml_fail(error, file->documents[WORLD_MAX_DEVICES], "a machine has at most %d GPUs",
                         WORLD_MAX_DEVICES);
    for (unsigned i = 0; i < file->count; i++) {
        struct profile profile = {.count = 1, .device.parent = -1};

        if (!read_document(&profile, file->documents[i], error))
            return FALSE;
        g_array_append_val(profiles, profile);
    }
    return TRUE;
}
