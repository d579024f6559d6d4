/* Bisects for the shortest start of the list that gives the behaviour. Its last member is a cause;
 * the next lies before it. */
#include "harness/explain/search.h"

#include <string.h>

/* Whether the behaviour shows under a set. */
typedef gboolean trier(const struct search *search, const GPtrArray *given, const GPtrArray *set);

static GPtrArray *join(const GPtrArray *first, unsigned count, const GPtrArray *second)
{
    GPtrArray *both = g_ptr_array_new();

    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(both, first->pdata[i]);
    g_ptr_array_extend(both, (GPtrArray *)second, NULL, NULL);
    return both;
}

static const struct run *run_as_written(const struct search *search, const GPtrArray *first,
                                        const GPtrArray *second, enum run_manner manner)
{
    g_autoptr(GPtrArray) both = join(first, first->len, second);
    const struct recipe mixed = mixture_spell(search->pairing, both);

    return runs_on(search->runs, &mixed, manner);
}

const struct run *search_isolated(const struct search *search, const GPtrArray *chosen,
                                  const struct difference *without, enum run_manner manner)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_copy((GPtrArray *)chosen, NULL, NULL);

    g_ptr_array_remove(rest, (void *)without);
    mixture_repair(search->pairing, rest);
    g_autoptr(GPtrArray) pins = mixture_pins(search->pairing, rest);
    return run_as_written(search, rest, pins, manner);
}

static gboolean try_isolated(const struct search *search, const GPtrArray *given,
                             const GPtrArray *set)
{
    (void)given;
    return behaviour_matches(&search->behaviour, search_isolated(search, set, NULL, RUN_ONCE));
}

static gboolean try_pins(const struct search *search, const GPtrArray *given, const GPtrArray *set)
{
    return behaviour_matches(&search->behaviour, run_as_written(search, given, set, RUN_ONCE));
}

/* The first few are the likeliest, and the last may be the whole GPU, which no halving would beat.
 */
static unsigned next_length(unsigned too_few, unsigned enough, unsigned all)
{
    enum { LIKELY = 8 };
    unsigned doubled = MAX(too_few * 2, 1);

    if (enough == all && doubled < enough)
        return doubled <= LIKELY ? doubled : enough - 1;
    return (too_few + enough) / 2;
}

/* The behaviour must show under all of `suspects`. */
static GPtrArray *shrink(const struct search *search, trier *try, const GPtrArray *given,
                         const GPtrArray *suspects)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    unsigned enough = suspects->len;

    while (enough && !try(search, given, found)) {
        for (unsigned too_few = 0; enough - too_few > 1;) {
            unsigned length = next_length(too_few, enough, suspects->len);
            g_autoptr(GPtrArray) set = join(suspects, length, found);

            *(try(search, given, set) ? &enough : &too_few) = length;
        }
        g_ptr_array_insert(found, 0, suspects->pdata[--enough]);
    }
    /* One difference can undo another, so a later find may have made an earlier one needless. */
    for (unsigned i = 0; i < found->len;) {
        void *left_out = g_ptr_array_steal_index(found, i);

        if (try(search, given, found))
            i = 0;
        else
            g_ptr_array_insert(found, (int)i++, left_out);
    }
    return g_steal_pointer(&found);
}

unsigned search_estimate(const struct search *search, unsigned causes)
{
    enum { FIRST_TRIES = 6, CHECKS_OF_EACH = 4 };
    unsigned count = search->pairing->differences->len;

    return FIRST_TRIES + MIN(causes, count) * (g_bit_storage(count) + CHECKS_OF_EACH);
}

static gboolean is_same(struct symptom a, struct symptom b)
{
    return a.stream == b.stream && a.line == b.line;
}

/* A gfx target comes with features, such as xnack, that seldom matter. */
static void drop_features(const struct search *search, const GPtrArray *causes,
                          struct difference *cause)
{
    const struct difference whole = *cause;

    if (strcmp(cause->key, "gfx") != 0)
        return;
    cause->value = arena_copy(search->pairing->arena, whole.value, strcspn(whole.value, "\\"));
    cause->was = arena_copy(search->pairing->arena, whole.was, strcspn(whole.was, "\\"));
    if (strcmp(cause->value, cause->was) == 0 || !try_isolated(search, NULL, causes))
        *cause = whole;
}

GPtrArray *search_causes(struct search *search)
{
    for (;;) {
        GPtrArray *causes = shrink(search, try_isolated, NULL, search->pairing->differences);
        const struct behaviour was = search->behaviour,
                               now = behaviour_of(search->a, search->b, runs_all(search->runs));

        if (runs_stopped(search->runs) || behaviour_matches(&now, search->b) ||
            (is_same(now.words, was.words) && is_same(now.place, was.place))) {
            for (unsigned i = 0; i < causes->len; i++)
                drop_features(search, causes, causes->pdata[i]);
            return causes;
        }
        search->behaviour = now;
        g_ptr_array_unref(causes);
    }
}

GPtrArray *search_spelling(const struct search *search, const GPtrArray *causes)
{
    g_autoptr(GPtrArray) pins = mixture_pins(search->pairing, causes);
    g_autoptr(GPtrArray) needed = shrink(search, try_pins, causes, pins);

    return join(causes, causes->len, needed);
}
