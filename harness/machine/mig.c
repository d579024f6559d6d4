/* After NVIDIA's MIG user guide: a GPU has seven slices of compute and eight of memory. */
#include "harness/machine/mig.h"

#include <string.h>

#include "harness/machine/fields.h"

enum { COMPUTE_SLICES = 7, MEMORY_SLICES = 8, NAME_SIZE = 32 };

static const struct shape {
    int compute, memory;
} shapes[] = {{1, 1}, {1, 2}, {2, 2}, {3, 4}, {4, 4}, {7, 8}};

static void shape_name(const struct world_device *gpu, const struct shape *shape,
                       char name[NAME_SIZE])
{
    gint64 gib = (gpu->property[PROP_nvmlTotalMem] + (1 << 30) - 1) >> 30;

    g_snprintf(name, NAME_SIZE, "%dg.%dgb", shape->compute,
               (int)((gib * shape->memory + MEMORY_SLICES / 2) / MEMORY_SLICES));
}

static const struct shape *find_shape(const struct world_device *gpu, const char *wanted,
                                      GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    char name[NAME_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        shape_name(gpu, &shapes[i], name);
        if (g_ascii_strcasecmp(name, wanted) == 0)
            return &shapes[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", name);
    }
    fields_fail(error, "%s has no MIG profile '%s'; it has %s", gpu->name, wanted, names->str);
    return NULL;
}

gboolean mig_check(const struct profile *profile, GError **error)
{
    struct profile complete = *profile;
    const struct world_device *gpu = &complete.device;
    gint64 major = gpu->property[PROP_major], minor = gpu->property[PROP_minor];
    struct shape used = {0, 0};

    profile_complete(&complete);
    if (gpu->vendor != WORLD_NVIDIA || gpu->property[PROP_integrated] ||
        !((major == 8 && minor == 0) || major == 9 || major == 10))
        return fields_fail(error, "%s has no MIG; try a100, h100 or b200", gpu->name);
    for (unsigned i = 0; i < profile->mig_count; i++) {
        const struct shape *shape = find_shape(gpu, profile->mig[i], error);

        if (!shape)
            return FALSE;
        used.compute += shape->compute;
        used.memory += shape->memory;
    }
    if (used.compute > COMPUTE_SLICES || used.memory > MEMORY_SLICES)
        return fields_fail(error, "these MIG instances do not fit on one %s", gpu->name);
    return TRUE;
}

void mig_shrink(struct world_device *device, const char *name)
{
    enum { A100_SLICE = 14, RESERVED_SHARE = 160 }; /* 512 MiB of an A100's 80 GiB */
    const struct shape *shape = find_shape(device, name, NULL);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    int64_t *property = device->property;
    int64_t memory = property[PROP_nvmlTotalMem] / MEMORY_SLICES * shape->memory -
                     property[PROP_nvmlTotalMem] / RESERVED_SHARE;

    g_strlcpy(device->mig_profile, lower, sizeof device->mig_profile);
    g_strlcat(device->name, " MIG ", sizeof device->name);
    g_strlcat(device->name, lower, sizeof device->name);
    if (property[PROP_major] == 8)
        property[PROP_multiProcessorCount] = (int64_t)A100_SLICE * shape->compute;
    else if (shape->compute < COMPUTE_SLICES)
        property[PROP_multiProcessorCount] =
            MAX(property[PROP_multiProcessorCount] / 16, 1) * 2 * shape->compute;
    property[PROP_totalGlobalMem] = property[PROP_nvmlTotalMem] = memory >> 20 << 20;
    property[PROP_l2CacheSize] = property[PROP_l2CacheSize] / MEMORY_SLICES * shape->memory;
    property[PROP_memoryBusWidth] = property[PROP_memoryBusWidth] / MEMORY_SLICES * shape->memory;
    property[PROP_persistingL2CacheMaxSize] = 0;
    property[PROP_asyncEngineCount] = MIN(property[PROP_asyncEngineCount], shape->compute);
    property[PROP_nvLinkCount] = 0;
}
