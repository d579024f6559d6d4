/* A logic file in any of its three forms: a list of 12 elements, the older list of 9 to 11, or a
 * mapping with the same parts under keys. */
#pragma once

#include "logic/tree.h"

/* In the list's order. */
enum part {
    PART_VERSION,
    PART_SCHEDULE,
    PART_ARCHITECTURE,
    PART_DEVICES,
    PART_PROBLEM,
    PART_SOLUTIONS,
    PART_INDEX_ORDER,
    PART_TABLE,
    PART_RANGES,
    PART_TILE_SELECTION,
    PART_METRIC,
    PART_LIBRARY_TYPE,
    PART_COUNT,
};

struct logic {
    struct tree tree;
    const struct node *parts[PART_COUNT]; /* NULL where absent */
    const struct node *default_solution;  /* or NULL */
    int version[3];
    const struct node *architecture; /* "gfx90a", "gfx942:xnack-" */
    int64_t cu_count;                /* 0 for any */
};

struct table_entry {
    int64_t sizes[4];
    size_t solution;
};

/* Reads and checks a file, or with `header_only` no more than its version and architecture.
 * DEVCAP_NOT_FOUND if it is no logic file. Call logic_close() whatever the result. */
devcap_status logic_open(struct logic *logic, const char *path, bool header_only);
void logic_close(struct logic *logic);

size_t logic_table_length(const struct logic *logic);
bool logic_table_entry(struct logic *logic, size_t index, struct table_entry *entry);

/* A solution's value for `key`, or the default solution's, or NULL. */
const struct node *logic_setting(const struct logic *logic, const struct node *solution,
                                 const char *key);

/* Replaces a part in the tree's root. */
void logic_replace(struct logic *logic, enum part part, struct node value);
