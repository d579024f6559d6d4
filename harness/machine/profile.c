/* Sets a profile's fields from text, for files and overrides alike. */
#include "harness/machine/profile.h"

#include <string.h>

#include "harness/machine/driver.h"
#include "harness/machine/fields.h"
#include "harness/machine/partition.h"

#define MOST_BYTES ((gint64)1 << 50)

const struct profile_flag profile_flags[] = {
    {"soc", WORLD_NO_NVML_MEMORY, "a system on a chip: NVML's gaps, and the machine's memory"},
    {"jetson", WORLD_TEGRA, "a Jetson's files and tools, and its NVML's gaps"},
    {0},
};

void profile_put(struct profile *profile, unsigned slot, gint64 value, enum profile_origin origin)
{
    profile->device.property[slot] = value;
    profile->origin[slot] = origin;
}

/* An override leaves these figures stale, so they are derived again unless overridden too. */
static void forget_dependents(struct profile *profile, unsigned slot)
{
    static const unsigned dependents[][2] = {
        {PROP_totalGlobalMem, PROP_nvmlTotalMem},
        {PROP_clockRate, PROP_maxClockRate},
        {PROP_multiProcessorCount, PROP_physicalMultiProcessorCount},
        {PROP_major, PROP_warpSize},
        {PROP_major, PROP_regsPerBlock},
        {PROP_major, PROP_regsPerMultiprocessor},
        {PROP_major, PROP_maxThreadsPerMultiProcessor},
        {PROP_major, PROP_maxBlocksPerMultiProcessor},
        {PROP_major, PROP_sharedMemPerBlock},
        {PROP_major, PROP_sharedMemPerBlockOptin},
        {PROP_major, PROP_sharedMemPerMultiprocessor},
        {PROP_major, PROP_maxSharedMemoryPerMultiProcessor},
        {PROP_major, PROP_reservedSharedMemPerBlock},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(dependents); i++)
        if (dependents[i][0] == (slot == PROP_minor ? PROP_major : slot) &&
            profile->origin[dependents[i][1]] != PROFILE_OVERRIDDEN)
            profile_put(profile, dependents[i][1], 0, PROFILE_UNSET);
}

void profile_override(struct profile *profile, unsigned slot, gint64 value)
{
    if (profile->device.property[slot] != value)
        forget_dependents(profile, slot);
    profile_put(profile, slot, value, PROFILE_OVERRIDDEN);
}

/* Among a dump's figures, which are PROFILE_READ, the first of each wins. */
static void change(struct profile *profile, unsigned slot, gint64 value, enum profile_origin origin)
{
    if (origin == PROFILE_OVERRIDDEN)
        profile_override(profile, slot, value);
    else if (origin != PROFILE_READ || !profile->origin[slot])
        profile_put(profile, slot, value, origin);
}

gboolean profile_find_property(const char *name, const char *const *others,
                               struct api_property *property, GError **error)
{
    for (unsigned i = 0; api_property_at(i, property); i++)
        if (strcmp(property->name, name) == 0)
            return TRUE;

    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (; others && *others; others++)
        g_ptr_array_add(known, (char *)*others);
    for (unsigned i = 0; api_property_at(i, property); i++)
        g_ptr_array_add(known, (char *)property->name);
    g_ptr_array_add(known, NULL);
    return suggest_unknown(error, "property", name, (const char *const *)known->pdata);
}

static gboolean set_slot(struct profile *profile, const char *what, unsigned slot, const char *text,
                         enum profile_origin origin, GError **error)
{
    gboolean bytes = slot == PROP_totalGlobalMem || slot == PROP_nvmlTotalMem ||
                     slot == PROP_memPitch || slot == PROP_totalConstMem;
    gboolean id = slot == PROP_gpuPciDeviceID || slot == PROP_gpuPciSubsystemID;
    gboolean address = slot == PROP_pciBusID || slot == PROP_pciDeviceID;
    gint64 least = bytes || id || address || slot == PROP_pciDomainID ? 0 : G_MININT32;
    gint64 most = bytes ? MOST_BYTES : id ? G_MAXUINT32 : address ? G_MAXUINT8 : G_MAXINT32;
    gint64 value;

    if (!fields_quantity(what, text, least, most, &value, error))
        return FALSE;
    change(profile, slot, value, origin);
    return TRUE;
}

static gboolean set_property(struct profile *profile, const char *key, const char *text,
                             enum profile_origin origin, GError **error)
{
    static const char *const others[] = {"count", "cc",     "gfx",       "memory",           "name",
                                         "mig",   "jetson", "partition", "memory_partition", "soc",
                                         NULL};
    g_autofree char *name = g_strndup(key, strcspn(key, "["));
    const char *index = key + strlen(name);
    struct api_property property;

    if (!profile_find_property(name, others, &property, error))
        return FALSE;
    if (property.count == 1 && !*index)
        return set_slot(profile, key, property.slot, text, origin, error);
    if (property.count == 1)
        return fields_fail(error, "%s is not an array", name);
    for (unsigned i = 0; i < property.count; i++) {
        char wanted[16];

        g_snprintf(wanted, sizeof wanted, "[%u]", i);
        if (strcmp(index, wanted) == 0)
            return set_slot(profile, key, property.slot + i, text, origin, error);
    }
    return fields_fail(error, "%s is an array: set %s[0] to %s[%u]", name, name, name,
                       property.count - 1);
}

