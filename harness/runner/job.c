/* Leads a worker through one case. protocol.h has the conversation. */
#include "harness/runner/job.h"

#include <string.h>

#include "harness/judge/closing.h"
#include "harness/process/protocol.h"
#include "harness/process/request.h"
#include "harness/runner/staging.h"
#include "shims/world/fingerprint.h"

/* An interpreter's own start is not the subject's doing. */
enum { LEAST_START_SECONDS = 30 };

gboolean job_init(struct job *job, const struct runner_options *options, struct symbols *symbols,
                  struct sharing *sharing, unsigned number, GError **error)
{
    *job = (struct job){
        .options = options, .symbols = symbols, .sharing = sharing, .session = session_new(error)};
    if (!job->session)
        return FALSE;
    job->coverage = report_coverage_variables(options->report, number);
    job->calls_path = g_build_filename(session_folder(job->session), "calls", NULL);
    job->counts_before = g_array_new(FALSE, FALSE, sizeof(guint64));
    job->loading_notes = g_array_new(FALSE, FALSE, sizeof(struct world_note));
    session_world(job->session)->recording.stacks = true;
    return TRUE;
}

void job_drop_worker(struct job *job)
{
    job->left_strays |= job->remote != NULL;
    g_clear_pointer(&job->remote, remote_free);
    g_array_set_size(job->loading_notes, 0);
    g_clear_pointer(&job->loading_asked, g_free);
    job->is_warm = job->paused.is_held = FALSE;
    job->files = 0;
}

void job_clear(struct job *job)
{
    if (!job->session)
        return;
    job_drop_worker(job);
    trial_clear(&job->trial);
    g_strfreev(job->progress.faults);
    g_array_unref(job->loading_notes);
    g_array_unref(job->counts_before);
    sharing_clear(&job->paused);
    g_free(job->calls_path);
    g_strfreev(job->coverage);
    message_clear(&job->message);
    g_clear_pointer(&job->session, session_free);
}

const struct step *job_step(const struct job *job)
{
    const struct scenario_case *made = job->trial.made;

    return job->progress.stage < 0
               ? NULL
               : &made->steps[MIN((unsigned)job->progress.stage, made->step_count - 1)];
}

unsigned job_line(const struct job *job)
{
    return job_step(job) ? job_step(job)->place.line : 0;
}

double job_timeout(const struct job *job)
{
    double seconds = job->trial.made->timeout ?: job->options->timeout;

    return job->phase == JOB_STARTING ? MAX(seconds, LEAST_START_SECONDS) : seconds;
}

/* Loading and the steps each get the whole timeout, so that warmth does not change a result. */
static void restart_clock(struct job *job)
{
    job->progress.deadline = g_get_monotonic_time() + MIN(job_timeout(job), 1e9) * G_USEC_PER_SEC;
}

static unsigned allowed(const struct job *job)
{
    return job->options->allow | job->trial.made->allow;
}

static void forget_output(struct job *job)
{
    output_clear(&job->remote->out);
    output_clear(&job->remote->err);
}

/* A dead worker shows on the socket, so a failure needs no handling here. */
static void send_request(struct job *job, gboolean is_last)
{
    struct progress *progress = &job->progress;
    gboolean is_for_worker = job->phase == JOB_WARMING;
    gboolean is_first = !progress->has_process && !job->paused.is_held;

    job->message.header.flags |= is_for_worker ? REQUEST_FOR_WORKER
                                               : (is_first ? REQUEST_FIRST : 0) |
                                                     (is_last ? REQUEST_LAST : 0) |
                                                     (job->coverage ? REQUEST_COVERAGE : 0);
    progress->has_process = !is_for_worker;
    progress->was_told_to_end = is_last;
    channel_send(&job->remote->channel, &job->message);
}

/* Completes the result now, since what the process does on its way out is no part of the case. */
void job_close(struct job *job)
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
                                    staging_all_fired(world, &job->trial)};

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
    trial_fail(&job->trial, OUTCOME_ERROR, job_line(job), "%s", why);
    job_close(job);
}

static struct evidence gather(struct job *job)
{
    return (struct evidence){job_step(job), &job->message, job->remote, session_world(job->session),
                             job->counts_before};
}

