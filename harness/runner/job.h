/* A job takes one case at a time through its steps. It never waits: the runner polls for it. */
#pragma once

#include "harness/judge/judge.h"
#include "harness/judge/stack.h"
#include "harness/runner/runner.h"
#include "harness/runner/sharing.h"

/* Cases that can share a worker. */
struct group {
    GArray *tickets;
    unsigned next; /* the first that has not been started */
    gboolean is_waiting;
    gboolean is_cold;    /* each case must load the subject itself */
    gboolean is_command; /* and the same one, with this start: */
    struct start start;
};

enum job_phase {
    JOB_IDLE,
    JOB_STARTING, /* a worker */
    JOB_WARMING,  /* the worker loads the subject */
    JOB_STEPPING,
    JOB_ENDING, /* the result is known, and the case's processes are going */
    JOB_AGAIN,  /* the runner is to begin the same trial again */
    JOB_DONE,   /* the runner is to take the result */
};

enum { STAGE_SETUP = -2, STAGE_LIBRARY = -1 };

struct job {
    const struct runner_options *options;
    struct symbols *symbols;
    struct sharing *sharing;
    GStrv coverage; /* its variables, or NULL */
    struct session *session;
    char *calls_path;
    struct message message;
    GArray *counts_before;

    struct group *group;
    struct remote *remote; /* NULL, or a worker for `group` */
    gboolean is_warm;
    guint64 files;         /* the fingerprint of the machine whose files it has read, or 0 */
    GArray *loading_notes; /* struct world_note: what warming it left in the world */
    struct world_asked *loading_asked; /* likewise, or NULL if nothing was missing */
    gboolean left_strays; /* a worker was killed; the runner ends its processes and clears this */
    struct paused paused;

    enum job_phase phase;
    struct ticket ticket;
    struct trial trial;
    struct progress {
        int stage; /* a step's index, or before them STAGE_SETUP and STAGE_LIBRARY */
        gboolean has_process, was_told_to_end;
        GStrv faults; /* in force, with the swept rule first */
        unsigned ticks;
        guint64 fired_before;
        const char *unseen_program;
        gint64 deadline, stopped_at; /* monotonic; the latter 0 unless the harness is killing it */
    } progress;
};

gboolean job_init(struct job *job, const struct runner_options *options, struct symbols *symbols,
                  struct sharing *sharing, unsigned number, GError **error);
void job_clear(struct job *job);

/* Starts `job->trial`. Like the functions below, it may leave the job in JOB_AGAIN or JOB_DONE. */
void job_begin(struct job *job, struct group *group);

/* Call it when the worker's socket is readable. */
void job_receive(struct job *job);

/* Call it now and then: it enforces the limits. Processes are counted only if `is_crowded`. */
void job_tick(struct job *job, gint64 now, gboolean is_crowded);

/* The rest is what job.c does for job_events.c and sharing.c. */

/* NULL and 0 before the steps. */
const struct step *job_step(const struct job *job);
unsigned job_line(const struct job *job);
double job_timeout(const struct job *job);

/* Keeps what the worker has asked the loader for, on behalf of its later cases. */
void job_keep_asked(struct job *job);

/* Likewise, with the notes, of what a worker has loaded or a command has done before its pause. */
void job_keep_loading(struct job *job);

/* Sends the request of the current step. */
void job_send_step(struct job *job, unsigned flags);

void job_use_worker(struct job *job);
void job_drop_worker(struct job *job);
gboolean job_judge(struct job *job);
void job_proceed(struct job *job);
void job_close(struct job *job);
