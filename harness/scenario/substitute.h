/* Replaces ${{ matrix.KEY }} and ${{ env.NAME }} throughout a YAML tree. */
#pragma once

#include "harness/input/yaml.h"

/* What one case may grow by. Each value counts as its text and the size of a node. */
enum { SUBSTITUTE_MAX_BYTES = 64 << 20 };

struct substitution {
    const struct yaml_node *row;
    struct arena *arena;
    GHashTable *used; /* NULL, or a set that owns its keys and gains "matrix.KEY" and "env.NAME" */
    GError **error;
    gsize bytes;
    unsigned depth;
};

/* Shares with `node` whatever did not change. NULL on error. */
const struct yaml_node *substitute(struct substitution *context, const struct yaml_node *node);