gboolean job_judge(struct job *job)
{
    const struct evidence evidence = gather(job);
    guint64 fired = staging_fired(evidence.world, &job->trial);
    enum standard standard = fired > job->progress.fired_before ? STANDARD_ON_FAULT
                             : fired                            ? STANDARD_EITHER
                                                                : STANDARD_OWN;

    return judge_step(&job->trial, &evidence, standard, allowed(job));
}

void job_send_step(struct job *job, unsigned flags)
{
    const struct progress *progress = &job->progress;

    request_step(&job->message, job->trial.made, job_step(job),
                 (const char *const *)progress->faults);
    job->message.header.flags = flags;
    send_request(job, progress->stage + 1 == (int)job->trial.made->step_count);
}

/* Returns whether the step is over and passed, which only a `fault` step can be. */
static gboolean start_step(struct job *job)
{
    struct progress *progress = &job->progress;
    const struct evidence evidence = gather(job);
    const struct step *step = &job->trial.made->steps[progress->stage];
    struct world *world = session_world(job->session);
    g_autoptr(GError) error = NULL;

    output_next_step(&job->remote->out);
    output_next_step(&job->remote->err);
    progress->fired_before = staging_fired(world, &job->trial);
    judge_prepare(&evidence);
    if (step->kind == STEP_FAULT) {
        if (!staging_change(job->session, &job->trial, step, &progress->faults, &error))
            abandon(job, error->message);
        else if (job_judge(job))
            return TRUE;
        else
            job_close(job);
        return FALSE;
    }
    world->step = progress->stage;
    if (step->kind == STEP_RUN)
        world->audit_check_ins = world->preload_check_ins = 0;
    job_send_step(job, sharing_begin(job));
    return FALSE;
}

void job_keep_asked(struct job *job)
{
    const struct world_missing *missing = job->trial.made->faults->missing;

    g_clear_pointer(&job->loading_asked, g_free);
    if (missing[WORLD_LIBRARIES].count || missing[WORLD_SYMBOLS].count ||
        missing[WORLD_FILES].count)
        job->loading_asked =
            g_memdup2(&session_world(job->session)->asked, sizeof *job->loading_asked);
}

void job_keep_loading(struct job *job)
{
    const struct world *world = session_world(job->session);

    job_keep_asked(job);
    g_array_set_size(job->loading_notes, 0);
    g_array_append_vals(job->loading_notes, world->notes, MIN(world->note_count, WORLD_MAX_NOTES));
}

static void start_stepping(struct job *job)
{
    struct world *world = session_world(job->session);

    if (job->phase == JOB_WARMING) {
        job->is_warm = TRUE;
        job_keep_loading(job);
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
void job_proceed(struct job *job)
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
    job_close(job);
}

void job_use_worker(struct job *job)
{
    job->phase = job->is_warm || job->group->is_cold ? JOB_STEPPING : JOB_WARMING;
    job->progress.stage = job->is_warm ? 0 : STAGE_SETUP;
    forget_output(job);
    restart_clock(job);
    job_proceed(job);
}

void job_begin(struct job *job, struct group *group)
{
    struct trial *trial = &job->trial;
    g_autoptr(GError) error = NULL;

    if (group != job->group || (job->remote && remote_has_ended(job->remote)) ||
        !sharing_is_current(job) ||
        (job->files && job->files != fingerprint_of(trial->made->machine, trial->made->faults)))
        job_drop_worker(job);
    job->group = group;
    g_strfreev(job->progress.faults);
    job->progress = (struct progress){.stage = STAGE_SETUP};
    job->paused.kind = RUN_AFRESH;
    if (!staging_prepare(job->session, trial, job->calls_path, &job->progress.faults, &error)) {
        trial_fail(trial, OUTCOME_ERROR, 0, "%s", error->message);
        job->phase = JOB_DONE;
    } else if (job->remote) {
        if (job->loading_asked)
            memcpy(&session_world(job->session)->asked, job->loading_asked,
                   sizeof *job->loading_asked);
        job_use_worker(job);
    } else if ((job->remote = remote_start(job->session, trial->made, job->options->python,
                                           job->coverage, &error))) {
        job->phase = JOB_STARTING;
        restart_clock(job);
    } else {
        abandon(job, error->message);
    }
}
