/* The vendors' visibility variables, with their quirks. docs/fidelity.md gives the sources. */
#include "shims/model/visible.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shims/world/format.h"
#include "shims/world/nodes.h"

enum { ENTRY = 96, MANY_MIG_DRIVER = 12080 };

static void list_gpus(const struct world_machine *machine, enum world_vendor vendor,
                      struct visible *out)
{
    out->count = 0;
    for (unsigned i = 0; i < machine->gpu_count; i++)
        if (machine->devices[i].vendor == vendor && nodes_reach_gpu(core_world(), i))
            out->devices[out->count++] = i;
}

static bool holds(const struct visible *list, int device)
{
    for (int i = 0; i < list->count; i++)
        if (list->devices[i] == device)
            return true;
    return false;
}

/* Takes the next entry off a comma-separated list. False at its end. */
static bool next_entry(const char **list, char entry[ENTRY], bool trim)
{
    const char *start = *list;

    if (!start)
        return false;
    const char *end = strchrnul(start, ',');
    *list = *end ? end + 1 : NULL;
    while (trim && start < end && isspace((unsigned char)*start))
        start++;
    while (trim && start < end && isspace((unsigned char)end[-1]))
        end--;
    snprintf(entry, ENTRY, "%.*s", (int)(end - start), start);
    return true;
}

static int by_index(const struct visible *among, long index)
{
    return index >= 0 && index < among->count ? among->devices[index] : -1;
}

/* The device whose UUID starts with `prefix`; with `unique`, only if there is no other. */
static int by_uuid(const struct world_machine *machine, const struct visible *among,
                   const char *prefix, bool unique)
{
    int found = -1;

    for (int i = 0; i < among->count; i++) {
        char uuid[48];

        world_format_uuid(&machine->devices[among->devices[i]], uuid);
        if (strncasecmp(uuid, prefix, strlen(prefix)) != 0)
            continue;
        if (found >= 0)
            return unique ? -1 : found;
        found = among->devices[i];
    }
    return found;
}

/* NVIDIA does not say how it guesses. This is peak FP32 throughput, as in its own samples. */
static double speed(const struct world_device *device)
{
    const int64_t *property = device->property;
    int cc = world_capability(device);
    int lanes = cc == 60 || (cc >= 70 && cc <= 80) ? 64 : 128;

    return (double)lanes * property[PROP_multiProcessorCount] * property[PROP_clockRate];
}

static void sort_fastest_first(const struct world_machine *machine, struct visible *list)
{
    for (int i = 1; i < list->count; i++) {
        int device = list->devices[i], at = i;

        for (; at > 0 &&
               speed(&machine->devices[list->devices[at - 1]]) < speed(&machine->devices[device]);
             at--)
            list->devices[at] = list->devices[at - 1];
        list->devices[at] = device;
    }
}

/* MIG-UUID, or the older MIG-GPU-UUID/GPU_INSTANCE/COMPUTE_INSTANCE. */
static int by_mig_name(const struct world_machine *machine, const struct visible *gpus, char *entry)
{
    struct visible instances = {0};
    char *ids = strchr(entry, '/');

    for (unsigned i = machine->gpu_count; i < machine->device_count; i++)
        instances.devices[instances.count++] = i;
    if (!ids)
        return by_uuid(machine, &instances, entry, true);
    *ids++ = '\0';
    int gpu = by_uuid(machine, gpus, entry + strlen("MIG-"), true);
    long id = strtol(ids, &ids, 10);
    for (int i = 0; i < instances.count && strcmp(ids, "/0") == 0; i++) {
        const struct world_device *instance = &machine->devices[instances.devices[i]];

        if (instance->parent == gpu && instance->gpu_instance == id)
            return instances.devices[i];
    }
    return -1;
}

static bool choose_cuda(const struct world_machine *machine, const struct visible *gpus,
                        const char *list, struct visible *out)
{
    char entry[ENTRY];
    bool by_number = false;

    while (next_entry(&list, entry, true)) {
        char *end;
        long index = strtol(entry, &end, 10); /* "1gpu2" is 1 */
        int device = -1;

        if (out->count && by_number != (end != entry))
            break;
        by_number = end != entry;
        if (by_number)
            device = by_index(gpus, index);
        else if (strncmp(entry, "GPU-", 4) == 0)
            device = by_uuid(machine, gpus, entry, true);
        else if (strncmp(entry, "MIG-", 4) == 0)
            device = by_mig_name(machine, gpus, entry);
        if (device < 0)
            break;
        if (holds(out, device))
            return false;
        out->devices[out->count++] = device;
    }
    return true;
}

