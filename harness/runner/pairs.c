/* Finds the calls that each first fault opens, and chooses the pairs worth running. */
#include "harness/runner/pairs.h"

#include <string.h>

#include "harness/judge/mask.h"
#include "shims/world/api.h"
#include "shims/world/packages.h"

/* What a first fault leads to. Faults that differ only in their error share one, if the program
 * makes the same calls and ends alike. Those of different calls never do: the same clean-up code
 * has other things to clean up. */
struct opening {
    const struct sweep_rule *first; /* the earliest in the plan */
    unsigned alike;                 /* how many others there are */
    GArray *calls;                  /* struct sweep_call, without a site */
    guint64 calls_left_out;
};

struct pairs {
    const struct sweep_plan *clean;
    const struct sweep_options *options;
    GHashTable *openings;
    GHashTable *shown; /* the symptoms of single faults */
    unsigned firsts_ended;
    GPtrArray *rules;
    guint64 firsts_left_out, calls_left_out;
    gboolean calls_were_cut;
};

struct site {
    unsigned calls, calls_after; /* the latter after the fault */
    GArray *early;               /* struct sweep_call: the first of those */
};

struct reading {
    const struct sweep_rule *rule;
    unsigned per_site;
    gboolean has_fired;
    GHashTable *sites;
};

static void free_opening(void *opening)
{
    g_array_unref(((struct opening *)opening)->calls);
    g_free(opening);
}

static void free_site(void *site)
{
    g_array_unref(((struct site *)site)->early);
    g_free(site);
}

struct pairs *pairs_new(const struct sweep_plan *clean, const struct sweep_options *options)
{
    struct pairs *pairs = g_new(struct pairs, 1);

    *pairs = (struct pairs){clean, options,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_opening),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .rules = g_ptr_array_new_with_free_func(g_free)};
    return pairs;
}

void pairs_free(struct pairs *pairs)
{
    g_hash_table_unref(pairs->openings);
    g_hash_table_unref(pairs->shown);
    g_ptr_array_unref(pairs->rules);
    g_free(pairs);
}

static void read_call(const struct sweep_call *call, void *data)
{
    struct reading *reading = data;
    const struct sweep_rule *rule = reading->rule;
    struct site *site = g_hash_table_lookup(reading->sites, call->site);
    gboolean is_failed =
        !strcmp(api_function(call->function).plain_name, rule->function) &&
        (rule->is_onwards ? call->number >= rule->number : call->number == rule->number);

    if (!site) {
        site = g_new0(struct site, 1);
        site->early = g_array_new(FALSE, FALSE, sizeof *call);
        g_hash_table_insert(reading->sites, g_strdup(call->site), site);
    }
    site->calls++;
    if (reading->has_fired && !is_failed && site->calls_after++ < reading->per_site)
        g_array_append_vals(site->early, &(struct sweep_call){call->function, call->number, NULL},
                            1);
    reading->has_fired |= is_failed;
}

/* A retry through the same helper has the site of the call that it repeats, and only adds to its
 * count. A foreign-function library makes every call from one site, so any of those may be new. */
static gboolean is_opened(const struct pairs *pairs, const char *name, const struct site *site)
{
    return site->calls > GPOINTER_TO_UINT(g_hash_table_lookup(pairs->clean->sites, name)) ||
           g_regex_match_simple("[ /](libffi|_ctypes|_cffi_backend|(lib)?python[0-9])[^/]*$", name,
                                G_REGEX_RAW, 0);
}

static int compare_calls(const void *left, const void *right)
{
    const struct sweep_call *a = left, *b = right;

    return (int)a->function - (int)b->function ?: (int)a->number - (int)b->number;
}

static void add_opening(struct pairs *pairs, const struct sweep_rule *rule,
                        const struct trial *trial)
{
    g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_site);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct sweep_call));
    g_autoptr(GString) likeness = g_string_new(NULL);
    guint64 left_out = 0;

    sweep_read_calls(trial->calls_path, pairs->options, read_call,
                     &(struct reading){rule, pairs->options->per_site, FALSE, sites});
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(sites), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const struct site *site = g_hash_table_lookup(sites, name->data);

        g_string_append_printf(likeness, "%u %s", site->calls, (char *)name->data);
        if (!site->early->len || !is_opened(pairs, name->data, site))
            continue;
        g_array_append_vals(calls, site->early->data, site->early->len);
        left_out += site->calls_after - site->early->len;
    }
    if (!calls->len)
        return;
    g_array_sort(calls, compare_calls);
    g_string_append_printf(likeness, "%s %u %d %d %d %s %u", rule->function, rule->number,
                           rule->is_onwards, rule->is_sticky, trial->result.outcome,
                           trial->ending ?: "",
                           pairs->options->per_site == G_MAXUINT ? rule->position : 0);

    char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, likeness->str, likeness->len);
    const struct opening *other = g_hash_table_lookup(pairs->openings, key);
    struct opening opening = other && other->first->position < rule->position
                                 ? *other
                                 : (struct opening){rule, 0, calls, left_out};
    opening.alike = other ? other->alike + 1 : 0;
    g_array_ref(opening.calls);
    g_hash_table_insert(pairs->openings, key, g_memdup2(&opening, sizeof opening));
}

