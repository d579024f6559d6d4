/* The course of an inquiry: the two machines, the search, its check, and what is printed. */
#include "harness/explain/explain.h"

#include <stdio.h>
#include <string.h>

#include "harness/explain/account.h"
#include "harness/explain/edge.h"
#include "harness/explain/reading.h"
#include "harness/explain/regression.h"
#include "harness/explain/versus.h"

/* How often a verdict is run again. A program that fails every other time then gets a wrong one
 * about once in sixty inquiries. */
enum { CONFIRMATIONS = 3 };

static void foretell(const struct inquiry *inquiry, const struct runs *runs, unsigned more,
                     const char *what)
{
    fflush(stdout);
    if (runs_count(runs) + more > inquiry->max_runs)
        inquiry->warn("%s may take about %u runs in all, and will stop at the limit of %u; "
                      "--max-runs raises it",
                      what, runs_count(runs) + more, inquiry->max_runs);
}

/* Whether `again`, on the same machine as `first`, agrees with it about the behaviour. */
static gboolean agrees(const struct inquiry *inquiry, const struct runs *runs,
                       const struct behaviour *behaviour, const struct run *first,
                       const struct run *again)
{
    if (!first || !again)
        return !runs_stopped(runs);
    if (behaviour_matches(behaviour, first) == behaviour_matches(behaviour, again))
        return TRUE;
    puts("flaky: two runs on one machine differ");
    account_run(inquiry, runs, first, again);
    account_run(inquiry, runs, again, first);
    if (first->outcome == again->outcome && strcmp(first->ending, again->ending) == 0)
        puts("--ignore REGEX leaves out text that does not matter");
    return FALSE;
}

static gboolean repeats(const struct inquiry *inquiry, struct runs *runs, const struct run *run,
                        const struct run *other)
{
    const struct run *again = runs_on(runs, &run->recipe, RUN_AGAIN);
    const struct behaviour behaviour = behaviour_of(run, other, runs_all(runs));

    return agrees(inquiry, runs, &behaviour, run, again);
}

/* Runs again all that the answer rests on, and the answer itself as `reproduce` gives it. Returns
 * that run, or NULL. */
static const struct run *confirm(const struct inquiry *inquiry, const struct search *search,
                                 const GPtrArray *causes, const GPtrArray *spelling)
{
    const struct recipe mixed = mixture_spell(search->pairing, spelling);
    const struct run *first = runs_on(search->runs, &mixed, RUN_ONCE);

    if (first && !behaviour_matches(&search->behaviour, first)) {
        puts("flaky: the same machine, under other flags, behaves differently");
        account_run(inquiry, search->runs, first, search->a);
        return NULL;
    }
    for (unsigned i = 0; i < causes->len; i++) {
        const struct run *without = search_isolated(search, causes, causes->pdata[i], RUN_ONCE);

        if (!agrees(inquiry, search->runs, &search->behaviour, without,
                    search_isolated(search, causes, causes->pdata[i], RUN_AGAIN)))
            return NULL;
    }
    for (unsigned i = 0; i < CONFIRMATIONS; i++)
        if (!agrees(inquiry, search->runs, &search->behaviour, first,
                    runs_on(search->runs, &mixed, RUN_AGAIN)))
            return NULL;
    return first;
}

static void print_details(const struct inquiry *inquiry, const struct search *search,
                          const GPtrArray *causes, const GPtrArray *spelling)
{
    g_auto(GStrv) readings = reading_find(search, causes);
    unsigned more = 0;

    for (char **reading = readings; *reading; reading++)
        printf("read: %s\n", *reading);
    for (unsigned i = 0; i < causes->len; i++)
        more += edge_estimate(causes->pdata[i]);
    foretell(inquiry, search->runs, more, "finding the edges");
    for (unsigned i = 0; i < causes->len; i++) {
        const struct difference *cause = causes->pdata[i];
        g_autofree char *edge = edge_estimate(cause) ? edge_find(search, spelling, cause) : NULL;

        if (edge)
            printf("edge: %s\n", edge);
    }
}

/* Returns the scenario, or a comment on why there is none. */
static char *print_answer(const struct inquiry *inquiry, const struct search *search,
                          const GPtrArray *causes, const GPtrArray *spelling,
                          const struct run *mixed)
{
    g_autofree char *cause = account_cause(inquiry, search->pairing, spelling);
    g_autofree char *versus = account_label(inquiry, search->b);
    g_autoptr(GError) error = NULL;

    printf("cause: %s\n", cause);
    account_causes(search->pairing, causes, spelling);
    print_details(inquiry, search, causes, spelling);
    printf("reproduce: %s\n", mixed->reproduce);
    char *scenario = search->behaviour.kind == BEHAVIOUR_PASS
                         ? regression_scenario(inquiry, search->b, mixed, versus, &error)
                         : regression_scenario(inquiry, mixed, search->b, cause, &error);
    return scenario ?: g_strdup_printf("# There is none: %s\n", error->message);
}

