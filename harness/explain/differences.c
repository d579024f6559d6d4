/* Pairs the GPUs of two machines by position, and lists what differs. */
#include "harness/explain/differences.h"

#include <string.h>

#include "harness/machine/driver.h"

enum rank { RANK_MACHINE, RANK_LAYOUT, RANK_READ, RANK_KIND, RANK_REST, RANK_ADDRESS, RANK_GPU };

const char *difference_word(const struct difference *difference, gint64 number, struct arena *arena)
{
    gboolean is_size = difference->slot == PROP_totalGlobalMem && number && number % (1 << 20) == 0;
    gboolean is_id = difference->slot == PROP_gpuPciDeviceID ||
                     difference->slot == PROP_gpuPciSubsystemID ||
                     difference->slot == PROP_pciChipId;
    char text[32];

    if (difference->kind == DIFFERENCE_FLAG || difference->slot == PROP_major)
        g_snprintf(text, sizeof text, "%d.%d", (int)(number / 1000), (int)(number % 1000 / 10));
    else if (is_size && number % (1 << 30) == 0)
        g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT "GiB", number >> 30);
    else if (is_size)
        g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT "MiB", number >> 20);
    else
        g_snprintf(text, sizeof text, is_id ? "0x%" G_GINT64_MODIFIER "x" : "%" G_GINT64_FORMAT,
                   number);
    return arena_copy(arena, text, strlen(text));
}

static void add(GPtrArray *differences, struct difference difference, struct arena *arena)
{
    g_ptr_array_add(differences, arena_copy(arena, &difference, sizeof difference));
}

static void add_number(GPtrArray *differences, unsigned group, const char *key, int slot, gint64 a,
                       gint64 b, struct arena *arena)
{
    struct difference number = {DIFFERENCE_OVERRIDE, key, NULL, NULL, group, slot, a, b};

    if (a == b)
        return;
    number.value = difference_word(&number, a, arena);
    number.was = difference_word(&number, b, arena);
    add(differences, number, arena);
}

static void add_text(struct pairing *pairing, unsigned group, const char *key, const char *a,
                     const char *b)
{
    if (g_strcmp0(a, b) != 0)
        add(pairing->differences,
            (struct difference){DIFFERENCE_OVERRIDE, key, a, b, group, .slot = -1}, pairing->arena);
}

static const char *escape(const char *text, struct arena *arena)
{
    GString *out = g_string_new(NULL);

    for (; *text; text++)
        g_string_append_printf(out,
                               g_ascii_isprint(*text) && !strchr(":+,\\", *text) ? "%c" : "\\x%02x",
                               (guint8)*text);
    return arena_take(arena, g_string_free(out, FALSE));
}

static const char *mig_of(const struct profile *profile, struct arena *arena)
{
    g_autoptr(GString) out = g_string_new(NULL);

    for (unsigned i = 0; i < profile->mig_count; i++)
        g_string_append_printf(out, "%s%s", i ? ":mig=" : "", profile->mig[i]);
    return out->len ? arena_copy(arena, out->str, out->len) : NULL;
}

void differences_of_figures(GPtrArray *differences, unsigned group, const struct profile *to,
                            const struct profile *from, struct arena *arena)
{
    const struct world_device *a = &to->device, *b = &from->device;
    struct api_property property;

    for (const struct profile_flag *flag = profile_flags; flag->key; flag++)
        if (b->vendor == WORLD_NVIDIA)
            add_number(differences, group, flag->key, -1, (a->flags & flag->flag) != 0,
                       (b->flags & flag->flag) != 0, arena);
    for (unsigned i = 0; api_property_at(i, &property); i++) {
        for (unsigned at = 0, slot = property.slot; at < property.count; at++, slot++) {
            const char *key = slot == PROP_totalGlobalMem ? "memory" : property.name;

            /* A system on a chip has no total for NVML, which is not a total of 0. */
            if (a->property[slot] == b->property[slot] || slot == PROP_major ||
                slot == PROP_minor || (slot == PROP_nvmlTotalMem && !a->property[slot]))
                continue;
            if (property.count > 1)
                key = arena_take(arena, g_strdup_printf("%s[%u]", key, at));
            add_number(differences, group, key, (int)slot, a->property[slot], b->property[slot],
                       arena);
        }
    }
}

static gint64 capability_of(const struct profile *profile)
{
    return profile->device.property[PROP_major] * 1000 + profile->device.property[PROP_minor] * 10;
}

