/* Plans a sweep: from the calls of a clean run, the rules that fail each in turn. */
#pragma once

#include <glib.h>

enum { SWEEP_DEFAULT_PER_SITE = 3, SWEEP_MAX_RULES = 1000000 };

struct sweep_options {
    GHashTable *functions; /* the plain names to sweep, or NULL for all */
    unsigned per_site;     /* how many calls from each call site */
    unsigned depth;        /* how many faults at once: 1 or 2 */
};

/* A recorded call that a sweep may fail. */
struct sweep_call {
    unsigned function;
    unsigned number;  /* as when= counts */
    const char *site; /* names the function too */
};

struct sweep_rule {
    const char *function; /* the plain name */
    unsigned number;
    gboolean is_onwards, is_sticky;
    unsigned position;              /* in its list */
    const struct sweep_rule *first; /* of a pair: the fault that reaches this call; or NULL */
    char text[];                    /* "cudaMalloc:error=cudaErrorMemoryAllocation:when=3+" */
};

struct sweep_plan {
    GPtrArray *rules;   /* struct sweep_rule */
    GHashTable *counts; /* calls by plain name */
    GHashTable *sites;  /* calls by site */
    guint64 calls, calls_swept;
};

/* Reads the file that struct world_recording calls `calls_path`. A call's site lasts only while
 * `visit` runs. */
void sweep_read_calls(const char *path, const struct sweep_options *options,
                      void (*visit)(const struct sweep_call *call, void *data), void *data);

/* Adds the rules that fail a call, each for g_free(). */
void sweep_add_rules(GPtrArray *rules, const struct sweep_call *call,
                     const struct sweep_rule *first);

/* Reads such a file too. */
struct sweep_plan *sweep_plan_read(const char *path, const struct sweep_options *options);
void sweep_plan_free(struct sweep_plan *plan);

/* How the calls of two runs differ, or NULL if they agree. Order is ignored, since threads change
 * it and a rule counts one function only. Free with g_free(). */
char *sweep_plan_difference(const struct sweep_plan *first, const struct sweep_plan *second);
