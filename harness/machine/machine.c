/* Assembles a machine from profiles: its driver and runtimes, and each GPU's address and UUID. */
#include "harness/machine/machine.h"

#include <string.h>

#include "harness/machine/driver.h"
#include "harness/machine/fields.h"
#include "harness/machine/mig.h"
#include "harness/machine/partition.h"
#include "harness/machine/platform.h"
#include "harness/machine/products.h"
#include "shims/world/amdgpu.h"

/* Stable, since it hashes only the name and the position. */
static void set_uuid(struct world_device *device, unsigned index)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32], position = index;
    gsize size = sizeof digest;

    if (amdgpu_is_apu(device)) { /* it has none, which ROCm writes as GPU-XX */
        strncpy((char *)device->uuid, "XX", sizeof device->uuid);
        return;
    }
    g_checksum_update(checksum, &position, 1);
    g_checksum_update(checksum, (const guchar *)device->name, -1);
    if (device->vendor == WORLD_AMD) { /* HIP's is the text of a 64-bit number */
        memcpy(device->uuid, g_checksum_get_string(checksum), sizeof device->uuid);
        return;
    }
    g_checksum_get_digest(checksum, digest, &size);
    memcpy(device->uuid, digest, sizeof device->uuid);
}

static void set_address(struct world_device *gpu, gint64 address)
{
    gpu->property[PROP_pciDomainID] = address >> 16;
    gpu->property[PROP_pciBusID] = address >> 8 & 0xff;
    gpu->property[PROP_pciDeviceID] = address & 0xff;
}

/* A GPU keeps its profile's address if that lies after the previous GPU's. */
static gboolean place_after(struct world_device *gpu, const struct world_device *previous,
                            gboolean overridden, GError **error)
{
    gint64 next_bus = (profile_address(previous) >> 8) + PROFILE_BUS_STEP;

    if (profile_address(gpu) > profile_address(previous))
        return TRUE;
    if (overridden)
        return fields_fail(error, "GPUs are listed in PCI order, so pciBusID must be above %d",
                           (int)previous->property[PROP_pciBusID]);
    set_address(gpu, next_bus << 8 | gpu->property[PROP_pciDeviceID]);
    return TRUE;
}

static void add_instances(struct world_machine *machine, unsigned parent,
                          const struct profile *profile)
{
    for (unsigned i = 0; i < profile->mig_count; i++) {
        struct world_device *instance = &machine->devices[machine->device_count];

        *instance = machine->devices[parent];
        instance->parent = (int32_t)parent;
        instance->gpu_instance = (int32_t)i + 1;
        mig_shrink(instance, profile->mig[i]);
        set_uuid(instance, machine->device_count++);
    }
    if (profile->mig_count)
        machine->devices[parent].flags |= WORLD_MIG_ENABLED;
}

static gboolean add_gpus(struct world_machine *machine, const GArray *profiles, GError **error)
{
    const struct profile *first = (const struct profile *)profiles->data;
    unsigned index = 0;

    for (unsigned i = 0; i < profiles->len; i++)
        machine->gpu_count += first[i].count * partition_count(&first[i]);
    machine->device_count = machine->gpu_count;
    for (const struct profile *profile = first; profile < first + profiles->len; profile++) {
        for (unsigned copy = 0; copy < profile->count;
             copy++, index += world_partitions(&machine->devices[index])) {
            struct world_device *gpu = &machine->devices[index];
            gboolean overridden = !copy && profile->origin[PROP_pciBusID] == PROFILE_OVERRIDDEN;

            *gpu = profile->device;
            platform_limit_gpu(machine, profile, gpu);
            if (copy && copy <= profile->address_count)
                set_address(gpu, profile->next_addresses[copy - 1]);
            if (index && !place_after(gpu, gpu - 1, overridden, error))
                return FALSE;
            /* CUDA 13 renumbered Thor. */
            if ((gpu->flags & WORLD_TEGRA) && gpu->property[PROP_major] == 11 &&
                machine->driver < 13000 && profile->origin[PROP_major] != PROFILE_OVERRIDDEN) {
                gpu->property[PROP_major] = 10;
                gpu->property[PROP_minor] = 1;
            }
            set_uuid(gpu, index);
            add_instances(machine, index, profile);
            partition_split(gpu, profile);
        }
    }
    return TRUE;
}

