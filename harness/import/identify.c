/* Works out what a dump leaves unsaid: the architecture from a name, and the rest from the catalog.
 */
#include <string.h>

#include "harness/import/dump.h"
#include "harness/machine/catalog.h"
#include "harness/machine/machine.h"

/* Matched in order against the product's name and NVML's name for its architecture. From NVIDIA's
 * list of compute capabilities and ROCm's of GPU specifications. */
/* clang-format off */
static const char *const products[][2] = {
    {"\\bGB10\\b", "12.1"}, {"\\bThor\\b", "11.0"}, {"\\bG?B300\\b", "10.3"},
    {"\\bG?B[12]00\\b", "10.0"}, {"Blackwell|RTX 50[5-9]0|RTX PRO", "12.0"},
    {"Hopper|\\bG?H(100|200|800|20)\\b", "9.0"},
    {"\\bAda\\b|\\bL(2|4|20|40S?)\\b|RTX 40[5-9]0", "8.9"}, {"\\bOrin\\b", "8.7"},
    {"\\bA(100[DX]?|800|30)\\b", "8.0"},
    {"Ampere|RTX (30[5-9]0|2050)|MX570|RTX A\\d|\\bA(2|10G?|16|40)\\b", "8.6"},
    {"Turing|\\bT(4G?|[456][05]0|1[02]00|2000)\\b|RTX 20[6-8]0|GTX 16|(Quadro|TITAN) RTX|MX[45]50", "7.5"},
    {"Xavier", "7.2"},
    {"Volta|V100|TITAN V\\b", "7.0"}, {"\\bG?P100\\b", "6.0"},
    {"Pascal|GTX? 10[3-8]0|Tesla P|Quadro P|TITAN Xp|MX[123]50", "6.1"},
    {"GTX 750|\\b[89][3-6]0MX?\\b", "5.0"}, {"Maxwell|GTX 9[5-8]0|Tesla M[46]0?\\b|Quadro M[2456]000\\b|TITAN X", "5.2"},
    {"Tesla K80", "3.7"}, {"Tesla K[24]0|GTX 780|GTX TITAN", "3.5"}, {"Kepler|GTX [67][6-9]0", "3.0"},
    {"MI35\\d", "gfx950"}, {"MI3[02]\\d", "gfx942"}, {"MI2[15]0", "gfx90a"}, {"MI100", "gfx908"},
    {"RX 9070|R9700", "gfx1201"}, {"RX 9060", "gfx1200"}, {"80[56]0S", "gfx1151"},
    {"RX 7900|W7[89]00", "gfx1100"}, {"RX 7[78]00", "gfx1101"}, {"RX 7600", "gfx1102"},
    {"RX 6[89][05]0|W6800", "gfx1030"}, {"RX 67[05]0", "gfx1031"}, {"RX 66[05]0", "gfx1032"},
};
/* clang-format on */

