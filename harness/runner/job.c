/* Leads a worker through one case. protocol.h has the conversation. */
#include "harness/runner/job.h"

#include <string.h>
#include <sys/wait.h>

#include "harness/runner/closing.h"
#include "harness/runner/protocol.h"
#include "harness/runner/request.h"
#include "harness/runner/staging.h"
#include "harness/runner/tree.h"

enum { STAGE_SETUP = -2, STAGE_LIBRARY = -1 };

/* An interpreter's own start is not the subject's doing. */
enum { LEAST_START_SECONDS = 30 };
/* For a worker to clear a stopped case away, before it is killed itself. */
enum { GRACE = 2 * G_USEC_PER_SEC };

gboolean job_init(struct job *job, const struct runner_options *options, struct symbols *symbols,
                  unsigned number, GError **error)
{
    *job = (struct job){.options = options, .symbols = symbols, .session = session_new(error)};
    if (!job->session)
        return FALSE;
    job->coverage_prefix = report_coverage_prefix(options->report, number);
    job->calls_path = g_build_filename(session_folder(job->session), "calls", NULL);
    job->counts_before = g_array_new(FALSE, FALSE, sizeof(guint64));
    job->loading_notes = g_array_new(FALSE, FALSE, sizeof(struct world_note));
    session_world(job->session)->recording.stacks = true;
    return TRUE;
}

static void drop_worker(struct job *job)
{
    job->left_strays |= job->remote != NULL;
    g_clear_pointer(&job->remote, remote_free);
    g_array_set_size(job->loading_notes, 0);
    job->is_warm = FALSE;
}

void job_clear(struct job *job)
{
    if (!job->session)
        return;
    drop_worker(job);
    trial_clear(&job->trial);
    g_strfreev(job->progress.faults);
    g_array_unref(job->loading_notes);
    g_array_unref(job->counts_before);
    g_free(job->calls_path);
    message_clear(&job->message);
    g_clear_pointer(&job->session, session_free);
}

static const struct step *current_step(const struct job *job)
{
    const struct scenario_case *made = job->trial.made;

    return job->progress.stage < 0
               ? NULL
               : &made->steps[MIN((unsigned)job->progress.stage, made->step_count - 1)];
}

static unsigned current_line(const struct job *job)
{
    return current_step(job) ? current_step(job)->place.line : 0;
}

static const char *current_subject(const struct job *job)
{
    if (job->phase == JOB_STARTING)
        return job->remote->program;
    if (current_step(job))
        return judge_subject(current_step(job));
    return job->progress.stage == STAGE_SETUP ? "the setup" : "the library's initialisation";
}

static double timeout_of(const struct job *job)
{
    double seconds = job->trial.made->timeout ?: job->options->timeout;

    return job->phase == JOB_STARTING ? MAX(seconds, LEAST_START_SECONDS) : seconds;
}

/* Loading and the steps each get the whole timeout, so that warmth does not change a result. */
static void restart_clock(struct job *job)
{
    job->progress.deadline = g_get_monotonic_time() + MIN(timeout_of(job), 1e9) * G_USEC_PER_SEC;
}

static unsigned allowed(const struct job *job)
{
    return job->options->allow | job->trial.made->allow;
}

static void read_output(struct job *job)
{
    capture_read(&job->remote->out);
    capture_read(&job->remote->err);
}

static void forget_output(struct job *job)
{
    capture_clear(&job->remote->out);
    capture_clear(&job->remote->err);
}

/* A dead worker shows on the socket, so a failure needs no handling here. */
static void send_request(struct job *job, gboolean is_last)
{
    struct progress *progress = &job->progress;
    gboolean is_for_worker = job->phase == JOB_WARMING;

    job->message.header.flags = is_for_worker ? REQUEST_FOR_WORKER
                                              : (progress->has_process ? 0 : REQUEST_FIRST) |
                                                    (is_last ? REQUEST_LAST : 0) |
                                                    (job->coverage_prefix ? REQUEST_COVERAGE : 0);
    progress->has_process = !is_for_worker;
    progress->was_told_to_end = is_last;
    channel_send(&job->remote->channel, &job->message);
}