static const char *capability_text(const struct profile *profile, struct arena *arena)
{
    return arena_take(arena, g_strdup_printf("%d.%d", (int)profile->device.property[PROP_major],
                                             (int)profile->device.property[PROP_minor]));
}

static void compare_group(struct pairing *pairing, unsigned index)
{
    const struct gpu_group *group = &g_array_index(pairing->groups, struct gpu_group, index);
    const struct profile *a = &group->a, *b = &group->b;
    struct arena *arena = pairing->arena;

    add_number(pairing->differences, index, "count", -1, group->count_a, group->count_b, arena);
    if (!group->count_a)
        return;
    if (a->device.vendor == b->device.vendor) {
        if (a->device.vendor == WORLD_AMD)
            add_text(pairing, index, "gfx", escape(a->device.gfx, arena),
                     escape(b->device.gfx, arena));
        else if (capability_of(a) != capability_of(b))
            add(pairing->differences,
                (struct difference){DIFFERENCE_OVERRIDE, "cc", capability_text(a, arena),
                                    capability_text(b, arena), index, PROP_major, capability_of(a),
                                    capability_of(b)},
                arena);
        add_text(pairing, index, "mig", mig_of(a, arena), mig_of(b, arena));
        add_text(pairing, index, "partition", a->partition, b->partition);
        add_text(pairing, index, "memory_partition", a->memory_partition, b->memory_partition);
    }
    add_text(pairing, index, "name", escape(a->device.name, arena), escape(b->device.name, arena));
    differences_of_figures(pairing->differences, index, a, b, arena);
}

/* NULL for a machine without a GPU. */
static GArray *profiles_of(const char *gpu, const char *folder)
{
    unsigned offset;

    return gpu && g_ascii_strcasecmp(gpu, "none") != 0
               ? profiles_resolve(gpu, folder, &offset, NULL)
               : NULL;
}

/* The profile of the card at `position`, or else the last. Returns whether there is such a card. */
static gboolean find_card(const GArray *profiles, unsigned position, unsigned *index)
{
    for (*index = 0;; ++*index) {
        unsigned count = g_array_index(profiles, struct profile, *index).count;

        if (position < count || *index + 1 == profiles->len)
            return position < count;
        position -= count;
    }
}

/* An older driver gives Thor another number than its profile has. */
static struct profile as_seen(const struct profile *profile, const struct world_machine *machine)
{
    struct profile seen = *profile;

    if (world_is_jetson(machine) && profile->device.flags & WORLD_TEGRA) {
        seen.device.property[PROP_major] = machine->devices[0].property[PROP_major];
        seen.device.property[PROP_minor] = machine->devices[0].property[PROP_minor];
    }
    return seen;
}

static struct gpu_group *add_group(struct pairing *pairing, const char *text)
{
    g_autofree char *head = g_strndup(text, strcspn(text, ":"));
    g_autoptr(GArray) plain = profiles_of(head, pairing->b.spec.folder);

    g_array_set_size(pairing->groups, pairing->groups->len + 1);
    struct gpu_group *group =
        &g_array_index(pairing->groups, struct gpu_group, pairing->groups->len - 1);
    group->text = arena_copy(pairing->arena, text, strlen(text));
    group->plain_count = plain ? g_array_index(plain, struct profile, 0).count : 1;
    return group;
}

static void pair_gpus(struct pairing *pairing, const struct world_machine *machine_a,
                      const struct world_machine *machine_b)
{
    g_autoptr(GArray) a = profiles_of(pairing->a.spec.gpu, pairing->a.spec.folder);
    g_autoptr(GArray) b = profiles_of(pairing->b.spec.gpu, pairing->b.spec.folder);
    g_auto(GStrv) parts = g_strsplit(pairing->b.spec.gpu ?: "", "+", -1);
    struct gpu_group *group = NULL;

    /* An override cannot single out one profile of a file that has several. */
    if (!b || b->len != g_strv_length(parts))
        return;
    for (unsigned position = 0, last_a = 0, last_b = 0, in_a = 0, in_b;; position++) {
        gboolean has_a = a && find_card(a, position, &in_a), has_b = find_card(b, position, &in_b);

        if (group && !has_a && !has_b)
            return;
        if (!group || in_a != last_a || in_b != last_b) {
            group = add_group(pairing, parts[in_b]);
            group->b = as_seen(&g_array_index(b, struct profile, in_b), machine_b);
            group->a = a ? as_seen(&g_array_index(a, struct profile, in_a), machine_a) : group->b;
        }
        group->count_a += has_a;
        group->count_b += has_b;
        last_a = in_a;
        last_b = in_b;
    }
}

