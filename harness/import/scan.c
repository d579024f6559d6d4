/* Finds a format's patterns in the text, and applies them in the order that they appear. */
#include <math.h>
#include <string.h>

#include "harness/import/dump.h"

/* A rule, standing at its next match. */
struct cursor {
    GRegex *regex;
    GMatchInfo *match;
    GStrv keys;
    int position, end; /* the position is G_MAXINT after the last */
};

struct scanner {
    struct dump *dump;
    struct dump_gpu *gpu; /* NULL between GPUs */
    GHashTable *names;    /* a vendor's name for a figure, in lower case, to our key */
};

/* Sizes are binary whatever the unit says, and clocks are wanted in kHz. */
static gint64 read_number(const char *text, gint64 factor)
{
    g_autoptr(GString) digits = g_string_new(text);
    char *unit;

    if (g_ascii_isalpha(*text))
        return g_ascii_toupper(*text) == 'Y' || g_ascii_toupper(*text) == 'E';
    g_string_replace(digits, ",", "", 0);

    double value = g_ascii_strtod(digits->str, &unit) * (double)factor;
    const char *prefixes = "KMG";
    unit += g_ascii_isspace(*unit);

    const char *prefix = *unit ? strchr(prefixes, g_ascii_toupper(*unit)) : NULL;
    if (prefix && g_ascii_toupper(unit[1]) == 'H')
        value *= pow(1000, (double)(prefix - prefixes));
    else if (prefix)
        value *= pow(1024, (double)(prefix - prefixes + 1));
    return llround(CLAMP(value, -0x1p62, 0x1p62));
}

/* A figure that no GPU could have is left to be derived. */
static void set_figure(struct dump_gpu *gpu, const char *key, gint64 value)
{
    char text[32];

    g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT, value);
    profile_set(&gpu->profile, key, text, PROFILE_READ, NULL);
}

static void add_name(GHashTable *names, const char *name, char *key)
{
    g_hash_table_insert(names, g_ascii_strdown(name, -1), key);
}

static char *slot_key(int slot)
{
    struct api_property property;

    for (unsigned i = 0;
         api_property_at(i, &property) && property.slot + property.count <= (unsigned)slot; i++)
        continue;
    return property.count == 1 ? g_strdup(property.name)
                               : g_strdup_printf("%s[%u]", property.name, slot - property.slot);
}

/* maxThreadsDim.x, maxTexture2D.width, cudaDevAttrWarpSize, WarpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE
 */
static GHashTable *vendor_names(void)
{
    static const char *const axes[] = {"x", "y", "z", "width", "height", "depth"};
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct api_attribute attribute;
    struct api_property property;

    for (enum api api = 0; api < API_COUNT; api++) {
        for (unsigned i = 0; api_attribute_at(api, i, &attribute); i++) {
            if (attribute.property < 0)
                continue;
            add_name(names, attribute.name, slot_key(attribute.property));
            if (g_str_has_prefix(attribute.name, "cudaDevAttr"))
                add_name(names, attribute.name + strlen("cudaDevAttr"),
                         slot_key(attribute.property));
        }
    }
    for (unsigned i = 0; api_property_at(i, &property); i++) {
        g_autofree char *lower = g_ascii_strdown(property.name, -1);

        /* hipInfo's field and CUDA's attribute MaxSharedMemoryPerMultiprocessor differ only in
         * case. */
        if (property.count == 1)
            g_hash_table_insert(names, g_strdup(property.name), g_strdup(property.name));
        for (unsigned axis = 0; property.count > 1 && axis < G_N_ELEMENTS(axes); axis++)
            if (axis % 3 < property.count)
                g_hash_table_insert(names, g_strdup_printf("%s.%s", lower, axes[axis]),
                                    slot_key((int)(property.slot + axis % 3)));
    }
    return names;
}

static void start_gpu(struct scanner *scanner)
{
    GArray *gpus = scanner->dump->gpus;

    scanner->gpu = NULL;
    if (gpus->len > DUMP_MAX_GPUS)
        return;
    g_array_set_size(gpus, gpus->len + 1);
    scanner->gpu = &g_array_index(gpus, struct dump_gpu, gpus->len - 1);
}

static void set_named(struct scanner *scanner, const char *name, const char *value)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);

    if (!scanner->names)
        scanner->names = vendor_names();

    const char *key =
        g_hash_table_lookup(scanner->names, name) ?: g_hash_table_lookup(scanner->names, lower);
    if (key && !scanner->gpu)
        start_gpu(scanner);
    if (key && scanner->gpu)
        set_figure(scanner->gpu, key, read_number(value, 1));
}

/* The first target names the GPU, and the same with features says more. */
static void set_gfx(struct dump_gpu *gpu, const char *value)
{
    struct world_device *device = &gpu->profile.device;

    gpu->amd = TRUE;
    device->vendor = WORLD_AMD;
    if (g_str_has_prefix(value, device->gfx) && !strchr(device->gfx, ':'))
        profile_set(&gpu->profile, "gfx", value, PROFILE_READ, NULL);
}

static void set_address(struct dump_gpu *gpu, const char *value)
{
    static const char *const keys[] = {"pciDomainID", "pciBusID", "pciDeviceID"};
    g_auto(GStrv) parts = g_strsplit(value, ":", 3);

    for (unsigned i = 0; i < G_N_ELEMENTS(keys) && parts[i]; i++)
        set_figure(gpu, keys[i], g_ascii_strtoll(parts[i], NULL, 16));
}

static void set_first(char *field, size_t size, const char *value)
{
    if (!*field)
        g_strlcpy(field, value, size);
}

