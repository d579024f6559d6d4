/* What tells machine A from machine B, as changes that can each be made to B alone. */
#pragma once

#include "harness/input/arena.h"
#include "harness/machine/machine.h"
#include "harness/machine/profile.h"

/* A machine as flags give it. It owns none of its texts. */
struct recipe {
    struct machine_spec spec;
    const char *const *faults; /* NULL or NULL-terminated */
};

enum difference_kind {
    DIFFERENCE_FAULT,
    DIFFERENCE_FLAG,
    DIFFERENCE_OVERRIDE,
    DIFFERENCE_GPU, /* A's --gpu in place of B's, for what no override can change */
};

struct difference {
    enum difference_kind kind;
    const char *key;   /* an override's, or a flag's name */
    const char *value; /* A's, as it is written. NULL takes one of B's overrides away */
    const char *was;   /* B's, or NULL if it has none */
    unsigned index;    /* of an override's group, or of a flag in machine_keys */
    int slot;          /* the property, or -1 */
    gint64 a, b;       /* of a number; a version is 1000 * major + 10 * minor */
};

/* Neighbouring GPUs that are of one kind in A, and of one kind in B. */
struct gpu_group {
    const char *text; /* B's part of --gpu */
    struct profile a, b;
    unsigned count_a, count_b;
    unsigned plain_count; /* B's, without its overrides */
};

struct pairing {
    struct recipe a, b;
    GArray *groups;         /* of struct gpu_group */
    GPtrArray *differences; /* the likeliest and narrowest first. With all of them, B is A */
    const char *driver_b;   /* its number, or "" */
    struct arena *arena;    /* holds the texts and the differences, and is the caller's */
};

/* Both machines must resolve. */
struct pairing *pairing_new(const struct recipe *a, const struct recipe *b, struct arena *arena);
void pairing_free(struct pairing *pairing);
typedef struct pairing Pairing;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

/* Adds the overrides of properties and flags that make a group's `from` into `to`. */
void differences_of_figures(GPtrArray *differences, unsigned group, const struct profile *to,
                            const struct profile *from, struct arena *arena);

/* A number as that difference's value. */
const char *difference_word(const struct difference *difference, gint64 number,
                            struct arena *arena);

/* Moves the properties that are marked ahead of the other properties. */
void differences_prefer(GPtrArray *differences, const gboolean slots[PROP_COUNT]);
