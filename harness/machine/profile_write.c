/* Writes profiles as YAML. */
#include <string.h>

#include "harness/machine/profile.h"

enum { LINE_WIDTH = 100 };

void profile_mark_layout(enum api_layout layout, gboolean slots[PROP_COUNT])
{
    struct world_device found = {0};
    char ones[API_LAYOUT_MAX_SIZE];

    memset(ones, 1, sizeof ones);
    api_layout_read(layout, ones, &found);
    memset(found.property + PROP_hipReserved, 0,
           (PROP_END_hipReserved + 1 - PROP_hipReserved) * sizeof found.property[0]);
    for (unsigned slot = 0; slot < PROP_COUNT; slot++)
        slots[slot] |= found.property[slot] != 0;
}

/* Marks what CUDA 13.0 or HIP 7.0 reports, which a profile shows even where it is zero. */
static void mark_reported(enum world_vendor vendor, gboolean slots[PROP_COUNT])
{
    gboolean amd = vendor == WORLD_AMD;
    enum api api = amd ? API_HIP : API_CUDA;
    struct api_attribute attribute;

    profile_mark_layout(amd ? API_LAYOUT_HIP6 : API_LAYOUT_CUDA13, slots);
    for (unsigned i = 0; api_attribute_at(api, i, &attribute); i++) {
        int slot = api_attribute_property(api, amd ? 7000 : 13000, attribute.number);

        if (slot >= 0)
            slots[slot] = TRUE;
    }
}

/* Single quotes leave \xNN, which stands for what YAML cannot hold, to the profile's reader. */
static void append_quoted(GString *out, const char *text, gboolean escape_backslash)
{
    g_string_append_c(out, '\'');
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        gboolean plain = g_unichar_validate(character) &&
                         (character == ' ' || g_unichar_isgraph(character)) &&
                         g_unichar_type(character) != G_UNICODE_LINE_SEPARATOR &&
                         g_unichar_type(character) != G_UNICODE_PARAGRAPH_SEPARATOR &&
                         !(escape_backslash && character == '\\');

        if (!plain) {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
            continue;
        }
        g_string_append_unichar(out, character);
        if (character == '\'')
            g_string_append_c(out, '\'');
        text = g_utf8_next_char(text);
    }
    g_string_append(out, "'\n");
}

static void append_head(GString *out, const struct profile *profile)
{
    const struct world_device *device = &profile->device;
    g_auto(GStrv) sources = g_strsplit(profile->source, "\n", -1);

    g_string_append_printf(out, "version: %d\nname: ", PROFILE_VERSION);
    append_quoted(out, device->name, TRUE);
    if (device->vendor == WORLD_AMD) {
        g_string_append(out, "vendor: amd\ngfx: ");
        append_quoted(out, device->gfx, TRUE);
    } else {
        g_string_append_printf(out, "vendor: nvidia\ncc: '%d.%d'\n",
                               (int)device->property[PROP_major],
                               (int)device->property[PROP_minor]);
    }
    g_string_append_printf(out, "memory: %" G_GINT64_FORMAT "\n",
                           device->property[PROP_totalGlobalMem]);
    if (profile->driver[0])
        g_string_append_printf(out, "driver: '%s'\n", profile->driver);
    if (profile->count != 1)
        g_string_append_printf(out, "count: %u\n", profile->count);
    for (unsigned i = 0; i < profile->address_count; i++) {
        gint64 address = profile->next_addresses[i];

        g_string_append_printf(out, "%s  - '%04x:%02x:%02x.0'\n", i ? "" : "next_addresses:\n",
                               (unsigned)(address >> 16), (guint8)(address >> 8), (guint8)address);
    }
    for (unsigned i = 0; i < profile->mig_count; i++)
        g_string_append_printf(out, "%s  - %s\n", i ? "" : "mig:\n", profile->mig[i]);
    if (profile->partition)
        g_string_append_printf(out, "partition: %s\n", profile->partition);
    if (profile->memory_partition)
        g_string_append_printf(out, "memory_partition: %s\n", profile->memory_partition);
    for (const struct profile_flag *flag = profile_flags; flag->key; flag++)
        if (profile->given_flags & flag->flag)
            g_string_append_printf(out, "%s: %s\n", flag->key,
                                   device->flags & flag->flag ? "true" : "false");
    for (unsigned i = 0; sources[i] && sources[i + 1]; i++) {
        g_string_append(out, i ? "  - " : "source:\n  - ");
        append_quoted(out, sources[i], FALSE);
    }
}

