/* Runs cases in parallel, each in a process forked from a warm worker. */
#pragma once

#include "harness/judge/trial.h"
#include "harness/runner/report.h"

enum { RUNNER_DEFAULT_TIMEOUT = 60, RUNNER_MAX_JOBS = 1024 };

struct runner_options {
    unsigned jobs;
    double timeout;         /* seconds, for a case that names none */
    unsigned allow;         /* enum allow, for every case */
    unsigned max_processes; /* in one case */
    gboolean is_cold;       /* no case shares the subject's loading with another */
    const char *python;     /* or NULL */
    struct report *report;  /* which is asked for coverage only */
};

/* All that is kept of a case while it waits. The runner does not look inside. */
struct ticket {
    unsigned index, purpose;
    void *data;
};

struct runner_client {
    /* Fills the first part of an empty trial. */
    gboolean (*prepare)(void *data, struct ticket ticket, struct trial *trial, GError **error);
    /* Takes the result. It may call runner_add(). */
    void (*conclude)(void *data, struct ticket ticket, struct trial *trial);
    void *data;
};

/* Catches SIGINT, SIGTERM and SIGHUP until runner_free(). */
struct runner *runner_new(const struct runner_options *options, const struct runner_client *client);
void runner_free(struct runner *runner);

/* Queues a case. `made` only tells which cases can share a worker with it. */
void runner_add(struct runner *runner, const struct scenario_case *made, struct ticket ticket);

/* Returns when no case and no process of one is left, or on a caught signal, whose unfinished cases
 * are dropped. */
gboolean runner_run(struct runner *runner, GError **error);

/* The same, but the workers stay warm for cases that are added later. End with runner_run(). */
gboolean runner_drain(struct runner *runner, GError **error);

/* The signal that was caught, or 0. */
int runner_interruption(void);