static const char *guess_architecture(const struct dump_gpu *gpu)
{
    g_autofree char *text = g_strconcat(gpu->profile.device.name, " ", gpu->architecture, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(products); i++)
        if (g_regex_match_simple(products[i][0], text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return products[i][1];
    return NULL;
}

/* Drivers and systems differ in the words around a product's name. */
static char *product(const char *name)
{
    static const char *const extras[] = {"NVIDIA", "AMD", "(TM)", "(nvgpu)", " "};
    GString *text = g_string_new(name);

    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++)
        g_string_replace(text, extras[i], "", 0);
    return g_string_free(text, FALSE);
}

static gboolean agrees(const struct profile *read, const struct profile *known, unsigned slot)
{
    return !read->origin[slot] || read->device.property[slot] == known->device.property[slot];
}

/* By name, or if the dump has none by architecture and size. */
static const struct profile *find_in_catalog(const struct dump_gpu *gpu)
{
    const struct profile *read = &gpu->profile;
    g_auto(GStrv) names = catalog_gpu_names(gpu->amd ? "amd" : "all");
    g_autofree char *wanted = product(read->device.name);

    for (char **name = names; *name; name++) {
        const struct profile *known = catalog_gpu(*name, NULL);
        g_autofree char *own = product(known->device.name);

        if (!agrees(read, known, PROP_major) || !agrees(read, known, PROP_minor))
            continue;
        if (gpu->named ? g_ascii_strcasecmp(own, wanted) == 0
                       : read->origin[PROP_major] && read->origin[PROP_multiProcessorCount] &&
                             agrees(read, known, PROP_multiProcessorCount))
            return known;
    }
    return NULL;
}

static gboolean looks_amd(const struct dump_gpu *gpu)
{
    const char *name = gpu->profile.device.name;

    if (g_regex_match_simple("NVIDIA|GeForce|Tesla|Quadro", name, G_REGEX_RAW, 0))
        return FALSE;
    return gpu->amd || gpu->profile.device.property[PROP_warpSize] == 64 ||
           g_regex_match_simple("AMD|Radeon|Instinct|Vega|Navi", name, G_REGEX_RAW, 0);
}

static gboolean start_from_architecture(const struct dump_gpu *gpu, struct profile *profile)
{
    const struct profile *read = &gpu->profile;
    const char *guess = guess_architecture(gpu);
    gboolean amd = read->device.gfx[0] || looks_amd(gpu),
             numbered = read->origin[PROP_major] && read->origin[PROP_minor];
    gint64 major = read->device.property[PROP_major], minor = read->device.property[PROP_minor];
    g_autofree char *own = amd ? g_strdup_printf("gfx%d%x0", (int)major, (unsigned)minor)
                               : g_strdup_printf("%d.%d", (int)major, (int)minor);

    *profile = (struct profile){.count = 1, .device.parent = -1};
    profile->device.vendor = amd ? WORLD_AMD : WORLD_NVIDIA;
    g_strlcpy(profile->device.name, amd ? "AMD Radeon Graphics" : "NVIDIA Graphics Device",
              sizeof profile->device.name);
    /* HIP's major and minor leave out the last digit of the target, which the name may tell. */
    const char *text = read->device.gfx[0]           ? read->device.gfx
                       : numbered && !(amd && guess) ? own
                                                     : guess;
    return text && profile_set(profile, amd ? "gfx" : "cc", text, PROFILE_DERIVED, NULL);
}

/* nvidia-smi tells CUDA's total only as what is left after the driver's share. */
static void derive_from_nvml(const struct dump_gpu *gpu, struct profile *profile)
{
    const struct profile *read = &gpu->profile;
    gint64 total = read->device.property[PROP_nvmlTotalMem];
    gboolean catalogued = profile->device.property[PROP_nvmlTotalMem] == total && !gpu->reserved;

    if (!read->origin[PROP_totalGlobalMem] && total > gpu->reserved && gpu->reserved >= 0 &&
        !catalogued)
        profile_put(profile, PROP_totalGlobalMem, total - gpu->reserved, PROFILE_DERIVED);
    if (!profile->origin[PROP_clockRate] && read->origin[PROP_maxClockRate])
        profile_put(profile, PROP_clockRate, read->device.property[PROP_maxClockRate],
                    PROFILE_DERIVED);
}

gboolean dump_identify(const struct dump_gpu *gpu, struct profile *profile)
{
    const struct profile *read = &gpu->profile, *known = find_in_catalog(gpu);

    if (known)
        *profile = *known;
    else if (!start_from_architecture(gpu, profile))
        return FALSE;
    for (unsigned slot = 0; slot < PROP_COUNT; slot++)
        profile->origin[slot] = MIN(profile->origin[slot], PROFILE_DERIVED);
    derive_from_nvml(gpu, profile);
    for (unsigned slot = 0; slot < PROP_COUNT; slot++)
        if (read->origin[slot])
            profile_override(profile, slot, read->device.property[slot]);
    if (gpu->named)
        memcpy(profile->device.name, read->device.name, sizeof profile->device.name);
    /* A dump that ends before the target's features leaves the catalog's. */
    if (!g_str_has_prefix(profile->device.gfx, read->device.gfx))
        memcpy(profile->device.gfx, read->device.gfx, sizeof profile->device.gfx);
    if (profile->device.vendor == WORLD_AMD && !read->device.gfx[0])
        profile->origin[PROP_major] = PROFILE_DERIVED;
    return TRUE;
}