/* A failure seldom has more than two, but each line of output may have its own. */
static unsigned guess_causes(const struct search *search)
{
    g_auto(GStrv) out =
        behaviour_own_lines(&search->a->out, &search->b->out, search->behaviour.view);
    g_auto(GStrv) err =
        behaviour_own_lines(&search->a->err, &search->b->err, search->behaviour.view);

    return MAX(2, search->behaviour.kind == BEHAVIOUR_OUTPUT
                      ? g_strv_length(out) + g_strv_length(err)
                      : 0);
}

static char *find_cause(const struct inquiry *inquiry, struct search *search)
{
    GPtrArray *differences = search->pairing->differences;
    gboolean read[PROP_COUNT] = {FALSE};

    reading_mark(search->a, read);
    reading_mark(search->b, read);
    differences_prefer(differences, read);
    foretell(inquiry, search->runs, search_estimate(search, guess_causes(search)), "the search");

    g_autoptr(GPtrArray) causes = search_causes(search);
    g_autoptr(GPtrArray) spelling = search_spelling(search, causes);
    const struct run *mixed = confirm(inquiry, search, causes, spelling);
    if (mixed)
        return print_answer(inquiry, search, causes, spelling, mixed);
    if (runs_stopped(search->runs) && !runner_interruption()) {
        g_autofree char *suspects = account_cause(inquiry, search->pairing, causes);

        printf("suspects: %s\n", suspects);
    }
    return NULL;
}

static void print_alike(const struct search *search)
{
    const struct run *a = search->a, *b = search->b;

    if (a->outcome != OUTCOME_PASSED)
        puts("alike: the command fails in the same way on both");
    else if (strcmp(a->out.masked, b->out.masked) != 0 || strcmp(a->err.masked, b->err.masked) != 0)
        puts("alike: the command passes on both, and its output differs only in the GPU's name");
    else if (MAX(strlen(a->out.raw), strlen(a->err.raw)) < RESULTS_MAX_OUTPUT)
        puts("alike: the command passes on both, with the same output");
    else
        printf("alike: the command passes on both, and the last %d KiB of output are the same\n",
               RESULTS_MAX_OUTPUT >> 10);
}

static void warn_of_rules(const struct inquiry *inquiry, const struct run *a)
{
    fflush(stdout);
    if (a->unfired_rules && !(inquiry->runner.allow & ALLOW_UNFIRED_RULE))
        inquiry->warn("a rule of --fault never fired");
}

/* Returns the scenario if there is a cause. */
static char *inquire(const struct inquiry *inquiry, struct runs *runs, struct arena *arena)
{
    foretell(inquiry, runs, 1 + versus_estimate(inquiry) + 2 * CONFIRMATIONS,
             inquiry->versus ? "comparing the two machines" : "finding a machine to compare with");
    const struct run *a = runs_on(runs, &inquiry->a, RUN_ONCE);
    const struct run *b = a ? versus_choose(inquiry, runs, a, arena) : NULL;

    if (!a)
        return NULL;
    warn_of_rules(inquiry, a);
    account_run(inquiry, runs, a, b);
    if (!b) {
        if (!runs_stopped(runs))
            puts("no other GPU of the catalog passes; name a machine with --versus");
        return NULL;
    }
    account_run(inquiry, runs, b, a);
    if (!repeats(inquiry, runs, a, b) || !repeats(inquiry, runs, b, a))
        return NULL;

    g_autoptr(Pairing) pairing = pairing_new(&a->recipe, &b->recipe, arena);
    struct search search = {runs, pairing, a, b, behaviour_of(a, b, runs_all(runs))};
    if (!behaviour_matches(&search.behaviour, b))
        return find_cause(inquiry, &search);
    for (unsigned i = 1; i < CONFIRMATIONS; i++)
        if (!repeats(inquiry, runs, a, b) || !repeats(inquiry, runs, b, a))
            return NULL;
    print_alike(&search);
    return NULL;
}

gboolean explain(const struct inquiry *inquiry, GError **error)
{
    struct arena arena = {0};
    struct runs *runs = runs_new(inquiry, &arena);
    g_autofree char *scenario = inquire(inquiry, runs, &arena);
    unsigned count = runs_count(runs);

    printf("runs: %u%s\n", count,
           runs_stopped(runs) && count == inquiry->max_runs
               ? ", stopped at the limit; --max-runs raises it"
               : "");
    if (scenario)
        printf("scenario:\n%s", scenario);
    gboolean is_sound = runs_end(runs, error);
    arena_clear(&arena);
    return is_sound && scenario;
}
