/* What import and capture share: from a list of GPUs to the profiles of a machine. */
#include <stdlib.h>
#include <string.h>

#include "harness/import/import.h"
#include "harness/machine/driver.h"

static gint64 address(const struct profile *profile)
{
    const int64_t *property = profile->device.property;

    if (profile->origin[PROP_pciBusID] < PROFILE_MEASURED)
        return G_MAXINT64;
    return property[PROP_pciDomainID] << 16 | property[PROP_pciBusID] << 8 |
           property[PROP_pciDeviceID];
}

static int compare_addresses(const void *one, const void *other)
{
    return (address(one) > address(other)) - (address(one) < address(other));
}

/* Equal boards differ a little in memory when one drives a display. */
static gboolean is_same_kind(const struct profile *one, const struct profile *other)
{
    static const unsigned slots[] = {PROP_major, PROP_minor, PROP_multiProcessorCount,
                                     PROP_totalGlobalMem};

    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        int64_t a = one->device.property[slots[i]], b = other->device.property[slots[i]];

        if (MIN(one->origin[slots[i]], other->origin[slots[i]]) >= PROFILE_MEASURED &&
            llabs(a - b) > (slots[i] == PROP_totalGlobalMem ? a / 20 : 0))
            return FALSE;
    }
    return strcmp(one->device.name, other->device.name) == 0;
}

void import_group(GArray *profiles)
{
    struct profile *all = (struct profile *)profiles->data;
    unsigned kinds = 0;

    g_array_sort(profiles, compare_addresses);
    for (unsigned i = 0; i < profiles->len; i++) {
        if (kinds && is_same_kind(&all[kinds - 1], &all[i]))
            all[kinds - 1].count += all[i].count;
        else if (kinds++ != i)
            all[kinds - 1] = all[i];
    }
    g_array_set_size(profiles, kinds);
    for (unsigned i = 0; i < kinds; i++)
        profile_complete(&all[i]);
}

void import_set_driver(struct profile *profile, const char *release, const char *number)
{
    struct driver by_release, by_number;
    gboolean has_release = driver_parse(release, &by_release, NULL);

    /* The number says more, unless it is the usual one or, as on Jetson, from another series. */
    if (driver_parse(number, &by_number, NULL) &&
        (!has_release || (by_number.release == by_release.release &&
                          strcmp(by_number.number, by_release.number) != 0)))
        g_strlcpy(profile->driver, number, sizeof profile->driver);
    else if (has_release)
        g_strlcpy(profile->driver, release, sizeof profile->driver);
}
