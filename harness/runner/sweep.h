/* Plans a sweep: from the calls of a clean run, the rules that fail each in turn. */
#pragma once

#include <glib.h>

enum { SWEEP_DEFAULT_PER_SITE = 3, SWEEP_MAX_RULES = 1000000 };

struct sweep_options {
    GHashTable *functions; /* the plain names to sweep, or NULL for all */
    unsigned per_site;     /* how many calls from each call site */
};

struct sweep_plan {
    GPtrArray *rules;   /* "cudaMalloc:error=cudaErrorMemoryAllocation:when=3+" */
    GHashTable *counts; /* calls by plain name */
    guint64 calls, calls_swept;
};

/* Reads the file that struct world_recording calls `calls_path`. */
struct sweep_plan *sweep_plan_read(const char *path, const struct sweep_options *options);
void sweep_plan_free(struct sweep_plan *plan);

/* How the calls of two runs differ, or NULL if they agree. Order is ignored, since threads change
 * it and a rule counts one function only. Free with g_free(). */
char *sweep_plan_difference(const struct sweep_plan *first, const struct sweep_plan *second);