/* Completes the result now, since what the process does on its way out is no part of the case. */
static void close_case(struct job *job)
{
    struct progress *progress = &job->progress;
    struct world *world = session_world(job->session);
    const struct closing closing = {job->session,
                                    job->remote,
                                    job->symbols,
                                    allowed(job),
                                    progress->unseen_program,
                                    progress->stage + 1 >= (int)job->trial.made->step_count &&
                                        job->trial.result.outcome <= OUTCOME_FAILED,
                                    staging_fired(world, &job->trial) > 0};

    world->recording.calls_path[0] = '\0';
    closing_apply(&job->trial, &closing);
    if (progress->has_process && !progress->was_told_to_end) {
        message_start(&job->message, REQUEST_FINISH, 0, 0);
        send_request(job, TRUE);
    }
    job->phase = progress->has_process ? JOB_ENDING : JOB_DONE;
}

static void abandon(struct job *job, const char *why)
{
    trial_fail(&job->trial, OUTCOME_ERROR, current_line(job), "%s", why);
    close_case(job);
}

static struct evidence gather(struct job *job, struct message *reply)
{
    return (struct evidence){current_step(job), reply, job->remote, session_world(job->session),
                             job->counts_before};
}

static gboolean judge(struct job *job, struct message *reply)
{
    const struct evidence evidence = gather(job, reply);
    guint64 fired = staging_fired(evidence.world, &job->trial);
    enum standard standard = fired > job->progress.fired_before ? STANDARD_ON_FAULT
                             : fired                            ? STANDARD_EITHER
                                                                : STANDARD_OWN;

    return judge_step(&job->trial, &evidence, standard, allowed(job));
}

/* Returns whether the step is over and passed, which only a `fault` step can be. */
static gboolean start_step(struct job *job)
{
    struct progress *progress = &job->progress;
    const struct evidence evidence = gather(job, NULL);
    const struct step *step = evidence.step;
    struct world *world = session_world(job->session);
    g_autoptr(GError) error = NULL;

    capture_next_step(&job->remote->out);
    capture_next_step(&job->remote->err);
    progress->fired_before = staging_fired(world, &job->trial);
    judge_prepare(&evidence);
    if (step->kind == STEP_FAULT) {
        if (!staging_change(job->session, &job->trial, step, &progress->faults, &error))
            abandon(job, error->message);
        else if (judge(job, NULL))
            return TRUE;
        else
            close_case(job);
        return FALSE;
    }
    if (step->kind == STEP_RUN) {
        world->audit_check_ins = world->preload_check_ins = 0;
        world->crash_stack[0] = '\0';
    }
    request_step(&job->message, job->trial.made, step, (const char *const *)progress->faults);
    send_request(job, progress->stage + 1 == (int)job->trial.made->step_count);
    return FALSE;
}

static void start_stepping(struct job *job)
{
    struct world *world = session_world(job->session);

    if (job->phase == JOB_WARMING) {
        job->is_warm = TRUE;
        g_array_append_vals(job->loading_notes, world->notes,
                            MIN(world->note_count, WORLD_MAX_NOTES));
    }
    for (unsigned i = 0; i < job->loading_notes->len; i++) {
        const struct world_note *note = &g_array_index(job->loading_notes, struct world_note, i);

        world_note(world, note->kind, note->text);
    }
    job->phase = JOB_STEPPING;
    forget_output(job);
    restart_clock(job);
}

/* Goes on from the current stage until the worker has something to do, or nothing is left. */
static void proceed(struct job *job)
{
    const struct scenario_case *made = job->trial.made;
    int *stage = &job->progress.stage;

    if (*stage == STAGE_SETUP && made->setup) {
        request_setup(&job->message, made);
        send_request(job, FALSE);
        return;
    }
    *stage = MAX(*stage, STAGE_LIBRARY);
    if (*stage == STAGE_LIBRARY && made->library) {
        request_library(&job->message, made);
        send_request(job, FALSE);
        return;
    }
    *stage = MAX(*stage, 0);
    if (*stage == 0)
        start_stepping(job);
    for (; *stage < (int)made->step_count; ++*stage)
        if (!start_step(job))
            return;
    close_case(job);
}

