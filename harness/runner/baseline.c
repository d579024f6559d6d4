/* Matches failures by their likeness, and counts those that only their lines tell apart. */
#include "harness/runner/baseline.h"

#include <string.h>

#include "harness/runner/baseline_fit.h"
#include "reports/json_read.h"

/* The baseline's failures at one place. */
struct entry {
    struct likeness likeness;
    struct setting setting;
    char *label;
    unsigned cases;
    GHashTable *lines; /* their symptoms */
    gboolean is_found;

    /* Of this run's failures that agree with no earlier entry. */
    GPtrArray *claims;  /* struct result */
    GHashTable *places; /* theirs */
    unsigned room;      /* for so many places */
};

struct baseline {
    struct baseline_subject subject; /* with a reference to its `names`, and no other pointer */
    struct likener *likener;
    struct baseline_fit fit;
    GPtrArray *entries;
    GHashTable *by_key;        /* arrays of those */
    GHashTable *parents, *ran; /* the settings of this run's cases */
};

static void free_entry(void *data)
{
    struct entry *entry = data;

    g_free(entry->label);
    g_hash_table_unref(entry->lines);
    g_ptr_array_unref(entry->claims);
    g_hash_table_unref(entry->places);
    g_free(entry);
}

void baseline_free(struct baseline *baseline)
{
    g_ptr_array_unref(baseline->entries);
    g_hash_table_unref(baseline->by_key);
    g_hash_table_unref(baseline->parents);
    g_hash_table_unref(baseline->ran);
    g_hash_table_unref(baseline->subject.names);
    baseline_fit_clear(&baseline->fit);
    likener_free(baseline->likener);
    g_free(baseline);
}

/* An error says that a case showed nothing, so it is never known. */
static gboolean can_be_known(enum outcome outcome)
{
    return outcome_is_bad(outcome) && outcome != OUTCOME_ERROR;
}

static struct setting setting_of(const struct baseline *baseline, const struct result *result,
                                 const char *root)
{
    return likeness_setting(baseline->likener, result, baseline_fit_file(result->file, root),
                            !g_hash_table_contains(baseline->subject.names, result->name));
}

static char *label_of(const struct result *result, const struct setting *setting)
{
    g_autofree char *headline = result_headline(result);

    if (setting->swept)
        return g_steal_pointer(&headline);
    return g_strdup_printf("%s%s%s: %s", result->file, *result->file ? ": " : "", result->name,
                           headline);
}

static struct entry *find_entry(const GPtrArray *entries, const struct likeness *likeness)
{
    for (unsigned i = 0; i < entries->len; i++) {
        struct entry *entry = entries->pdata[i];

        if (entry->likeness.place == likeness->place && likeness_agrees(&entry->likeness, likeness))
            return entry;
    }
    return NULL;
}

static void add_failure(struct baseline *baseline, const struct result *result,
                        enum outcome outcome)
{
    const struct setting setting = setting_of(baseline, result, baseline->fit.old_root);
    const struct likeness likeness = likeness_of(baseline->likener, result, outcome, &setting);
    GPtrArray *alike = g_hash_table_lookup(baseline->by_key, likeness.key);

    if (!alike)
        g_hash_table_insert(baseline->by_key, (char *)likeness.key, alike = g_ptr_array_new());

    struct entry *entry = find_entry(alike, &likeness);
    if (!entry) {
        entry = g_new(struct entry, 1);
        *entry = (struct entry){likeness,
                                setting,
                                label_of(result, &setting),
                                .lines = g_hash_table_new(NULL, NULL),
                                .claims = g_ptr_array_new(),
                                .places = g_hash_table_new(NULL, NULL)};
        g_ptr_array_add(baseline->entries, entry);
        g_ptr_array_add(alike, entry);
    }
    entry->cases++;
    likeness_add_symptoms(baseline->likener, result, outcome, FALSE, entry->lines);
}

