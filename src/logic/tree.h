/* A YAML document as a compact tree. Scalars keep their spelling, and maps are sorted by key.
 * An alias shares its anchor's node, so a node is never changed: change a copy. */
#pragma once

#include "base/arena.h"

#include <devcap/devcap.h>

enum {
    TREE_MAX_MIB = 128,
    TREE_MAX_DEPTH = 32,
    TREE_MAX_ALIAS_MIB = 256, /* what aliases may add, at 16 bytes a value plus its text */
};

enum node_kind { NODE_PLAIN, NODE_QUOTED, NODE_LIST, NODE_MAP };

struct node {
    union {
        const char *text;
        const struct node *items; /* a map has key, value, key, value... */
    };
    const char *tag; /* or NULL */
    uint32_t count;  /* of bytes or items */
    uint32_t line, column;
    uint8_t kind;
    uint8_t height; /* 0 for a scalar */
};

struct tree {
    const char *path;
    struct arena arena;
    struct node root;     /* null for an empty file */
    devcap_status status; /* the first error */
};

/* tree_read.c. With `root_items` above 0, it stops after that many items of a root list. */
devcap_status tree_parse(struct tree *tree, const char *bytes, size_t size, size_t root_items);

/* tree_write.c: replaces the file at `path`, laid out as Tensile does with PyYAML. */
devcap_status tree_write(const struct node *root, const char *path);

/* tree.c. Sets the tree's status and the reason "PATH:LINE:COLUMN: ...". Returns false. */
bool tree_fail(struct tree *tree, const struct node *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Room for `count` nodes, or NULL with the tree's status set. */
struct node *tree_nodes(struct tree *tree, size_t count);

/* Sorts key, value, key, value... by key. Returns a key that occurs twice, or NULL. */
const struct node *node_sort_pairs(struct node *items, size_t count);

/* The value for `key`, also through merge keys; NULL if `map` is NULL, no map, or lacks it. */
const struct node *node_get(const struct node *map, const char *key);

/* A copy of `map` in which the keys of `pairs` (key, value, ...; sorted) have these values. */
struct node node_with(struct tree *tree, const struct node *map, const struct node *pairs,
                      size_t count);

static inline bool node_is_scalar(const struct node *node)
{
    return node && node->kind <= NODE_QUOTED;
}

/* These take NULL too. */
bool node_is(const struct node *node, const char *text);
bool node_is_null(const struct node *node);
bool node_integer(const struct node *node, int64_t *value);

/* New nodes. After a failure they are empty, and the tree's status is set. */
struct node node_plain(const char *text);
struct node node_number(struct tree *tree, int64_t value);
struct node node_numbers(struct tree *tree, const int *values, size_t count);
