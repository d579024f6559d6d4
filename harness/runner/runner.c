/* Hands cases to jobs, and waits for all of them in one thread. */
#include "harness/runner/runner.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/input/suggest.h"
#include "harness/process/tree.h"
#include "harness/runner/job.h"
#include "harness/session/scratch.h"

enum { TICK = 50 * 1000 /* microseconds */, POLLED_PER_JOB = 3 };

static const int caught_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interruption, is_reporting;

struct runner {
    struct runner_options options;
    struct runner_client client;
    struct symbols *symbols;
    struct sharing *sharing;
    GHashTable *groups; /* by what their workers have in common */
    GQueue waiting;     /* the groups that may have tickets, least recently chosen first */
    guint8 registration[sizeof((struct world_rule *)0)->functions];
    struct job *jobs;
    struct sigaction replaced[G_N_ELEMENTS(caught_signals)];
};

/* One step of ours, such as a user's regex, can outlast any patience. The report is then lost. */
static void give_up(int number)
{
    (void)number;
    tree_end();
    scratch_remove_all();
    signal(interruption, SIG_DFL);
    raise(interruption);
}

static void interrupt(int number)
{
    enum { PATIENCE = 3 /* seconds */ };

    if (!interruption && !is_reporting) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
        alarm(PATIENCE);
    }
    interruption = number;
}

int runner_interruption(void)
{
    return interruption;
}

static void free_group(void *group)
{
    g_array_unref(((struct group *)group)->tickets);
    g_free(group);
}

struct runner *runner_new(const struct runner_options *options, const struct runner_client *client)
{
    struct runner *runner = g_new0(struct runner, 1);

    runner->options = *options;
    runner->client = *client;
    runner->symbols = symbols_new();
    runner->sharing = sharing_new();
    runner->groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_group);
    runner->jobs = g_new0(struct job, options->jobs);
    for (unsigned id = 0; id < FUNCTION_COUNT; id++)
        runner->registration[id / 8] |= (api_function(id).role == API_ROLE_REGISTER) << id % 8;
    for (size_t i = 0; i < G_N_ELEMENTS(caught_signals); i++) {
        sigaction(caught_signals[i], NULL, &runner->replaced[i]);
        /* nohup means it; a shell that ignores SIGINT for a background job does not. */
        if (runner->replaced[i].sa_handler != SIG_IGN || caught_signals[i] != SIGHUP)
            sigaction(caught_signals[i],
                      &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    }
    signal(SIGCHLD, SIG_DFL);
    /* Already now, for what a check of requirements starts. runner_run() reports a failure. */
    tree_adopt();
    return runner;
}

