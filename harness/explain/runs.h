/* Runs the command on one machine at a time, and remembers what it did on each. */
#pragma once

#include "harness/explain/differences.h"
#include "harness/judge/mask.h"
#include "harness/runner/runner.h"

/* What the user asked about. */
struct inquiry {
    const char *const *argv;
    struct recipe a;
    const char *versus;   /* B's --gpu, or NULL */
    struct exit_set exit; /* the endings that pass */
    const struct mask *mask;
    struct runner_options runner;
    unsigned max_runs;

    /* The command line's wording. Each returns a text for g_free(). */
    char *(*reproduce)(const void *data, const struct trial *trial);
    char *(*flags)(const struct machine_spec *spec, const char *const *faults);
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);
    const void *data;
};

/* A masked text with less of what may only quote the machine, line for line. */
enum view {
    VIEW_NAMELESS,   /* without the GPU's name */
    VIEW_BANNERLESS, /* also without the figures on a line that has the name */
    VIEW_GENERAL,    /* or on any line */
    VIEWS,
};

struct stream {
    const char *raw, *masked;
    const char *views[VIEWS];
};

/* No text but the trace is NULL. */
struct run {
    struct recipe recipe;
    enum outcome outcome;
    const char *ending;      /* "exit status 1", "SIGSEGV" or "" */
    struct stream out, err;  /* their ends */
    struct stream message;   /* gpufault's first line on it */
    const char *cause;       /* where it crashed or raised */
    const char *warnings;    /* one a line */
    const char *trace;       /* the first GPU calls, one a line; NULL until it is run again */
    const char *fault_stack; /* of the first call that a rule hit */
    const char *fault_site;  /* the user's own frame of it */
    const char *reproduce;
    guint32 unfired_rules; /* a bit for each */
};

enum run_manner {
    RUN_ONCE,   /* an earlier run on this machine will do, and so will a shared start */
    RUN_TRACED, /* an earlier one will do if it has been run again */
    RUN_AGAIN,  /* afresh, as `gpufault run` does. The first run there gets its trace too */
    RUN_FOR_STACK,
};

struct runs;

/* Results lie in `arena`. */
struct runs *runs_new(const struct inquiry *inquiry, struct arena *arena);

/* Fails if the runner did. */
gboolean runs_end(struct runs *runs, GError **error);

/* NULL if there is no such machine, or if the runs have stopped. */
const struct run *runs_on(struct runs *runs, const struct recipe *recipe, enum run_manner manner);

/* Whether one was refused: at the limit, on a signal, or because the runner failed. */
gboolean runs_stopped(const struct runs *runs);

unsigned runs_count(const struct runs *runs);

/* Of struct run, in order, without those for a stack. */
const GPtrArray *runs_all(const struct runs *runs);