/* Its CUDA version, unless that stands for another number. */
static const char *driver_text(const struct world_machine *machine, struct arena *arena)
{
    const char *version =
        difference_word(&(struct difference){.kind = DIFFERENCE_FLAG}, machine->driver, arena);
    struct driver usual;

    if (driver_parse(version, &usual, NULL) && strcmp(usual.number, machine->driver_number) == 0)
        return version;
    return arena_copy(arena, machine->driver_number, strlen(machine->driver_number));
}

static void compare_flags(struct pairing *pairing, const struct world_machine *a,
                          const struct world_machine *b)
{
    struct arena *arena = pairing->arena;

    for (const char *const *fault = pairing->a.faults; fault && *fault; fault++)
        if (g_ascii_strcasecmp(*fault, "none") != 0)
            add(pairing->differences,
                (struct difference){DIFFERENCE_FAULT, "fault", *fault, .slot = -1}, arena);
    for (unsigned i = 1; i < MACHINE_KEYS; i++) {
        struct difference flag = {DIFFERENCE_FLAG,
                                  machine_keys[i].flag,
                                  MACHINE_VALUE(&pairing->a.spec, i),
                                  MACHINE_VALUE(&pairing->b.spec, i),
                                  i,
                                  .slot = -1};

        if (strcmp(flag.key, "driver") == 0 && a->driver && b->driver) {
            flag.value = driver_text(a, arena);
            flag.was = driver_text(b, arena);
            flag.a = a->driver;
            flag.b = b->driver;
        }
        if (flag.value && g_strcmp0(flag.value, flag.was) != 0)
            add(pairing->differences, flag, arena);
    }
}

static enum rank rank_of(const struct difference *difference, const gboolean *read)
{
    int slot = difference->slot;

    if (difference->kind != DIFFERENCE_OVERRIDE)
        return difference->kind == DIFFERENCE_GPU ? RANK_GPU : RANK_MACHINE;
    if (slot == PROP_major || g_strv_contains((const char *[]){"count", "gfx", "mig", "partition",
                                                               "memory_partition", NULL},
                                              difference->key))
        return RANK_LAYOUT;
    /* These may be refused, as they can put GPUs out of order. */
    if (slot == PROP_pciDomainID || slot == PROP_pciBusID || slot == PROP_pciDeviceID)
        return RANK_ADDRESS;
    if (slot >= 0 && read && read[slot])
        return RANK_READ;
    return slot < 0 || slot == PROP_totalGlobalMem ? RANK_KIND : RANK_REST;
}

static int by_rank(const void *left, const void *right, void *read)
{
    return (int)rank_of(*(struct difference *const *)left, read) -
           (int)rank_of(*(struct difference *const *)right, read);
}

void differences_prefer(GPtrArray *differences, const gboolean slots[PROP_COUNT])
{
    g_ptr_array_sort_with_data(differences, by_rank, (void *)slots);
}

struct pairing *pairing_new(const struct recipe *a, const struct recipe *b, struct arena *arena)
{
    g_autofree struct world_machine *machine_a = machine_resolve(&a->spec, NULL, NULL);
    g_autofree struct world_machine *machine_b = machine_resolve(&b->spec, NULL, NULL);
    struct pairing *pairing = g_new(struct pairing, 1);

    *pairing = (struct pairing){
        *a, *b, g_array_new(FALSE, TRUE, sizeof(struct gpu_group)), g_ptr_array_new(), "", arena};
    /* The program may have removed a profile. */
    if (machine_a && machine_b) {
        pairing->driver_b = machine_b->driver ? driver_text(machine_b, arena) : "";
        compare_flags(pairing, machine_a, machine_b);
        pair_gpus(pairing, machine_a, machine_b);
    }
    for (unsigned i = 0; i < pairing->groups->len; i++)
        compare_group(pairing, i);
    if (g_ascii_strcasecmp(a->spec.gpu ?: "none", b->spec.gpu ?: "none") != 0)
        add(pairing->differences,
            (struct difference){DIFFERENCE_GPU, "gpu", a->spec.gpu ?: "none", b->spec.gpu,
                                .slot = -1},
            arena);
    g_ptr_array_sort_with_data(pairing->differences, by_rank, NULL);
    return pairing;
}

void pairing_free(struct pairing *pairing)
{
    g_array_unref(pairing->groups);
    g_ptr_array_unref(pairing->differences);
    g_free(pairing);
}
