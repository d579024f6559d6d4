/* What a job does when its worker answers, dies or takes too long. */
#include <string.h>
#include <sys/wait.h>

#include "harness/process/protocol.h"
#include "harness/process/tree.h"
#include "harness/runner/job.h"
#include "harness/runner/staging.h"
#include "shims/world/fingerprint.h"
#include "shims/world/layout.h"

/* For a worker to clear a stopped case away, before it is killed itself. */
enum { GRACE = 2 * G_USEC_PER_SEC };

static const char *current_subject(const struct job *job)
{
    if (job->phase == JOB_STARTING)
        return job->remote->program;
    if (job_step(job))
        return judge_subject(job_step(job));
    return job->progress.stage == STAGE_SETUP ? "the setup" : "the library's initialisation";
}

static void read_output(struct job *job)
{
    output_read(&job->remote->out);
    output_read(&job->remote->err);
}

/* What was loaded cannot be shared, so this case and those like it load it themselves. */
static void start_afresh(struct job *job)
{
    job->group->is_cold = TRUE;
    job_drop_worker(job);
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
        job_keep_asked(job);
        job_use_worker(job);
        return;
    }
    if (world->call_count)
        trial_fail(&job->trial, OUTCOME_ERROR, 0,
                   "%s makes GPU calls while it starts, so no case can be forked from it; use a "
                   "run step",
                   job->remote->program);
    else
        job->progress.unseen_program = job->remote->program;
    job_close(job);
    job_drop_worker(job);
}

/* Its cases would share the file's offset, and keep it when the machine changes. */
static gboolean holds_machines_file(const struct job *job)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", (int)job->remote->worker);
    g_autofree char *trees =
        g_strconcat(strrchr(session_folder(job->session), '/'), LAYOUT_TREES, NULL);
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);

    for (const char *name = descriptors ? "../cwd" : NULL; name;
         name = g_dir_read_name(descriptors)) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_autofree char *target = g_file_read_link(link, NULL);

        if (target && strstr(target, trees))
            return TRUE;
    }
    return !descriptors;
}

static void on_warmed(struct job *job)
{
    const struct message *reply = &job->message;
    const struct world *world = session_world(job->session);

    if (reply->header.kind != REPLY_DONE || reply->header.flags & REPLY_NOT_ALONE ||
        reply->header.number & (PYTHON_RAISED | PYTHON_HAS_THREADS) || world->call_count ||
        world->crash_count || (world->files_seen && holds_machines_file(job))) {
        start_afresh(job);
        return;
    }
    if (world->files_seen)
        job->files = fingerprint_of(job->trial.made->machine, job->trial.made->faults);
    job->progress.stage++;
    job_proceed(job);
}

/* A library that needs what this machine lacks fails to load on a real one too. */
static gboolean lacks_on_machine(const struct scenario_case *made, const char *why)
{
    const struct fake *fake;
    gboolean lacks = FALSE;

    for (unsigned i = 0; (fake = library_fake(i)); i++)
        lacks |= strstr(why, fake->stem) && (library_of(fake->api)->presence == PRESENCE_DRIVER ||
                                             made->faults->states.absent[fake->api]);
    for (enum world_missing_kind kind = 0; kind < WORLD_MISSING_KINDS; kind++)
        for (unsigned i = 0; i < made->faults->missing[kind].count; i++)
            lacks |= strstr(why, made->faults->missing[kind].names[i]) != NULL;
    return lacks;
}

static gboolean passes_stage(struct job *job)
{
    struct trial *trial = &job->trial;
    struct message *reply = &job->message;
    const struct step *step = job_step(job);

    if (reply->header.kind == REPLY_REFUSED) {
        const char *why = message_next(reply, NULL) ?: "";
        gboolean is_subjects =
            (job->progress.stage == STAGE_LIBRARY && lacks_on_machine(trial->made, why));

        return trial_fail(trial, is_subjects ? OUTCOME_FAILED : OUTCOME_ERROR, job_line(job), "%s",
                          why);
    }
    if (!step)
        return judge_setup(trial, reply);
    if (step->kind == STEP_RUN) {
        trial->ending =
            reply->header.number ? trial_status_text(trial, reply->header.number) : NULL;
        if (!has_checked_in(session_world(job->session)))
            job->progress.unseen_program = step->argv[0];
    }
    return job_judge(job) && !job->progress.unseen_program;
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
        trial_fail(trial, OUTCOME_CRASHED, job_line(job), "%s died of %s", current_subject(job),
                   trial_status_text(trial, status));
    else if (!job->progress.stopped_at)
        trial_fail(trial, OUTCOME_FAILED, job_line(job), "%s ended the process with exit(%d)",
                   current_subject(job), WEXITSTATUS(status));
    job_close(job);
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
        trial_fail(trial, OUTCOME_ERROR, job_line(job), "gpufault's worker was lost during %s",
                   current_subject(job));
    if (job->phase != JOB_ENDING)
        job_close(job);
    job->phase = JOB_DONE;
    job_drop_worker(job);
}

void job_receive(struct job *job)
{
    if (!channel_receive(&job->remote->channel, &job->message)) {
        on_worker_lost(job);
        return;
    }
    read_output(job);
    /* A process that is being stopped will not stay. */
    job->paused.is_held = job->message.header.flags & REPLY_STAYS && !job->progress.stopped_at;
    job->progress.has_process &=
        !(job->message.header.flags & REPLY_POSTHUMOUS) && !job->paused.is_held;
    if (job->message.header.kind == REPLY_ENDED ||
        (job->progress.stopped_at && job->message.header.flags & REPLY_POSTHUMOUS)) {
        on_ended(job, job->message.header.number);
    } else if (job->progress.stopped_at || job->phase == JOB_ENDING) {
        return;
    } else if (job->phase == JOB_STARTING) {
        on_ready(job);
    } else if (job->phase == JOB_WARMING) {
        on_warmed(job);
    } else if (job->message.header.kind == REPLY_PAUSED) {
        job_send_step(job, sharing_paused(job));
    } else if (passes_stage(job)) {
        job->progress.stage++;
        job_proceed(job);
    } else {
        job_close(job);
    }
}

static gboolean exceeds_limits(struct job *job, gint64 now, gboolean is_crowded)
{
    unsigned most = job->options->max_processes;
    gboolean is_late = now >= job->progress.deadline;
    /* The case's own process and a paused command are not of the subject's making. */
    size_t limit = (size_t)most + 1 + job->paused.is_held;

    if (!is_late && !(is_crowded && tree_count(job->remote->child, limit) > limit))
        return FALSE;
    if (job->phase == JOB_ENDING)
        return TRUE;
    if (is_late)
        trial_fail(&job->trial, job->phase == JOB_STARTING ? OUTCOME_ERROR : OUTCOME_HUNG,
                   job_line(job), "%s did not end within %g s", current_subject(job),
                   job_timeout(job));
    else
        trial_fail(&job->trial, OUTCOME_FAILED, job_line(job),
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
