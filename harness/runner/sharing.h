/* Lets the cases of one command share its start: decides how each is run, and whether its result
 * can stand. shims/world/warmth.h has the idea. */
#pragma once

#include "harness/process/remote.h"
#include "shims/world/warmth.h"

struct job;

/* What a runner has learnt of its commands. */
struct sharing;
struct sharing *sharing_new(void);
void sharing_free(struct sharing *sharing);

/* The command as a key, for g_free(); or NULL if the case is more than a command. */
char *sharing_command(const struct scenario_case *made);

/* What is known of the start of a group's command. */
struct start {
    unsigned attempts; /* each doubt that moves the pause begins another */
    guint32 pause_at;
    gboolean is_hopeless;
    unsigned copies, lapses; /* and those among them that found out their process id */
    const char *doubt;       /* the latest, interned; or NULL */
};

enum run_kind { RUN_AFRESH, RUN_WATCHED, RUN_COPY };

/* A job's part. */
struct paused {
    struct warmth *warmth; /* once it has needed one */
    enum run_kind kind;    /* of the current run */
    gint64 began_at;
    char *to_confirm; /* the summary of the copy for which this run is made again, or NULL */

    gboolean is_held; /* the rest is of the command that the case's process keeps */
    unsigned attempt;
    gint64 took;
    GString *out, *err;
};

void sharing_clear(struct paused *paused);

/* Whether the job may keep its paused command for a case of its group. */
gboolean sharing_is_current(const struct job *job);

/* Before the command's request is sent, and on REPLY_PAUSED. Each returns the request's flags. */
unsigned sharing_begin(struct job *job);
unsigned sharing_paused(struct job *job);

/* When the trial has a result. If that cannot stand, it is forgotten, and this returns FALSE. */
gboolean sharing_accepts(struct job *job);