void runner_free(struct runner *runner)
{
    for (unsigned i = 0; i < runner->options.jobs; i++)
        job_clear(&runner->jobs[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(caught_signals); i++)
        sigaction(caught_signals[i], &runner->replaced[i], NULL);
    g_free(runner->jobs);
    g_queue_clear(&runner->waiting);
    g_hash_table_unref(runner->groups);
    sharing_free(runner->sharing);
    symbols_free(runner->symbols);
    g_free(runner);
}

/* A warm worker has registered its kernels before any case's rules exist. */
static gboolean acts_on_registration(const struct runner *runner, const struct world_faults *faults)
{
    for (unsigned r = 0; r < faults->rule_count; r++) {
        const struct world_rule *rule = &faults->rules[r];

        for (size_t i = 0;
             !(rule->effect.actions & (WORLD_ERROR | WORLD_VALUE)) && i < sizeof rule->functions;
             i++)
            if (rule->functions[i] & runner->registration[i])
                return TRUE;
    }
    return FALSE;
}

void runner_add(struct runner *runner, const struct scenario_case *made, struct ticket ticket)
{
    gboolean is_cold = runner->options.is_cold || acts_on_registration(runner, made->faults);
    g_autofree char *view = session_view(made->machine, made->faults);
    g_autofree char *env = g_strjoinv("\xff", (char **)made->env);
    /* A suite's commands differ, and most run once. */
    g_autofree char *command = made->sweep || !made->place.file ? sharing_command(made) : NULL;
    g_autofree char *key =
        g_strjoin("\xfe", view, env, made->folder, made->library ?: "", made->setup ?: "",
                  made->has_python ? remote_interpreter(made, runner->options.python) : "",
                  is_cold ? "cold" : "", command, NULL);
    struct group *group = g_hash_table_lookup(runner->groups, key);

    if (!group) {
        group = g_new0(struct group, 1);
        group->tickets = g_array_new(FALSE, FALSE, sizeof ticket);
        group->is_cold = is_cold;
        group->is_command = command != NULL;
        g_hash_table_insert(runner->groups, g_steal_pointer(&key), group);
    }
    g_array_append_val(group->tickets, ticket);
    if (!group->is_waiting)
        g_queue_push_tail(&runner->waiting, group);
    group->is_waiting = TRUE;
}

/* A job stays with its group, which saves starting a worker; then it takes one that no job has had,
 * and only then joins another job's. */
static struct group *choose_group(struct runner *runner, const struct job *job)
{
    if (job->group && job->group->next < job->group->tickets->len)
        return job->group;
    for (struct group *group; (group = g_queue_pop_head(&runner->waiting));) {
        group->is_waiting = group->next < group->tickets->len;
        if (group->is_waiting) {
            g_queue_push_tail(&runner->waiting, group);
            return group;
        }
    }
    return NULL;
}

static void end_strays(struct runner *runner, struct job *job)
{
    if (!job->left_strays)
        return;
    g_autofree pid_t *workers = g_new0(pid_t, runner->options.jobs);
    for (unsigned i = 0; i < runner->options.jobs; i++)
        workers[i] = runner->jobs[i].remote ? runner->jobs[i].remote->child : 0;
    tree_end_except(workers, runner->options.jobs);
    job->left_strays = FALSE;
}

/* Does for a job all that needs no waiting. It is then busy, or idle for lack of cases. */
static gboolean serve(struct runner *runner, unsigned number, GError **error)
{
    const struct runner_client *client = &runner->client;
    struct job *job = &runner->jobs[number];
    struct group *group;

    while (!interruption) {
        end_strays(runner, job);
        if (job->phase == JOB_AGAIN || (job->phase == JOB_DONE && !sharing_accepts(job))) {
            job_begin(job, job->group);
        } else if (job->phase == JOB_DONE) {
            client->conclude(client->data, job->ticket, &job->trial);
            report_collect_coverage(runner->options.report, number,
                                    job->trial.is_reported ? &job->trial.result : NULL);
            trial_clear(&job->trial);
            job->phase = JOB_IDLE;
        } else if (job->phase == JOB_IDLE && (group = choose_group(runner, job))) {
            if (!job->session &&
                !job_init(job, &runner->options, runner->symbols, runner->sharing, number, error))
                return FALSE;
            job->ticket = g_array_index(group->tickets, struct ticket, group->next++);
            if (!client->prepare(client->data, job->ticket, &job->trial, error))
                return FALSE;
            trial_describe(&job->trial);
            job_begin(job, group);
        } else {
            break;
        }
    }
    return TRUE;
}

static gboolean is_busy(const struct job *job)
{
    return job->phase > JOB_IDLE && job->phase < JOB_AGAIN;
}

static void wait_for_jobs(struct runner *runner, struct pollfd *polled, gint64 until)
{
    unsigned count = runner->options.jobs;

    for (unsigned i = 0; i < count; i++) {
        const struct remote *remote = is_busy(&runner->jobs[i]) ? runner->jobs[i].remote : NULL;
        struct pollfd *own = &polled[i * POLLED_PER_JOB];

        own[0] = (struct pollfd){remote ? remote->channel.socket : -1, POLLIN, 0};
        own[1] = (struct pollfd){remote ? remote->out.pipe : -1, POLLIN, 0};
        own[2] = (struct pollfd){remote ? remote->err.pipe : -1, POLLIN, 0};
    }
    if (poll(polled, count * POLLED_PER_JOB, MAX(until - g_get_monotonic_time(), 0) / 1000 + 1) <=
        0)
        return;
    for (unsigned i = 0; i < count; i++) {
        struct job *job = &runner->jobs[i];
        const struct pollfd *own = &polled[i * POLLED_PER_JOB];

        if (own[1].revents)
            output_read(&job->remote->out);
        if (own[2].revents)
            output_read(&job->remote->err);
        if (own[0].revents)
            job_receive(job);
    }
}

static void tick(struct runner *runner, gint64 now)
{
    unsigned most = runner->options.max_processes;
    /* Only cases that last are counted, and one look at all of them usually spares one for each. */
    gboolean is_crowded = FALSE;

    for (unsigned i = 0; i < runner->options.jobs; i++)
        is_crowded |= is_busy(&runner->jobs[i]) && runner->jobs[i].progress.ticks++;
    is_crowded = is_crowded && tree_count(getpid(), most) > most;

    for (unsigned i = 0; i < runner->options.jobs; i++)
        if (is_busy(&runner->jobs[i]))
            job_tick(&runner->jobs[i], now, is_crowded);
}

static gboolean run_jobs(struct runner *runner, GError **error)
{
    unsigned count = runner->options.jobs;
    g_autofree struct pollfd *polled = g_new(struct pollfd, count * POLLED_PER_JOB);
    gint64 next_tick = g_get_monotonic_time() + TICK;

    while (!interruption) {
        gboolean any_busy = FALSE;

        for (unsigned i = 0; i < count; i++) {
            if (!serve(runner, i, error))
                return FALSE;
            any_busy |= is_busy(&runner->jobs[i]);
        }
        if (!any_busy)
            break;
        wait_for_jobs(runner, polled, next_tick);
        gint64 now = g_get_monotonic_time();
        if (now >= next_tick) {
            tick(runner, now);
            next_tick = g_get_monotonic_time() + TICK;
        }
    }
    return TRUE;
}

/* The usual soft limit of 1024 is raised where it must be. Past the hard one, fewer jobs run. */
static gboolean fit_descriptors(unsigned *jobs, GError **error)
{
    enum { RESERVED = 64, PER_JOB = 5 };
    const rlim_t wanted = RESERVED + (rlim_t)*jobs * PER_JOB;
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted)
        return TRUE;
    files.rlim_cur = MIN(files.rlim_max, wanted);
    if (files.rlim_cur < RESERVED + PER_JOB || setrlimit(RLIMIT_NOFILE, &files) != 0) {
        g_set_error(error, HARNESS_ERROR, 0, "cannot open %d files at once; raise 'ulimit -n'",
                    RESERVED + PER_JOB);
        return FALSE;
    }
    *jobs = (files.rlim_cur - RESERVED) / PER_JOB;
    return TRUE;
}

gboolean runner_drain(struct runner *runner, GError **error)
{
    if (!fit_descriptors(&runner->options.jobs, error))
        return FALSE;
    if (!tree_adopt()) {
        g_set_error(error, HARNESS_ERROR, 0, "cannot adopt orphaned processes: %s",
                    g_strerror(errno));
        return FALSE;
    }
    return run_jobs(runner, error);
}

gboolean runner_run(struct runner *runner, GError **error)
{
    gboolean ran = runner_drain(runner, error);

    is_reporting = TRUE;
    alarm(0);
    for (unsigned i = 0; i < runner->options.jobs; i++)
        g_clear_pointer(&runner->jobs[i].remote, remote_free);
    tree_end();
    return ran;
}