static void use_worker(struct job *job)
{
    job->phase = job->is_warm || job->group->is_cold ? JOB_STEPPING : JOB_WARMING;
    job->progress.stage = job->is_warm ? 0 : STAGE_SETUP;
    forget_output(job);
    restart_clock(job);
    proceed(job);
}

void job_begin(struct job *job, struct group *group)
{
    struct trial *trial = &job->trial;
    g_autoptr(GError) error = NULL;

    if (group != job->group || (job->remote && remote_has_ended(job->remote)))
        drop_worker(job);
    job->group = group;
    g_strfreev(job->progress.faults);
    job->progress = (struct progress){.stage = STAGE_SETUP};
    if (!staging_prepare(job->session, trial, job->calls_path, &job->progress.faults, &error)) {
        trial_fail(trial, OUTCOME_ERROR, 0, "%s", error->message);
        job->phase = JOB_DONE;
    } else if (job->remote) {
        use_worker(job);
    } else if ((job->remote = remote_start(job->session, trial->made, job->options->python,
                                           job->coverage_prefix, &error))) {
        job->phase = JOB_STARTING;
        restart_clock(job);
    } else {
        abandon(job, error->message);
    }
}

/* What was loaded cannot be shared, so this case and those like it load it themselves. */
static void start_afresh(struct job *job)
{
    job->group->is_cold = TRUE;
    drop_worker(job);
    job->phase = JOB_AGAIN;
}

static gboolean has_checked_in(const struct world *world)
{
    return world->audit_check_ins && world->preload_check_ins;
}

static void on_ready(struct job *job)
{
    const struct world *world = session_world(job->session);

    job->remote->worker = job->message.header.number;
    if (has_checked_in(world) && !world->call_count) {
        use_worker(job);
        return;
    }
    if (world->call_count)
        trial_fail(&job->trial, OUTCOME_ERROR, 0,
                   "%s makes GPU calls while it starts, so no case can be forked from it; use a "
                   "run step",
                   job->remote->program);
    else
        job->progress.unseen_program = job->remote->program;
    close_case(job);
    drop_worker(job);
}

static void on_warmed(struct job *job)
{
    const struct message *reply = &job->message;
    const struct world *world = session_world(job->session);

    if (reply->header.kind != REPLY_DONE || reply->header.flags & REPLY_NOT_ALONE ||
        reply->header.number & (PYTHON_RAISED | PYTHON_HAS_THREADS) || world->call_count ||
        world->files_seen) {
        start_afresh(job);
        return;
    }
    job->progress.stage++;
    proceed(job);
}

/* A library that needs what this machine lacks fails to load on a real one too. */
static gboolean lacks_on_machine(const struct world_faults *faults, const char *why)
{
    gboolean lacks = strstr(why, "libcuda.so") || strstr(why, "libnvidia-ml.so");

    for (unsigned i = 0; i < faults->missing_library_count; i++)
        lacks |= strstr(why, faults->missing_libraries[i]) != NULL;
    for (unsigned i = 0; i < faults->missing_symbol_count; i++)
        lacks |= strstr(why, faults->missing_symbols[i]) != NULL;
    return lacks;
}

static gboolean passes_stage(struct job *job)
{
    struct trial *trial = &job->trial;
    struct message *reply = &job->message;
    const struct step *step = current_step(job);

    if (reply->header.kind == REPLY_REFUSED) {
        const char *why = message_next(reply, NULL) ?: "";
        gboolean is_subjects =
            (job->progress.stage == STAGE_LIBRARY && lacks_on_machine(trial->made->faults, why));

        return trial_fail(trial, is_subjects ? OUTCOME_FAILED : OUTCOME_ERROR, current_line(job),
                          "%s", why);
    }
    if (!step)
        return judge_setup(trial, reply);
    if (step->kind == STEP_RUN) {
        trial->ending =
            reply->header.number ? trial_status_text(trial, reply->header.number) : NULL;
        if (!has_checked_in(session_world(job->session)))
            job->progress.unseen_program = step->argv[0];
    }
    return judge(job, reply) && !job->progress.unseen_program;
}

