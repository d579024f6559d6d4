/* Reads pasted text with every format, and joins what they say. */
#include <string.h>

#include "harness/import/dump.h"
#include "harness/machine/fields.h"

#define FORMS                                                                                      \
    "import reads the output of deviceQuery, nvidia-smi -q, nvidia-smi, rocminfo and hipInfo, "    \
    "PyTorch's printed device properties and collect_env, CuPy's show_config, and llama.cpp's log"

static unsigned count_figures(const struct dump_gpu *gpu)
{
    unsigned figures = 0;

    for (unsigned slot = 0; slot < PROP_COUNT; slot++)
        figures += gpu->profile.origin[slot] != PROFILE_UNSET;
    return figures;
}

static void fill_gaps(struct dump_gpu *gpu, const struct dump_gpu *other)
{
    struct world_device *device = &gpu->profile.device;

    for (unsigned slot = 0; slot < PROP_COUNT; slot++)
        if (!gpu->profile.origin[slot] && other->profile.origin[slot])
            profile_put(&gpu->profile, slot, other->profile.device.property[slot], PROFILE_READ);
    if (!device->gfx[0])
        memcpy(device->gfx, other->profile.device.gfx, sizeof device->gfx);
    if (!gpu->architecture[0])
        memcpy(gpu->architecture, other->architecture, sizeof gpu->architecture);
    gpu->reserved = gpu->reserved ?: other->reserved;
}

static gboolean has_same_name(const struct dump_gpu *one, const struct dump_gpu *other)
{
    return strcmp(one->profile.device.name, other->profile.device.name) == 0;
}

static gboolean is_same_gpu(const struct dump_gpu *one, const struct dump_gpu *other)
{
    for (unsigned slot = PROP_pciBusID; slot <= PROP_pciDomainID; slot++)
        if (one->profile.origin[slot] && other->profile.origin[slot] &&
            one->profile.device.property[slot] != other->profile.device.property[slot])
            return FALSE;
    return has_same_name(one, other) && strcmp(one->id, other->id) == 0 &&
           strcmp(one->profile.device.gfx, other->profile.device.gfx) == 0;
}

/* Drops stray matches that name nothing, and joins a GPU that a log prints more than once. */
static void tidy(GArray *gpus)
{
    struct dump_gpu *all = (struct dump_gpu *)gpus->data;
    unsigned kept = 0;

    for (unsigned i = 0; i < gpus->len; i++) {
        unsigned earlier = 0;

        if (!all[i].profile.device.name[0] && !all[i].profile.origin[PROP_major])
            continue;
        while (earlier < kept && !is_same_gpu(&all[earlier], &all[i]))
            earlier++;
        if (earlier < kept)
            fill_gaps(&all[earlier], &all[i]);
        else if (kept++ != i)
            all[kept - 1] = all[i];
    }
    g_array_set_size(gpus, kept);
}

static void clear_dump(void *dump)
{
    g_array_unref(((struct dump *)dump)->gpus);
}

/* How much a dump says about its best-described GPU; 0 if it has none. */
static unsigned richness(const struct dump *dump)
{
    unsigned most = 0;

    for (unsigned i = 0; i < dump->gpus->len; i++)
        most = MAX(most, 1 + count_figures(&g_array_index(dump->gpus, struct dump_gpu, i)));
    return most;
}

/* A bug report often holds several tools' output. The others add to the richest, GPU by GPU. */
static void add_dump(struct dump *dump, const struct dump *other)
{
    unsigned next = 0;

    for (unsigned i = 0; i < dump->gpus->len; i++) {
        struct dump_gpu *gpu = &g_array_index(dump->gpus, struct dump_gpu, i);

        for (unsigned j = next; j < other->gpus->len; j++) {
            if (has_same_name(gpu, &g_array_index(other->gpus, struct dump_gpu, j))) {
                fill_gaps(gpu, &g_array_index(other->gpus, struct dump_gpu, j));
                next = j + 1;
                break;
            }
        }
    }
    if (!dump->release[0])
        memcpy(dump->release, other->release, sizeof dump->release);
    if (!dump->number[0])
        memcpy(dump->number, other->number, sizeof dump->number);
}

static GArray *make_profiles(const struct dump *dump, const char *source, GError **error)
{
    g_autoptr(GArray) profiles = g_array_new(FALSE, FALSE, sizeof(struct profile));
    const struct dump_gpu *gpus = (const struct dump_gpu *)dump->gpus->data;

    if (dump->gpus->len > WORLD_MAX_DEVICES) {
        fields_fail(error, "a machine has at most %d GPUs", WORLD_MAX_DEVICES);
        return NULL;
    }
    for (unsigned i = 0; i < dump->gpus->len; i++) {
        struct profile profile;

        if (!dump_identify(&gpus[i], &profile))
            continue;

        /* What the catalog filled in keeps its sources. */
        g_autofree char *sources = g_strdup_printf("%s\n%s", source, profile.source);
        g_strlcpy(profile.source, sources, sizeof profile.source);
        if (profile.device.vendor == WORLD_NVIDIA)
            import_set_driver(&profile, dump->release, dump->number);
        g_array_append_val(profiles, profile);
    }
    if (!profiles->len) {
        fields_fail(error,
                    "the text names '%s', but nothing in it tells that GPU's architecture; " FORMS,
                    gpus->profile.device.name);
        return NULL;
    }
    import_group(profiles);

    /* People paste the first of several equal GPUs. */
    struct profile *first = (struct profile *)profiles->data;
    if (profiles->len == 1 && dump->declared_count <= WORLD_MAX_DEVICES)
        first->count = MAX(first->count, dump->declared_count);
    return g_steal_pointer(&profiles);
}

static GArray *read_text(const char *bytes, gsize length, GError **error)
{
    g_autoptr(GArray) scanned = g_array_new(FALSE, TRUE, sizeof(struct dump));
    g_autofree char *text = dump_clean(bytes, length);
    unsigned best = 0;

    g_array_set_clear_func(scanned, clear_dump);
    for (unsigned i = 0; i < dump_format_count; i++) {
        struct dump dump = {0};

        dump_scan(&dump_formats[i], text, &dump);
        g_array_append_val(scanned, dump);
        if (dump.gpus->len > DUMP_MAX_GPUS) {
            fields_fail(error, "the text lists GPUs more often than the limit of %d times",
                        DUMP_MAX_GPUS);
            return NULL;
        }
        tidy(dump.gpus);
        if (richness(&dump) > richness(&g_array_index(scanned, struct dump, best)))
            best = i;
    }

    struct dump *dumps = (struct dump *)scanned->data;
    if (!dumps[best].gpus->len) {
        fields_fail(error, "the text names no GPU; " FORMS);
        return NULL;
    }
    for (unsigned i = 0; i < dump_format_count; i++)
        if (i != best && dumps[i].gpus->len)
            add_dump(&dumps[best], &dumps[i]);

    g_autofree char *source = g_strconcat("imported from ", dump_formats[best].name, NULL);
    return make_profiles(&dumps[best], source, error);
}

GArray *import_text(const char *name, const char *bytes, gsize length, GError **error)
{
    GArray *profiles = NULL;

    if (length > IMPORT_MAX_BYTES)
        fields_fail(error, "the text is longer than the limit of %d MiB", IMPORT_MAX_BYTES >> 20);
    else
        profiles = read_text(bytes, length, error);
    if (!profiles)
        g_prefix_error(error, "%s: ", name);
    return profiles;
}
