/* What it means for a run to behave as another did. */
#pragma once

#include "harness/explain/runs.h"

enum behaviour_kind {
    BEHAVIOUR_FAILURE, /* the same failure, whatever else is printed */
    BEHAVIOUR_PASS,    /* a pass, where the other machine fails */
    BEHAVIOUR_OUTPUT,  /* a pass with the same output, where the other passes too */
};

/* A line of a stream, by its number from 0. */
struct symptom {
    const struct stream *stream; /* NULL if there is none */
    unsigned line;
};

struct behaviour {
    enum behaviour_kind kind;
    const struct run *model;
    enum view view;       /* in which outputs are compared */
    struct symptom words; /* of a failure: the line that says what went wrong */
    struct symptom place; /* and the innermost frame of a traceback, or else the last line */
};

/* What `model` does and `other`, which may be NULL, does not. A line that any of `seen` prints in a
 * pass is no symptom. */
struct behaviour behaviour_of(const struct run *model, const struct run *other,
                              const GPtrArray *seen);

/* `run` may be NULL. */
gboolean behaviour_matches(const struct behaviour *behaviour, const struct run *run);

/* Makes a view of a masked text. Free these with g_free(). */
char *behaviour_view(const char *text, enum view view, const struct world_machine *machine,
                     const struct world_machine *other);

char *behaviour_line(const char *text, unsigned number);

/* The masked lines of `own` that `other` lacks in that view, in order. */
GStrv behaviour_own_lines(const struct stream *own, const struct stream *other, enum view view);
