/* Shares a command's start while nothing speaks against it. What no doubt foresees is caught by
 * fresh runs: one confirms each new kind of failure, and the first pass. */
#include "harness/runner/sharing.h"

#include <stdio.h>
#include <sys/mman.h>

#include "harness/judge/mask.h"
#include "harness/process/protocol.h"
#include "harness/runner/inspect.h"
#include "harness/runner/job.h"
#include "shims/world/fingerprint.h"

enum {
    MOST_ATTEMPTS = 4,
    LEAST_CASES = 3,                    /* fewer would not pay for the run that confirms them */
    LEAST_START = G_USEC_PER_SEC / 10,  /* nor would a shorter start */
    NOTABLE_RUN = G_USEC_PER_SEC / 5,   /* a doubt is told once such runs... */
    NOTABLE_TOTAL = G_USEC_PER_SEC * 1, /* ...have taken this long */
};

struct sharing {
    GHashTable *seen_afresh; /* summaries, and the commands of which a copy's pass was among them */
    GHashTable *time_lost;   /* by doubt; negative once it has been told */
};

struct sharing *sharing_new(void)
{
    struct sharing *sharing = g_new0(struct sharing, 1);

    sharing->seen_afresh = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sharing->time_lost = g_hash_table_new(NULL, NULL);
    return sharing;
}

void sharing_free(struct sharing *sharing)
{
    g_hash_table_unref(sharing->seen_afresh);
    g_hash_table_unref(sharing->time_lost);
    g_free(sharing);
}

char *sharing_command(const struct scenario_case *made)
{
    gboolean is_command = made->step_count == 1 && made->steps->kind == STEP_RUN && !made->setup &&
                          !made->library && !made->has_python;

    return is_command ? g_strjoinv("\xff", (char **)made->steps->argv) : NULL;
}

void sharing_clear(struct paused *paused)
{
    if (paused->warmth) {
        munmap(paused->warmth, sizeof *paused->warmth);
        g_string_free(paused->out, TRUE);
        g_string_free(paused->err, TRUE);
    }
    g_free(paused->to_confirm);
}

gboolean sharing_is_current(const struct job *job)
{
    const struct start *start = &job->group->start;

    return !job->paused.is_held || (job->paused.attempt == start->attempts && !start->is_hopeless);
}

/* Takes `why`. Another job may have moved the pause since this run began. */
static void doubt(struct job *job, char *why, guint32 event)
{
    struct start *start = &job->group->start;

    if (job->paused.attempt == start->attempts) {
        start->doubt = why ? g_intern_string(why) : start->doubt;
        start->pause_at = event && event == start->pause_at ? event - 1 : event;
        start->is_hopeless |= !start->pause_at || ++start->attempts == MOST_ATTEMPTS;
    }
    g_free(why);
}

static gboolean set_variables(struct job *job)
{
    g_auto(GStrv) variables = session_describe(g_new0(char *, 1), job->trial.made->spec.gpu,
                                               (const char *const *)job->progress.faults);
    gboolean fit = TRUE;

    for (unsigned i = 0; i < WARMTH_VARIABLES; i++)
        fit &= g_strlcpy(job->paused.warmth->variables[i], variables[i], WARMTH_TEXT) < WARMTH_TEXT;
    return fit;
}

static gboolean prepare_to_watch(struct job *job)
{
    struct paused *paused = &job->paused;
    const struct group *group = job->group;
    g_autofree char *command = sharing_command(job->trial.made);

    if (group->start.is_hopeless || group->tickets->len < LEAST_CASES)
        return FALSE;
    if (job->coverage || warmth_names_variable(command, strlen(command))) {
        doubt(job,
              g_strdup(job->coverage ? "has its coverage measured"
                                     : "may read GPUFAULT_GPU or GPUFAULT_FAULT"),
              0);
        return FALSE;
    }
    if (!paused->warmth) {
        if (!(paused->warmth = session_make_warmth(job->session)))
            return FALSE;
        paused->out = g_string_new(NULL);
        paused->err = g_string_new(NULL);
    }
    memset(paused->warmth, 0, sizeof *paused->warmth);
    paused->warmth->spans_machines = !job->trial.made->sweep;
    paused->warmth->pause_at = group->start.pause_at;
    return TRUE;
}

unsigned sharing_begin(struct job *job)
{
    struct paused *paused = &job->paused;
    const struct trial *trial = &job->trial;
    struct world *world = session_world(job->session);
    /* A sweep is planned from fresh runs, and they fill the program's caches. */
    gboolean may_share = job->group->is_command && !job->group->is_cold && !trial->starts_afresh &&
                         !trial->traces_calls && !trial->records_calls;

    paused->began_at = g_get_monotonic_time();
    paused->attempt = job->group->start.attempts;
    paused->kind = RUN_AFRESH;
    if (may_share && (paused->is_held || prepare_to_watch(job)) && set_variables(job))
        paused->kind = paused->is_held ? RUN_COPY : RUN_WATCHED;
    world->recording.warmth = paused->kind != RUN_AFRESH;
    if (paused->kind != RUN_COPY)
        return paused->kind == RUN_WATCHED ? REQUEST_WATCH : 0;

    world->audit_check_ins = world->preload_check_ins = 1;
    g_string_append_len(job->remote->out.text, paused->out->str, paused->out->len);
    g_string_append_len(job->remote->err.text, paused->err->str, paused->err->len);
    job->progress.deadline -= paused->took;
    return REQUEST_COPY;
}