static void on_ended(struct job *job, int status)
{
    struct trial *trial = &job->trial;

    job->progress.has_process = FALSE;
    if (job->phase == JOB_ENDING) {
        job->phase = JOB_DONE;
        return;
    }
    if (!job->progress.stopped_at && WIFSIGNALED(status))
        trial_fail(trial, OUTCOME_CRASHED, current_line(job), "%s died of %s", current_subject(job),
                   trial_status_text(trial, status));
    else if (!job->progress.stopped_at)
        trial_fail(trial, OUTCOME_FAILED, current_line(job), "%s ended the process with exit(%d)",
                   current_subject(job), WEXITSTATUS(status));
    close_case(job);
}

static void on_worker_lost(struct job *job)
{
    struct trial *trial = &job->trial;

    read_output(job);
    if (job->phase == JOB_WARMING && !job->progress.stopped_at) {
        start_afresh(job);
        return;
    }
    job->group->is_cold |= job->phase == JOB_WARMING;
    job->progress.has_process = FALSE;
    if (job->phase == JOB_STARTING && !job->progress.stopped_at)
        trial_fail(
            trial, OUTCOME_ERROR, 0, "%s ended before it could run a case%s", job->remote->program,
            trial->made->has_python ? "; gpufault needs Python 3.8 or later, with ctypes" : "");
    else if (job->phase == JOB_STEPPING && !job->progress.stopped_at)
        trial_fail(trial, OUTCOME_ERROR, current_line(job), "gpufault's worker was lost during %s",
                   current_subject(job));
    if (job->phase != JOB_ENDING)
        close_case(job);
    job->phase = JOB_DONE;
    drop_worker(job);
}

void job_receive(struct job *job)
{
    if (!channel_receive(&job->remote->channel, &job->message)) {
        on_worker_lost(job);
        return;
    }
    read_output(job);
    job->progress.has_process &= !(job->message.header.flags & REPLY_POSTHUMOUS);
    if (job->message.header.kind == REPLY_ENDED ||
        (job->progress.stopped_at && job->message.header.flags & REPLY_POSTHUMOUS)) {
        on_ended(job, job->message.header.number);
    } else if (job->progress.stopped_at || job->phase == JOB_ENDING) {
        return;
    } else if (job->phase == JOB_STARTING) {
        on_ready(job);
    } else if (job->phase == JOB_WARMING) {
        on_warmed(job);
    } else if (passes_stage(job)) {
        job->progress.stage++;
        proceed(job);
    } else {
        close_case(job);
    }
}

static gboolean exceeds_limits(struct job *job, gint64 now, gboolean is_crowded)
{
    unsigned most = job->options->max_processes;
    gboolean is_late = now >= job->progress.deadline;

    /* The case's own process is not of the subject's making. */
    if (!is_late && !(is_crowded && tree_count(job->remote->child, most + 1) > most + 1))
        return FALSE;
    if (job->phase == JOB_ENDING)
        return TRUE;
    if (is_late)
        trial_fail(&job->trial, job->phase == JOB_STARTING ? OUTCOME_ERROR : OUTCOME_HUNG,
                   current_line(job), "%s did not end within %g s", current_subject(job),
                   timeout_of(job));
    else
        trial_fail(&job->trial, OUTCOME_FAILED, current_line(job),
                   "%s had more processes than the limit of %u (--max-processes)",
                   current_subject(job), most);
    return TRUE;
}

void job_tick(struct job *job, gint64 now, gboolean is_crowded)
{
    struct progress *progress = &job->progress;

    staging_limit_recording(job->session, &job->trial);
    if (!progress->stopped_at && exceeds_limits(job, now, is_crowded))
        progress->stopped_at = now;
    /* A process that inherited the socket can keep it open after the worker's death. */
    if (remote_has_ended(job->remote) ||
        (progress->stopped_at && (!progress->has_process || now > progress->stopped_at + GRACE)))
        on_worker_lost(job);
    else if (progress->stopped_at)
        kill(job->remote->worker, WORKER_STOP_SIGNAL);
}