static void apply_to_gpu(struct dump_gpu *gpu, const char *key, const char *value)
{
    /* On RDNA, HIP's multiprocessor is a pair of compute units. */
    int pair = gpu->profile.device.property[PROP_major] >= 10 ? 2 : 1;
    const char *star = strchr(key, '*');
    gint64 number = read_number(value, star ? g_ascii_strtoll(star + 1, NULL, 10) : 1);

    if (key[0] != '@') {
        g_autofree char *name = g_strndup(key, strcspn(key, "*="));
        set_figure(gpu, name, number);
    } else if (strcmp(key, "@name") == 0) {
        if (!gpu->named)
            g_strlcpy(gpu->profile.device.name, value, sizeof gpu->profile.device.name);
        gpu->named = gpu->profile.device.name[0] != '\0';
    } else if (strcmp(key, "@id") == 0) {
        set_first(gpu->id, sizeof gpu->id, value);
    } else if (strcmp(key, "@architecture") == 0) {
        set_first(gpu->architecture, sizeof gpu->architecture, value);
    } else if (strcmp(key, "@gfx") == 0) {
        set_gfx(gpu, value);
    } else if (strcmp(key, "@amd") == 0) {
        gpu->amd = TRUE;
    } else if (strcmp(key, "@address") == 0) {
        set_address(gpu, value);
    } else if (strcmp(key, "@bdf") == 0) {
        set_figure(gpu, "pciBusID", number >> 8);
        set_figure(gpu, "pciDeviceID", number >> 3 & 0x1f);
    } else if (strcmp(key, "@units") == 0) {
        set_figure(gpu, "multiProcessorCount", (number + pair - 1) / pair);
    } else if (strcmp(key, "@items") == 0) {
        set_figure(gpu, "maxThreadsPerMultiProcessor", MIN(number, G_MAXINT32) * pair);
    } else if (strcmp(key, "@reserved") == 0) {
        gpu->reserved = number;
    }
}

/* "@start" begins a GPU, "@open" does so if none has begun, and "@end" ends one. */
static void apply(struct scanner *scanner, const struct cursor *cursor)
{
    g_auto(GStrv) groups = g_match_info_fetch_all(cursor->match);
    struct dump *dump = scanner->dump;
    char **value = groups + 1;

    for (char **key = cursor->keys; *key; key++) {
        const char *equals = strchr(*key, '=');

        if (strcmp(*key, "@start") == 0 || (strcmp(*key, "@open") == 0 && !scanner->gpu))
            start_gpu(scanner);
        else if (strcmp(*key, "@end") == 0)
            scanner->gpu = NULL;
        else if (scanner->gpu && (equals || strcmp(*key, "@amd") == 0))
            apply_to_gpu(scanner->gpu, *key, equals ? equals + 1 : "");
        else if (!*value || strcmp(*key, "@open") == 0)
            continue;
        else if (strcmp(*key, "@named") == 0)
            set_named(scanner, value[0], value[1]);
        else if (strcmp(*key, "@count") == 0)
            dump->declared_count = read_number(*value++, 1);
        else if (strcmp(*key, "@release") == 0)
            set_first(dump->release, sizeof dump->release, *value++);
        else if (strcmp(*key, "@number") == 0)
            set_first(dump->number, sizeof dump->number, *value++);
        else if (scanner->gpu)
            apply_to_gpu(scanner->gpu, *key, *value++);
    }
}

/* Finds the next match at or after `from`. PCRE looks ahead for a pattern's letters in both cases
 * as far as it is let, at each try, so on a whole text it would take quadratic time. */
static void seek(struct cursor *cursor, const char *text, int length, int from)
{
    enum { STRIDE = 2048, LONGEST_MATCH = 1024 };

    for (; from < length; from += STRIDE) {
        g_clear_pointer(&cursor->match, g_match_info_free);
        if (g_regex_match_full(cursor->regex, text, MIN(length, from + STRIDE + LONGEST_MATCH),
                               from, 0, &cursor->match, NULL) &&
            g_match_info_fetch_pos(cursor->match, 0, &cursor->position, &cursor->end) &&
            cursor->position < from + STRIDE)
            return;
    }
    cursor->position = G_MAXINT;
}

static struct cursor open_cursor(const struct dump_rule *rule)
{
    g_autoptr(GString) pattern = g_string_new(rule->pattern);

    g_string_replace(pattern, " ", "\\s?", 0);
    return (struct cursor){
        .regex =
            g_regex_new(pattern->str, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL),
        .keys = g_strsplit(rule->keys, " ", -1),
    };
}

void dump_scan(const struct dump_format *format, const char *text, struct dump *dump)
{
    struct scanner scanner = {.dump = dump};
    int length = (int)strlen(text);
    unsigned count = 0;

    dump->gpus = g_array_new(FALSE, TRUE, sizeof(struct dump_gpu));
    while (format->rules[count].pattern)
        count++;

    struct cursor *cursors = g_new(struct cursor, count);
    for (unsigned i = 0; i < count; i++) {
        cursors[i] = open_cursor(&format->rules[i]);
        seek(&cursors[i], text, length, 0);
    }
    for (;;) {
        struct cursor *first = NULL;

        for (unsigned i = 0; i < count; i++)
            if (cursors[i].position < (first ? first->position : G_MAXINT))
                first = &cursors[i];
        if (!first)
            break;
        apply(&scanner, first);
        seek(first, text, length, first->end);
    }
    for (unsigned i = 0; i < count; i++) {
        g_match_info_free(cursors[i].match);
        g_regex_unref(cursors[i].regex);
        g_strfreev(cursors[i].keys);
    }
    g_free(cursors);
    g_clear_pointer(&scanner.names, g_hash_table_unref);
}
