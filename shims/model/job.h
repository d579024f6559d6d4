/* A Python function that --compute has put off, as a graph's node or as work that waits. This is
 * for the model itself. */
#pragma once

#include <stdbool.h>

struct job;

/* It starts with one reference, and has one to the function. NULL without memory or Python. */
struct job *job_new(void *function);

/* These take the process lock, and never the interpreter's. The job may be NULL. */
void job_retain(struct job *job);
void job_release(struct job *job);

/* Whether the function ran and returned. It must not have the process lock. */
bool job_perform(const struct job *job);

/* The interpreter is about to end. Waits for a job that the thread of retry.c is in, after which
 * that does no more. */
void jobs_stop(void);
bool jobs_are_stopped(void);

/* Around a wait for work: a job among that would need the interpreter's lock, if this thread has
 * it. The second takes what the first gave. */
void *jobs_let_run(void);
void jobs_take_over(void *saved);