/* Whether the keys above `properties` say it already. */
static gboolean is_in_head(const struct profile *profile, unsigned slot)
{
    int version[3];

    if (slot != PROP_major && slot != PROP_minor)
        return slot == PROP_totalGlobalMem;
    return !profile_gfx_version(profile->device.gfx, version) ||
           version[slot - PROP_major] == profile->device.property[slot];
}

static void append_property(GString *out, const struct api_property *property, const int64_t *value)
{
    gboolean id = property->slot == PROP_gpuPciDeviceID || property->slot == PROP_gpuPciSubsystemID;

    g_string_append_printf(out, "  %s: %s", property->name, property->count > 1 ? "[" : "");
    for (unsigned i = 0; i < property->count; i++)
        g_string_append_printf(out, id ? "%s0x%08" G_GINT64_MODIFIER "x" : "%s%" G_GINT64_FORMAT,
                               i ? ", " : "", value[i]);
    g_string_append(out, property->count > 1 ? "]\n" : "\n");
}

static void append_derived(GString *out, const GPtrArray *names)
{
    size_t column = LINE_WIDTH;

    if (!names->len)
        return;
    g_string_append(out, "# No source gives these: they follow from the architecture or the "
                         "product.\nderived: [");
    for (unsigned i = 0; i < names->len; i++) {
        size_t width = strlen(names->pdata[i]) + 2;

        if (column + width > LINE_WIDTH) {
            g_string_append(out, "\n ");
            column = 1;
        }
        g_string_append_printf(out, " %s%c", (char *)names->pdata[i],
                               i + 1 < names->len ? ',' : ']');
        column += width;
    }
    g_string_append_c(out, '\n');
}

static void append_properties(GString *out, const struct profile *profile)
{
    g_autoptr(GPtrArray) derived = g_ptr_array_new();
    gboolean reported[PROP_COUNT] = {FALSE};
    struct api_property property;

    mark_reported(profile->device.vendor, reported);
    if (profile->origin[PROP_major] < PROFILE_MEASURED)
        g_ptr_array_add(derived, profile->device.vendor == WORLD_AMD ? "gfx" : "cc");
    if (profile->origin[PROP_totalGlobalMem] < PROFILE_MEASURED)
        g_ptr_array_add(derived, "memory");
    if (profile->driver_derived)
        g_ptr_array_add(derived, "driver");
    g_string_append(out, "properties:\n");
    for (int measured = 1; measured >= 0; measured--) {
        for (unsigned i = 0; api_property_at(i, &property); i++) {
            const int64_t *value = profile->device.property + property.slot;
            enum profile_origin origin = profile->origin[property.slot];

            if ((origin >= PROFILE_MEASURED) != measured || is_in_head(profile, property.slot) ||
                !(reported[property.slot] || *value || origin == PROFILE_OVERRIDDEN))
                continue;
            append_property(out, &property, value);
            if (!measured)
                g_ptr_array_add(derived, (char *)property.name);
        }
    }
    append_derived(out, derived);
}

char *profile_format(const GArray *profiles)
{
    GString *out = g_string_new(NULL);

    for (unsigned i = 0; i < profiles->len; i++) {
        const struct profile *profile = &g_array_index(profiles, struct profile, i);

        g_string_append(out, i ? "---\n" : "");
        append_head(out, profile);
        append_properties(out, profile);
    }
    return g_string_free(out, FALSE);
}