/* Replaces each GPU in MIG mode by its instances. Before R570, the first instance hides all else.
 */
static void expand_mig(const struct world_machine *machine, const struct visible *chosen,
                       struct visible *out)
{
    for (int i = 0; i < chosen->count; i++) {
        int index = chosen->devices[i];

        for (unsigned d = 0; d < machine->device_count; d++) {
            const struct world_device *device = &machine->devices[d];

            if (((int)d != index && device->parent != index) || device->flags & WORLD_MIG_ENABLED ||
                holds(out, d))
                continue;
            if (device->parent >= 0 && machine->driver < MANY_MIG_DRIVER) {
                *out = (struct visible){1, {d}};
                return;
            }
            out->devices[out->count++] = d;
        }
    }
}

bool visible_cuda(const struct world_machine *machine, struct visible *out)
{
    const char *order = getenv("CUDA_DEVICE_ORDER"), *list = getenv("CUDA_VISIBLE_DEVICES");
    struct visible gpus, chosen = {0};

    out->count = 0;
    list_gpus(machine, WORLD_NVIDIA, &gpus);
    if (!order || strcmp(order, "PCI_BUS_ID") != 0)
        sort_fastest_first(machine, &gpus);
    if (list && !choose_cuda(machine, &gpus, list, &chosen))
        return false;
    expand_mig(machine, list ? &chosen : &gpus, out);
    return true;
}

void visible_rocr(const struct world_machine *machine, struct visible *out)
{
    const char *list = getenv("ROCR_VISIBLE_DEVICES");
    struct visible gpus;
    char entry[ENTRY];

    list_gpus(machine, WORLD_AMD, &gpus);
    *out = gpus;
    if (!list)
        return;
    out->count = 0;
    while (next_entry(&list, entry, true)) {
        char *end;
        long index = strtol(entry, &end, 10);
        int device = -1;

        if (strncasecmp(entry, "GPU-", 4) == 0 && entry[4])
            device = by_uuid(machine, &gpus, entry, true);
        else if (end != entry && !*end)
            device = by_index(&gpus, index);
        if (device < 0 || holds(out, device))
            break;
        out->devices[out->count++] = device;
    }
}

void visible_hip(const struct world_machine *machine, struct visible *out)
{
    const char *list = getenv("HIP_VISIBLE_DEVICES");
    struct visible gpus;
    char entry[ENTRY], canonical[ENTRY];

    visible_rocr(machine, &gpus);
    *out = gpus;
    if (!list && !(list = getenv("CUDA_VISIBLE_DEVICES")))
        return;
    out->count = 0;
    while (next_entry(&list, entry, false)) {
        long index = strtol(entry, NULL, 10);
        int device = -1;

        snprintf(canonical, sizeof canonical, "%ld", index);
        if (strncmp(entry, "GPU-", 4) == 0)
            device = by_uuid(machine, &gpus, entry, false);
        else if (strcmp(entry, canonical) == 0)
            device = by_index(&gpus, index);
        if (device < 0)
            break;
        if (!holds(out, device))
            out->devices[out->count++] = device;
    }
}

static bool parse_gfx_version(const char *text, unsigned long parts[3])
{
    static const unsigned long limits[] = {63, 255, 255};

    for (int i = 0; i < 3; i++) {
        char *end;

        parts[i] = strtoul(text, &end, 10);
        if (end == text || parts[i] > limits[i] || *end != (i < 2 ? '.' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

bool visible_override_gfx(const struct world_machine *machine, int index, struct world_device *out)
{
    const struct world_device *device = &machine->devices[index];
    unsigned long parts[3];
    char variable[48];
    int node = 1; /* node 0 is the CPU */

    for (int i = 0; i < index; i++)
        node += machine->devices[i].vendor == WORLD_AMD;
    snprintf(variable, sizeof variable, "HSA_OVERRIDE_GFX_VERSION_%d", node);
    const char *text = getenv(variable);
    *out = *device;
    if (!text && !(text = getenv("HSA_OVERRIDE_GFX_VERSION")))
        return true;
    if (!parse_gfx_version(text, parts))
        return false;
    /* Only gfx9 has the sramecc and xnack features. */
    snprintf(out->gfx, sizeof out->gfx, "gfx%lu%lx%lx%.40s", parts[0], parts[1], parts[2],
             parts[0] == 9 ? strchrnul(device->gfx, ':') : "");
    out->property[PROP_major] = parts[0];
    out->property[PROP_minor] = parts[1];
    out->property[PROP_gcnArch] = parts[0] * 100 + parts[1] * 10 + parts[2];
    return true;
}