static int compare_openings(const void *a, const void *b)
{
    return (int)((const struct opening *)a)->first->position -
           (int)((const struct opening *)b)->first->position;
}

static void choose_rules(struct pairs *pairs)
{
    g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(pairs->openings), compare_openings);

    for (const GList *item = all; item; item = item->next) {
        const struct opening *opening = item->data;

        pairs->firsts_left_out += opening->alike;
        pairs->calls_left_out += opening->calls_left_out;
        for (unsigned i = 0; i < opening->calls->len && pairs->rules->len < SWEEP_MAX_RULES; i++)
            sweep_add_rules(pairs->rules, &g_array_index(opening->calls, struct sweep_call, i),
                            opening->first);
    }
}

/* The user's frames in the last traceback. A cause has only one, often a helper's that raises every
 * error. */
static char *callers_in(const char *text)
{
    const char *last = g_strrstr(text, "Traceback (most recent call last):");
    g_autoptr(GRegex) frame =
        last ? g_regex_new("  File \"([^<].*)\", line \\d+", G_REGEX_RAW, 0, NULL) : NULL;
    g_autoptr(GString) callers = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!last)
        return NULL;
    for (g_regex_match(frame, last, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *place = g_match_info_fetch(match, 0), *file = g_match_info_fetch(match, 1);

        g_string_append(callers, packages_hold(file) ? "" : place);
    }
    return mask_usual(callers->str);
}

static char *symptom_of(const struct result *result)
{
    g_autofree char *stack = result->outcome == OUTCOME_CRASHED
                                 ? g_strdup(result->stack)
                                 : callers_in(result->stack ?: result->err ?: "");

    return g_strjoin("\xff", outcome_names[result->outcome], result->cause ?: "", stack, NULL);
}

/* A failure that has no place of its own is named after the failed call. Under a pair that is the
 * second, although the first alone may have ended the same way. NULL for other failures. */
static char *ending_under(const struct sweep_rule *rule, const struct result *result)
{
    g_autofree char *after_call = g_strdup_printf(" after %s failed", rule->function);

    if (result->cause && !strstr(result->cause, after_call))
        return NULL;

    g_autofree char *message = mask_usual(result->message);
    return g_strdup_printf("%s\xfe%u\xfe%s", (rule->first ?: rule)->text, result->line, message);
}

gboolean pairs_add_first(struct pairs *pairs, const struct sweep_rule *rule,
                         const struct trial *trial)
{
    const struct result *result = &trial->result;

    if (outcome_is_bad(result->outcome)) {
        char *ending = ending_under(rule, result);

        g_hash_table_add(pairs->shown, symptom_of(result));
        if (ending)
            g_hash_table_add(pairs->shown, ending);
    }
    /* How far a run that hangs has come depends on time. */
    if (trial->calls_path && result->outcome <= OUTCOME_CRASHED)
        add_opening(pairs, rule, trial);
    pairs->calls_were_cut |= trial->calls_were_cut;
    if (++pairs->firsts_ended < pairs->clean->rules->len)
        return FALSE;
    choose_rules(pairs);
    return TRUE;
}

const GPtrArray *pairs_rules(const struct pairs *pairs)
{
    return pairs->rules;
}

GStrv pairs_gaps(const struct pairs *pairs)
{
    GPtrArray *gaps = g_ptr_array_new();

    if (pairs->firsts_left_out)
        g_ptr_array_add(
            gaps, g_strdup_printf("left out the pairs of each first fault (%" G_GUINT64_FORMAT
                                  " in all) that "
                                  "leads to the same calls as another error of the same call; "
                                  "--per-site all runs them",
                                  pairs->firsts_left_out));
    if (pairs->calls_left_out)
        g_ptr_array_add(
            gaps, g_strdup_printf("left out %" G_GUINT64_FORMAT " GPU calls after first faults: "
                                  "only the first %u from each call site are swept; --per-site "
                                  "changes that",
                                  pairs->calls_left_out, pairs->options->per_site));
    if (pairs->calls_were_cut)
        g_ptr_array_add(gaps, g_strdup("a first fault led to too many calls to record; the rest "
                                       "are left out"));
    if (pairs->rules->len >= SWEEP_MAX_RULES)
        g_ptr_array_add(gaps, g_strdup("the second level stops at the limit of a million cases"));
    g_ptr_array_add(gaps, NULL);
    return (GStrv)g_ptr_array_free(gaps, FALSE);
}

gboolean pairs_is_repeat(const struct pairs *pairs, const struct sweep_rule *rule,
                         const struct result *result)
{
    if (!outcome_is_bad(result->outcome) || result->outcome == OUTCOME_ERROR)
        return FALSE;

    g_autofree char *symptom = symptom_of(result);
    g_autofree char *ending = ending_under(rule, result);
    return g_hash_table_contains(pairs->shown, symptom) ||
           (ending && g_hash_table_contains(pairs->shown, ending));
}
