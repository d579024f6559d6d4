/* Takes single cases through a runner whose workers stay warm between them. */
#include "harness/explain/runs.h"

#include <stdio.h>
#include <string.h>

#include "harness/explain/behaviour.h"

enum { MOST_TRACE = 1 << 20 };

struct runs {
    const struct inquiry *inquiry;
    struct arena *arena;
    struct runner *runner;
    struct world_machine *machine_a;
    GHashTable *by_flags;
    GPtrArray *all;
    unsigned count;
    gboolean is_stopped, has_long_trace;
    GError *error;

    /* The one that is running. */
    struct scenario_case *made;
    enum run_manner manner;
    struct run *done;
};

static gboolean prepare(void *data, struct ticket ticket, struct trial *trial, GError **error)
{
    struct runs *runs = data;

    (void)ticket;
    (void)error;
    trial->made = g_steal_pointer(&runs->made);
    trial->is_command = trial->keeps_details = TRUE;
    trial->starts_afresh = runs->manner != RUN_ONCE;
    /* Tracing slows a program of very many calls, and only the first are kept. */
    trial->traces_calls = runs->manner == RUN_AGAIN && !runs->has_long_trace;
    return TRUE;
}

static const char *keep(struct runs *runs, const char *text)
{
    return text ? arena_copy(runs->arena, text, strlen(text)) : "";
}

static struct stream keep_stream(struct runs *runs, const char *text,
                                 const struct world_machine *machine)
{
    const char *masked = arena_take(runs->arena, mask_apply(runs->inquiry->mask, text));
    struct stream stream = {.raw = keep(runs, text), .masked = masked};

    for (enum view view = 0; view < VIEWS; view++)
        stream.views[view] =
            arena_take(runs->arena, behaviour_view(masked, view, machine, runs->machine_a));
    return stream;
}

static const char *keep_trace(struct runs *runs, const char *path)
{
    FILE *file = path ? fopen(path, "re") : NULL;

    if (!file)
        return "";
    g_autofree char *text = g_malloc(MOST_TRACE);
    size_t length = fread(text, 1, MOST_TRACE, file);
    fclose(file);
    runs->has_long_trace |= length == MOST_TRACE;
    return arena_take(runs->arena, g_utf8_make_valid(text, (gssize)length));
}

static void conclude(void *data, struct ticket ticket, struct trial *trial)
{
    struct runs *runs = data;
    const struct inquiry *inquiry = runs->inquiry;
    const struct result *result = &trial->result;
    const struct world_machine *machine = trial->made->machine;
    g_autofree char *message = g_strndup(result->message, strcspn(result->message ?: "", "\n"));
    guint64 rules = (G_GUINT64_CONSTANT(1) << trial->made->faults->rule_count) - 1;

    runs->done = arena_new(runs->arena, struct run, 1);
    *runs->done = (struct run){
        .recipe = *(const struct recipe *)ticket.data,
        .outcome = result->outcome,
        .ending = keep(runs, trial->ending),
        .out = keep_stream(runs, result->out, machine),
        .err = keep_stream(runs, result->err, machine),
        .message = keep_stream(runs, message, machine),
        .cause = arena_take(runs->arena, mask_apply(inquiry->mask, result->cause)),
        .warnings = keep(runs, result->warnings),
        .trace = runs->manner == RUN_AGAIN ? keep_trace(runs, trial->calls_path) : NULL,
        .fault_stack = keep(runs, result->fault_stack),
        .fault_site = keep(runs, trial->fault_site),
        .reproduce = arena_take(runs->arena, inquiry->reproduce(inquiry->data, trial)),
        .unfired_rules = rules & ~trial->rules_fired,
    };
}

struct runs *runs_new(const struct inquiry *inquiry, struct arena *arena)
{
    struct runs *runs = g_new(struct runs, 1);
    struct runner_options options = inquiry->runner;

    *runs = (struct runs){
        inquiry,
        arena,
        .machine_a = machine_resolve(&inquiry->a.spec, NULL, NULL),
        .by_flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .all = g_ptr_array_new(),
    };
    options.jobs = 1;
    runs->runner = runner_new(&options, &(struct runner_client){prepare, conclude, runs});
    return runs;
}

gboolean runs_end(struct runs *runs, GError **error)
{
    runner_run(runs->runner, runs->error ? NULL : &runs->error);
    runner_free(runs->runner);
    gboolean is_sound = !runs->error;
    if (runs->error)
        g_propagate_error(error, runs->error);
    g_hash_table_unref(runs->by_flags);
    g_ptr_array_unref(runs->all);
    g_free(runs->machine_a);
    g_free(runs);
    return is_sound;
}

static struct scenario_case *make_case(const struct inquiry *inquiry, const struct recipe *recipe,
                                       enum run_manner manner)
{
    g_autofree struct world_machine *machine = machine_resolve(&recipe->spec, NULL, NULL);
    g_autofree struct world_faults *faults =
        machine ? faults_resolve(recipe->faults, machine, NULL, NULL) : NULL;
    /* Only a case that fails has its stack described. */
    const struct step step = {
        .kind = STEP_RUN,
        .argv = inquiry->argv,
        .expect.exit = manner == RUN_FOR_STACK ? (struct exit_set){.signals = 0} : inquiry->exit};

    if (!faults)
        return NULL;
    struct scenario_case *made = scenario_case_of_command(inquiry->argv[0], &recipe->spec, machine,
                                                          recipe->faults, faults, &step);
    made->allow = ALLOW_UNFIRED_RULE;
    return made;
}

const struct run *runs_on(struct runs *runs, const struct recipe *recipe, enum run_manner manner)
{
    g_autofree char *flags = runs->inquiry->flags(&recipe->spec, recipe->faults);
    struct run *known = g_hash_table_lookup(runs->by_flags, flags);
    gboolean had_long_trace = runs->has_long_trace;

    if (known && (manner == RUN_ONCE || (manner == RUN_TRACED && known->trace)))
        return known;
    runs->is_stopped |= runs->count == runs->inquiry->max_runs;
    if (runs->is_stopped || !(runs->made = make_case(runs->inquiry, recipe, manner)))
        return NULL;
    runs->manner = manner == RUN_TRACED ? RUN_AGAIN : manner;
    runs->done = NULL;
    runner_add(runs->runner, runs->made, (struct ticket){.data = (void *)recipe});
    if (!runs->error)
        runner_drain(runs->runner, &runs->error);
    g_clear_pointer(&runs->made, scenario_case_free);
    runs->is_stopped = !runs->done;
    runs->count += runs->done != NULL;
    if (!runs->done || manner == RUN_FOR_STACK)
        return runs->done;
    if (known && !known->trace)
        known->trace = runs->done->trace;
    /* The trace may be what took the time. */
    if (runs->done->outcome == OUTCOME_HUNG && runs->has_long_trace && !had_long_trace)
        return runs_on(runs, recipe, RUN_AGAIN);
    g_ptr_array_add(runs->all, runs->done);
    if (!known)
        g_hash_table_insert(runs->by_flags, g_steal_pointer(&flags), runs->done);
    return runs->done;
}

gboolean runs_stopped(const struct runs *runs)
{
    return runs->is_stopped;
}

unsigned runs_count(const struct runs *runs)
{
    return runs->count;
}

const GPtrArray *runs_all(const struct runs *runs)
{
    return runs->all;
}
