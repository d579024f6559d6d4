/* Resolves --fault values: named faults here, rules in rule.c. */
#include <string.h>

#include "harness/machine/fields.h"
#include "harness/machine/machine.h"
#include "harness/machine/rule.h"

/* After "none", in the order of enum world_fault's bits. Each has a file in catalog/faults/. */
static const char *const names[] = {"none",
                                    "no-gpu",
                                    "no-driver",
                                    "stub-driver",
                                    "old-driver",
                                    "driver-mismatch",
                                    "system-not-ready",
                                    "unknown-error",
                                    "no-nvml",
                                    "gpu-lost",
                                    "device-busy",
                                    "out-of-memory",
                                    "ecc-error",
                                    "missing",
                                    NULL};

enum { MISSING = G_N_ELEMENTS(names) - 2 };
G_STATIC_ASSERT(1 << (MISSING - 2) == WORLD_ECC_ERROR);

GStrv catalog_fault_names(void)
{
    GStrv copy = g_strdupv((char **)names);

    g_clear_pointer(&copy[MISSING], g_free);
    return copy;
}

/* Any library's symbol may go missing, but one of the faked APIs can be checked for a slip. */
static gboolean check_symbol(const char *name, GError **error)
{
    if (!g_regex_match_simple("^(cu|cuda|hip|nvml)[A-Z]\\w*$", name, G_REGEX_RAW, 0))
        return TRUE;
    g_autoptr(GArray) ids = functions_match(name, error);
    return ids != NULL;
}

static gboolean add_missing(struct world_faults *faults, const GArray *fields, unsigned *offset,
                            GError **error)
{
    static const char *const kinds[] = {"library", "symbol", NULL};

    if (fields->len == 1)
        return fields_fail(error, "'missing' needs :library=NAME or :symbol=NAME");
    for (unsigned i = 1; i < fields->len; i++) {
        const struct field *field = &g_array_index(fields, struct field, i);
        gboolean library = strcmp(field->key, "library") == 0;
        uint32_t *count = library ? &faults->missing_library_count : &faults->missing_symbol_count;
        const size_t size = sizeof faults->missing_symbols[0];

        *offset = field->key_offset;
        if (!g_strv_contains(kinds, field->key))
            return suggest_unknown(error, "key", field->key, kinds);
        *offset = field->value_offset;
        if (!field->value || !*field->value || strlen(field->value) >= size)
            return fields_fail(error, "'%s' needs a name of 1 to %zu bytes", field->key, size - 1);
        if (!library && !check_symbol(field->value, error))
            return FALSE;
        if (*count == WORLD_MAX_MISSING)
            return fields_fail(error, "the limit is %d of missing:%s", WORLD_MAX_MISSING,
                               field->key);
        g_strlcpy((library ? faults->missing_libraries : faults->missing_symbols)[(*count)++],
                  field->value, size);
    }
    return TRUE;
}

static gboolean add_named(struct world_faults *faults, unsigned index, const GArray *fields,
                          const struct world_machine *machine, unsigned *offset, GError **error)
{
    static const char *const keys[] = {"device", NULL};
    unsigned fault = index ? 1U << (index - 1) : 0;
    gboolean per_gpu = fault >= WORLD_GPU_LOST;

    if (fields->len == 1) {
        faults->machine |= fault;
        for (unsigned gpu = 0; per_gpu && gpu < WORLD_MAX_DEVICES; gpu++)
            faults->gpu[gpu] |= fault;
    }
    for (unsigned i = 1; i < fields->len; i++) {
        const struct field *field = &g_array_index(fields, struct field, i);
        gint64 gpu;

        *offset = field->key_offset;
        if (!per_gpu)
            return fields_fail(error, "'%s' is a state of the whole machine, and takes no '%.200s'",
                               names[index], field->key);
        if (strcmp(field->key, "device") != 0)
            return suggest_unknown(error, "key", field->key, keys);
        *offset = field->value_offset;
        if (!fields_integer("device", field->value ? field->value : "", 0, WORLD_MAX_DEVICES - 1,
                            &gpu, error))
            return FALSE;
        if (gpu >= machine->gpu_count)
            return fields_fail(error, "there is no device %d: this machine has %u GPU%s", (int)gpu,
                               machine->gpu_count, machine->gpu_count == 1 ? "" : "s");
        faults->gpu[gpu] |= fault;
    }
    return TRUE;
}

static gboolean add_fault(struct world_faults *faults, const char *text,
                          const struct world_machine *machine, unsigned *offset, GError **error)
{
    g_autoptr(GArray) fields = fields_split(text, 0, strlen(text), offset, error);

    if (!fields)
        return FALSE;

    const char *head = g_array_index(fields, struct field, 0).key;
    *offset = 0;
    if (!*head)
        return fields_fail(error, "a fault's name is missing here; see 'gpufault list faults'");
    for (unsigned i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(head, names[i]) == 0)
            return i == MISSING ? add_missing(faults, fields, offset, error)
                                : add_named(faults, i, fields, machine, offset, error);

    g_autoptr(GArray) functions =
        functions_match_among(head, fields->len > 1 ? "function or fault" : "fault", names, error);
    if (!functions)
        return FALSE;
    if (faults->rule_count == WORLD_MAX_RULES)
        return fields_fail(error, "the limit is %d rules at a time", WORLD_MAX_RULES);

    struct world_rule *rule = &faults->rules[faults->rule_count++];
    g_strlcpy(rule->text, text, sizeof rule->text);
    return rule_parse(fields, functions, rule, offset, error);
}

struct world_faults *faults_resolve(const char *const *texts, const struct world_machine *machine,
                                    struct machine_place *place, GError **error)
{
    struct world_faults *faults = g_new0(struct world_faults, 1);
    struct machine_place unwanted;

    place = place ? place : &unwanted;
    for (unsigned i = 0; texts && texts[i]; i++) {
        *place = (struct machine_place){.key = "fault", .index = i};
        if (!add_fault(faults, texts[i], machine, &place->offset, error)) {
            g_free(faults);
            return NULL;
        }
    }
    return faults;
}