unsigned sharing_paused(struct job *job)
{
    struct paused *paused = &job->paused;
    const struct world *world = session_world(job->session);
    guint32 event = 0;

    paused->took = g_get_monotonic_time() - paused->began_at;
    if (paused->took < LEAST_START) {
        doubt(job, NULL, 0);
        return REQUEST_GO_ON;
    }
    char *why = world->crash_count  ? g_strdup("meets a fatal signal as it starts")
                : world->call_count ? g_strdup("meets a rule as it registers its kernels")
                                    : inspect_paused(paused->warmth, &event);
    if (why) {
        doubt(job, why, event);
        return REQUEST_GO_ON;
    }
    g_string_append_len(g_string_truncate(paused->out, 0), job->remote->out.text->str,
                        job->remote->out.text->len);
    g_string_append_len(g_string_truncate(paused->err, 0), job->remote->err.text->str,
                        job->remote->err.text->len);
    job_keep_loading(job);
    if (world->files_seen)
        job->files = fingerprint_of(job->trial.made->machine, job->trial.made->faults);
    paused->kind = RUN_COPY;
    return REQUEST_COPY;
}

/* Of a failure, its kind. Of a pass, all that a fresh run of that case should repeat. */
static char *summarise(struct job *job, const char *command)
{
    const struct trial *trial = &job->trial;
    const struct result *result = &trial->result;
    gboolean has_passed = result->outcome == OUTCOME_PASSED;
    g_autofree char *text = g_strdup_printf(
        "%s\n%d %s %" G_GUINT64_FORMAT "\n%s", command, result->outcome, trial->ending ?: "",
        has_passed ? (guint64)session_world(job->session)->call_count : 0,
        (has_passed ? result->out : result->cause ?: result->message) ?: "");
    g_autofree char *masked = mask_usual(text);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, masked, -1);
}

static void tell_of_doubt(struct job *job)
{
    const struct start *start = &job->group->start;
    gint64 took = g_get_monotonic_time() - job->paused.began_at;
    gssize lost = (gssize)g_hash_table_lookup(job->sharing->time_lost, start->doubt);

    if (!start->doubt || lost < 0 || took < NOTABLE_RUN ||
        !(start->is_hopeless || job->paused.kind == RUN_COPY))
        return;
    lost = lost + took < NOTABLE_TOTAL ? lost + took : -1;
    g_hash_table_insert(job->sharing->time_lost, (void *)start->doubt, (void *)lost);
    if (lost >= 0)
        return;
    report_clear_progress(job->options->report);
    fprintf(stderr, "gpufault: note: %s the command %s\n",
            start->is_hopeless ? "cases start afresh, since" : "cases share only the work before",
            start->doubt);
}

static gboolean repeat(struct job *job)
{
    trial_forget_result(&job->trial);
    job->trial.starts_afresh = TRUE;
    return FALSE;
}

/* A copy that finds out its id, as PyTorch's message for a full GPU does, harms no other copy. */
static gboolean is_rare_lapse(struct job *job)
{
    enum { FIRST_FEW = 2 };
    struct start *start = &job->group->start;
    struct warmth *warmth = job->paused.warmth;

    start->copies++;
    if (warmth->doubt.reason != WARMTH_PID || ++start->lapses > FIRST_FEW + start->copies / 2)
        return FALSE;
    warmth->doubt.reason = WARMTH_NO_DOUBT;
    return TRUE;
}

gboolean sharing_accepts(struct job *job)
{
    struct paused *paused = &job->paused;
    GHashTable *seen = job->sharing->seen_afresh;
    g_autofree char *of_copy = g_steal_pointer(&paused->to_confirm);
    guint32 event;

    if (!job->group->is_command || job->group->is_cold)
        return TRUE;
    if (paused->kind == RUN_COPY && is_rare_lapse(job))
        return repeat(job);
    char *why =
        paused->kind == RUN_AFRESH
            ? NULL
            : inspect_doubt(paused->warmth, paused->kind == RUN_COPY && paused->is_held, &event);
    if (why) {
        doubt(job, why, event);
        if (paused->kind == RUN_COPY)
            return repeat(job);
    } else if (paused->kind == RUN_WATCHED && paused->warmth->state == WARMTH_WATCHING) {
        /* It never came to the GPU, so all of it but its last event can be shared. */
        doubt(job, NULL, paused->warmth->events);
    }
    tell_of_doubt(job);
    if (!of_copy && paused->kind != RUN_COPY && job->group->start.is_hopeless)
        return TRUE;

    g_autofree char *command = sharing_command(job->trial.made);
    g_autofree char *summary = summarise(job, command);
    gboolean has_passed = job->trial.result.outcome == OUTCOME_PASSED;

    if (paused->kind == RUN_COPY) {
        if (g_hash_table_contains(seen, has_passed ? command : summary))
            return TRUE;
        paused->to_confirm = g_steal_pointer(&summary);
        return repeat(job);
    }
    if (of_copy && !g_str_equal(of_copy, summary))
        doubt(job, g_strdup("gave another result afresh than with a shared start"), 0);
    else if (of_copy && has_passed)
        g_hash_table_add(seen, g_steal_pointer(&command));
    if (!has_passed)
        g_hash_table_add(seen, g_steal_pointer(&summary));
    return TRUE;
}