gboolean profile_gfx_version(const char *gfx, int version[3])
{
    size_t length = strcspn(gfx, ":");

    if (!g_str_has_prefix(gfx, "gfx") || length < 6 || length > 7 ||
        strspn(gfx + 3, "0123456789") < length - 5 ||
        strspn(gfx + 3, "0123456789abcdef") < length - 3)
        return FALSE;
    version[0] = length == 6 ? gfx[3] - '0' : (gfx[3] - '0') * 10 + gfx[4] - '0';
    version[1] = g_ascii_xdigit_value(gfx[length - 2]);
    version[2] = g_ascii_xdigit_value(gfx[length - 1]);
    return TRUE;
}

static gboolean set_architecture(struct profile *profile, const char *key, const char *text,
                                 enum profile_origin origin, GError **error)
{
    gboolean amd = profile->device.vendor == WORLD_AMD;
    int version[3];

    if (amd != (strcmp(key, "gfx") == 0))
        return fields_fail(error, "an %s GPU takes '%s', not '%s'", amd ? "AMD" : "NVIDIA",
                           amd ? "gfx" : "cc", key);
    if (amd) {
        g_autofree char *lower = g_ascii_strdown(text, -1);
        g_autofree char *gfx = g_strconcat(g_ascii_isdigit(*text) ? "gfx" : "", lower, NULL);

        if (!profile_gfx_version(gfx, version) || strlen(gfx) >= sizeof profile->device.gfx)
            return fields_fail(error, "gfx must be a target such as gfx942, not '%.200s'", text);
        strncpy(profile->device.gfx, gfx, sizeof profile->device.gfx - 1);
    } else if (fields_version(text, version) != 2) {
        return fields_fail(error, "cc must be a compute capability such as 9.0, not '%.200s'",
                           text);
    }
    change(profile, PROP_major, version[0], origin);
    change(profile, PROP_minor, version[1], origin);
    return TRUE;
}

/* "1g.10gb" adds an instance, and "7x1g.10gb" seven. mig_split() checks that they exist and fit. */
static gboolean add_mig(struct profile *profile, const char *text, GError **error)
{
    unsigned count = 1;

    if (text[0] >= '1' && text[0] <= '9' && text[1] == 'x') {
        count = text[0] - '0';
        text += 2;
    }
    if (profile->mig_count + count > PROFILE_MAX_MIG)
        return fields_fail(error, "a GPU has at most %d MIG instances", PROFILE_MAX_MIG);
    while (count--)
        g_strlcpy(profile->mig[profile->mig_count++], text, sizeof profile->mig[0]);
    return TRUE;
}

static gboolean set_flag(struct profile *profile, const struct profile_flag *flag, const char *text,
                         GError **error)
{
    gint64 is_on;

    if (profile->device.vendor != WORLD_NVIDIA)
        return fields_fail(error, "only an NVIDIA GPU takes '%s'", flag->key);
    if (!fields_quantity(flag->key, text, 0, 1, &is_on, NULL))
        return fields_fail(error, "%s must be true or false, not '%.200s'", flag->key, text);
    profile->given_flags |= flag->flag;
    profile->device.flags = (profile->device.flags & ~flag->flag) | (is_on ? flag->flag : 0);
    return TRUE;
}

gboolean profile_set(struct profile *profile, const char *key, const char *text,
                     enum profile_origin origin, GError **error)
{
    for (const struct profile_flag *flag = profile_flags; flag->key; flag++)
        if (strcmp(key, flag->key) == 0)
            return set_flag(profile, flag, text, error);
    if (strcmp(key, "cc") == 0 || strcmp(key, "gfx") == 0)
        return set_architecture(profile, key, text, origin, error);
    if (strcmp(key, "memory") == 0)
        return set_slot(profile, key, PROP_totalGlobalMem, text, origin, error);
    if (strcmp(key, "mig") == 0)
        return add_mig(profile, text, error);
    if (strcmp(key, "partition") == 0 || strcmp(key, "memory_partition") == 0)
        return partition_set(profile, key, text, error);
    if (strcmp(key, "name") == 0) {
        if (strlen(text) >= sizeof profile->device.name)
            return fields_fail(error, "a name has at most %d bytes", WORLD_TEXT - 1);
        strncpy(profile->device.name, text, sizeof profile->device.name - 1);
        return TRUE;
    }
    if (strcmp(key, "driver") == 0) {
        struct driver driver;

        g_strlcpy(profile->driver, text, sizeof profile->driver);
        profile->driver_derived = FALSE;
        return driver_parse(text, &driver, error);
    }
    if (strcmp(key, "count") == 0) {
        gint64 count;

        if (!fields_integer(key, text, 0, WORLD_MAX_DEVICES, &count, error))
            return FALSE;
        profile->count = count;
        return TRUE;
    }
    return set_property(profile, key, text, origin, error);
}