/* The driver given, or the newest that a profile asks for. A machine of AMD GPUs has none. */
static gboolean set_driver(struct world_machine *machine, const char *text, const GArray *profiles,
                           GError **error)
{
    struct driver driver = {0}, wanted;
    gboolean installed = !profiles->len;

    if (text && !driver_parse(text, &driver, error))
        return FALSE;
    for (unsigned i = 0; i < profiles->len; i++) {
        const struct profile *profile = &g_array_index(profiles, struct profile, i);

        if (profile->device.vendor != WORLD_NVIDIA)
            continue;
        installed = TRUE;
        if (!text && driver_parse(profile->driver, &wanted, NULL) &&
            wanted.release > driver.release)
            driver = wanted;
    }
    if (installed) {
        machine->driver = driver.release;
        g_strlcpy(machine->driver_number, driver.number, sizeof machine->driver_number);
    }
    return TRUE;
}

static gboolean set_cudart(struct world_machine *machine, const char *text, GError **error)
{
    int parts[3];

    if (!fields_version(text, parts) || parts[0] < 12 || parts[0] > 13 || parts[1] > 9)
        return fields_fail(error,
                           "the CUDA runtime must be a version from 12.0 to 13.9, not "
                           "'%.200s'",
                           text);
    machine->cudart = parts[0] * 1000 + parts[1] * 10;
    return TRUE;
}

static gboolean set_hip(struct world_machine *machine, const char *text, GError **error)
{
    int parts[3];

    if (!fields_version(text, parts) || parts[0] < 5 || parts[0] > 7 || parts[1] > 99)
        return fields_fail(error, "HIP must be a version from 5.0 to 7.99, not '%.200s'", text);
    machine->hip = parts[0] * 10000000 + parts[1] * 100000 + parts[2];
    return TRUE;
}

static gboolean set_current_device(struct world_machine *machine, const char *text, GError **error)
{
    unsigned ordinals = 0;
    gint64 ordinal;

    for (unsigned i = 0; i < machine->device_count; i++)
        ordinals += !(machine->devices[i].flags & WORLD_MIG_ENABLED);
    if (!fields_integer("the current device", text, 0,
                        (ordinals ? ordinals : WORLD_MAX_DEVICES) - 1, &ordinal, error))
        return FALSE;
    machine->current_device = (int32_t)ordinal;
    return TRUE;
}

static gboolean assemble(struct world_machine *machine, const struct machine_spec *spec,
                         struct machine_place *place, GError **error)
{
    gboolean bare = !spec->gpu || g_ascii_strcasecmp(spec->gpu, "none") == 0;

    *place = (struct machine_place){.key = "gpu"};
    g_autoptr(GArray) profiles =
        bare ? g_array_new(FALSE, FALSE, sizeof(struct profile))
             : profiles_resolve(spec->gpu, spec->folder, &place->offset, error);
    if (!profiles)
        return FALSE;
    /* Imported profiles give 0 for an id that their dump lacked. */
    for (unsigned i = 0; i < profiles->len; i++)
        products_lend_id(&g_array_index(profiles, struct profile, i));

    *place = (struct machine_place){.key = "driver"};
    if (!set_driver(machine, spec->driver, profiles, error))
        return FALSE;
    place->key = "platform";
    if (!platform_set(machine, spec->platform, error))
        return FALSE;
    place->key = "arch";
    if (!platform_set_arch(machine, spec->arch, error))
        return FALSE;
    place->key = "gpu";
    if (!bare && !add_gpus(machine, profiles, error))
        return FALSE;
    place->key = "cudart";
    if (spec->cudart && !set_cudart(machine, spec->cudart, error))
        return FALSE;
    place->key = "hip";
    if (spec->hip && !set_hip(machine, spec->hip, error))
        return FALSE;
    machine->any_image = spec->any_image;
    machine->compute = spec->compute;
    place->key = "current_device";
    return !spec->current_device || set_current_device(machine, spec->current_device, error);
}

struct world_machine *machine_resolve(const struct machine_spec *spec, struct machine_place *place,
                                      GError **error)
{
    struct world_machine *machine = g_new0(struct world_machine, 1);
    struct machine_place unwanted;

    if (!assemble(machine, spec, place ? place : &unwanted, error))
        g_clear_pointer(&machine, g_free);
    return machine;
}
