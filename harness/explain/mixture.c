/* Writes a mixture's --gpu and other flags. */
#include "harness/explain/mixture.h"

#include <string.h>

static const struct difference *find(const GPtrArray *chosen, enum difference_kind kind,
                                     unsigned index, const char *key)
{
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct difference *difference = chosen->pdata[i];

        if (difference->kind == kind &&
            (!key || (difference->index == index && strcmp(difference->key, key) == 0)))
            return difference;
    }
    return NULL;
}

static unsigned count_in(const struct pairing *pairing, const GPtrArray *chosen, unsigned index)
{
    const struct difference *count = find(chosen, DIFFERENCE_OVERRIDE, index, "count");

    return count ? count->a : g_array_index(pairing->groups, struct gpu_group, index).count_b;
}

/* A key cannot be given twice, so B's own overrides give way. */
static void append_group(GString *out, const struct pairing *pairing, const GPtrArray *chosen,
                         unsigned index)
{
    const struct gpu_group *group = &g_array_index(pairing->groups, struct gpu_group, index);
    g_auto(GStrv) fields = g_strsplit(group->text, ":", -1);
    unsigned count = count_in(pairing, chosen, index);

    g_string_append(out, fields[0]);
    for (char **field = fields + 1; *field; field++) {
        g_autofree char *key = g_strndup(*field, strcspn(*field, "="));

        if (strcmp(key, "count") == 0 ? count == group->b.count
                                      : !find(chosen, DIFFERENCE_OVERRIDE, index, key))
            g_string_append_printf(out, ":%s", *field);
    }
    if (count != group->b.count && count != group->plain_count)
        g_string_append_printf(out, ":count=%u", count);
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct difference *difference = chosen->pdata[i];

        if (difference->kind == DIFFERENCE_OVERRIDE && difference->index == index &&
            difference->value && strcmp(difference->key, "count") != 0)
            g_string_append_printf(out, ":%s=%s", difference->key, difference->value);
    }
}

static char *spell_gpus(const struct pairing *pairing, const GPtrArray *chosen)
{
    if (find(chosen, DIFFERENCE_GPU, 0, NULL))
        return pairing->a.spec.gpu ?: "none";
    if (!find(chosen, DIFFERENCE_OVERRIDE, 0, NULL))
        return pairing->b.spec.gpu;

    GString *out = g_string_new(NULL);
    for (unsigned i = 0; i < pairing->groups->len; i++)
        if (count_in(pairing, chosen, i))
            append_group(g_string_append(out, out->len ? "+" : ""), pairing, chosen, i);
    if (!out->len)
        append_group(out, pairing, chosen, 0);
    return arena_take(pairing->arena, g_string_free(out, FALSE));
}

struct recipe mixture_spell(const struct pairing *pairing, const GPtrArray *chosen)
{
    const char **faults = arena_new(pairing->arena, const char *, chosen->len + 1);
    struct recipe mixed = {pairing->b.spec, faults};

    mixed.spec.gpu = spell_gpus(pairing, chosen);
    /* A's GPUs would bring their usual driver, which need not be A's. */
    if (find(chosen, DIFFERENCE_GPU, 0, NULL) && pairing->a.spec.driver && *pairing->driver_b)
        mixed.spec.driver = (char *)pairing->driver_b;
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct difference *difference = chosen->pdata[i];

        if (difference->kind == DIFFERENCE_FAULT)
            *faults++ = difference->value;
        else if (difference->kind == DIFFERENCE_FLAG)
            MACHINE_VALUE(&mixed.spec, difference->index) = (char *)difference->value;
    }
    return mixed;
}

static gboolean can_exist(const struct pairing *pairing, const GPtrArray *chosen)
{
    const struct recipe mixed = mixture_spell(pairing, chosen);
    g_autofree struct world_machine *machine = machine_resolve(&mixed.spec, NULL, NULL);

    return machine != NULL;
}

void mixture_repair(const struct pairing *pairing, GPtrArray *chosen)
{
    if (can_exist(pairing, chosen))
        return;

    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    while (chosen->len)
        g_ptr_array_add(waiting, g_ptr_array_steal_index(chosen, 0));
    /* One may need a later one, as --current-device does count. */
    for (unsigned i = 0; i < waiting->len;) {
        g_ptr_array_add(chosen, waiting->pdata[i]);
        if (can_exist(pairing, chosen)) {
            g_ptr_array_remove_index(waiting, i);
            i = 0;
        } else {
            g_ptr_array_remove_index(chosen, chosen->len - 1);
            i++;
        }
    }
}

/* Adds to `all` what the group's overrides have moved. Returns whether there was any. */
static gboolean pin_group(const struct pairing *pairing, GPtrArray *all, unsigned index)
{
    const struct gpu_group *group = &g_array_index(pairing->groups, struct gpu_group, index);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    unsigned offset, before = all->len;

    append_group(text, pairing, all, index);
    g_autoptr(GArray) profiles = profiles_resolve(text->str, pairing->b.spec.folder, &offset, NULL);
    if (profiles)
        differences_of_figures(moved, index, &group->b, &g_array_index(profiles, struct profile, 0),
                               pairing->arena);
    for (unsigned i = 0; i < moved->len; i++) {
        const struct difference *pin = moved->pdata[i];

        /* No GPU has less memory for NVML than for CUDA, so the two stay together. */
        if (pin->slot != PROP_nvmlTotalMem && !find(all, DIFFERENCE_OVERRIDE, index, pin->key))
            g_ptr_array_add(all, (void *)pin);
    }
    return all->len > before;
}

/* A profile that names no driver gets one that suits its architecture. */
static void pin_driver(const struct pairing *pairing, GPtrArray *all)
{
    const struct recipe mixed = mixture_spell(pairing, all);
    g_autofree struct world_machine *now = machine_resolve(&mixed.spec, NULL, NULL);
    g_autofree struct world_machine *was = machine_resolve(&pairing->b.spec, NULL, NULL);
    struct difference pin = {DIFFERENCE_FLAG, "driver", pairing->driver_b, .slot = -1};

    if (mixed.spec.driver || !now || !was || !now->driver || !was->driver ||
        now->driver == was->driver)
        return;
    while (strcmp(machine_keys[pin.index].flag, pin.key) != 0)
        pin.index++;
    g_ptr_array_add(all, arena_copy(pairing->arena, &pin, sizeof pin));
}

GPtrArray *mixture_pins(const struct pairing *pairing, const GPtrArray *chosen)
{
    GPtrArray *all = g_ptr_array_copy((GPtrArray *)chosen, NULL, NULL);

    if (!find(chosen, DIFFERENCE_GPU, 0, NULL)) {
        for (unsigned i = 0; i < pairing->groups->len; i++)
            while (pin_group(pairing, all, i))
                continue;
        pin_driver(pairing, all);
    }
    return chosen->len ? g_ptr_array_remove_range(all, 0, chosen->len) : all;
}

const char *mixture_overrides(const struct pairing *pairing, const GPtrArray *chosen)
{
    const char *gpus = spell_gpus(pairing, chosen), *plain = pairing->b.spec.gpu;
    size_t length = strlen(plain);

    if (strcmp(gpus, plain) == 0)
        return "";
    return g_str_has_prefix(gpus, plain) && gpus[length] == ':' && !strchr(gpus, '+')
               ? gpus + length + 1
               : NULL;
}