struct baseline *baseline_open(const char *folder, const struct baseline_subject *subject,
                               GError **error)
{
    g_autoptr(Results) old = results_read(folder, error);
    g_autoptr(Baseline) baseline = g_new(struct baseline, 1);

    *baseline = (struct baseline){
        {.names = g_hash_table_ref(subject->names), subject->is_narrowed, subject->depth},
        likener_new(),
        .entries = g_ptr_array_new_with_free_func(free_entry),
        .by_key = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .parents = g_hash_table_new(NULL, NULL),
        .ran = g_hash_table_new(NULL, NULL)};
    if (!old || !baseline_fit(&baseline->fit, baseline->likener, folder, old, subject, error)) {
        g_prefix_error(error, "--baseline: ");
        return NULL;
    }
    results_sort(old);
    for (unsigned i = 0; i < old->cases->len; i++) {
        const struct result *result = old->cases->pdata[i];
        enum outcome outcome = result_own_outcome(result);

        if (can_be_known(outcome) && baseline_fit_has(&baseline->fit, result))
            add_failure(baseline, result, outcome);
    }
    return g_steal_pointer(&baseline);
}

static gboolean has_all(GHashTable *lines, GHashTable *wanted)
{
    GHashTableIter each;
    void *line;

    g_hash_table_iter_init(&each, wanted);
    while (g_hash_table_iter_next(&each, &line, NULL))
        if (!g_hash_table_contains(lines, line))
            return FALSE;
    return TRUE;
}

void baseline_judge(struct baseline *baseline, struct results *results, struct result *result)
{
    if (result->outcome == OUTCOME_SKIPPED || result->outcome == OUTCOME_ERROR)
        return;

    const struct setting setting = setting_of(baseline, result, baseline->fit.root);
    g_hash_table_add(baseline->ran, (char *)setting.whole);
    if (setting.swept)
        g_hash_table_add(baseline->parents, (char *)setting.parent);
    if (!can_be_known(result->outcome))
        return;

    const struct likeness now = likeness_of(baseline->likener, result, result->outcome, &setting);
    const GPtrArray *alike = g_hash_table_lookup(baseline->by_key, now.key);
    g_autoptr(GHashTable) complaints = g_hash_table_new(NULL, NULL);
    struct entry *first = NULL;
    gboolean counts_cases = FALSE;
    unsigned places = 0, cases = 0;

    if (alike)
        likeness_add_symptoms(baseline->likener, result, result->outcome, TRUE, complaints);
    for (unsigned i = 0; alike && i < alike->len; i++) {
        struct entry *entry = alike->pdata[i];

        if (!likeness_agrees(&entry->likeness, &now) || !has_all(entry->lines, complaints))
            continue;
        first = first ?: entry;
        entry->is_found = TRUE;
        counts_cases |=
            !entry->likeness.place || !now.place || likeness_lacks_frames(&entry->likeness, &now);
        places++;
        cases += entry->cases;
    }
    if (!first)
        return;
    first->room = MAX(first->room, counts_cases ? cases : places);
    g_hash_table_add(first->places, (char *)(counts_cases ? result->name : now.place));
    g_ptr_array_add(first->claims, result);
    results_set_known(results, result, TRUE);
}

/* A finding that this run had no chance to show is not gone. */
static gboolean was_tried(const struct baseline *baseline, const struct setting *setting)
{
    const struct baseline_subject *subject = &baseline->subject;

    return g_hash_table_contains(baseline->ran, setting->whole) ||
           (setting->swept && setting->swept <= subject->depth && !subject->is_narrowed &&
            g_hash_table_contains(baseline->parents, setting->parent));
}

void baseline_settle(struct baseline *baseline, struct results *results)
{
    for (unsigned i = 0; i < baseline->entries->len; i++) {
        const struct entry *entry = baseline->entries->pdata[i];
        unsigned count = g_hash_table_size(entry->places);

        if (entry->is_found)
            g_hash_table_add(results->found, g_strdup(entry->label));
        else if (!results->interrupted && was_tried(baseline, &entry->setting))
            g_hash_table_add(results->gone, g_strdup(entry->label));
        for (unsigned k = 0; count > entry->room && k < entry->claims->len; k++) {
            results_set_known(results, entry->claims->pdata[k], FALSE);
            results_warn(results, entry->claims->pdata[k],
                         "more findings look alike than the baseline has, and nothing tells which "
                         "of them is new");
        }
    }
}
