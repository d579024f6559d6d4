/* A parsed schema, and the binding of a call's arguments to it. */
#pragma once

#include "base/arena.h"

#include <devcap/dispatch.h>

enum type_kind {
    TYPE_TENSOR,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_BOOL,
    TYPE_STRING,
    TYPE_DEVICE,
    TYPE_SCALAR,
    TYPE_NONE,
    TYPE_TUPLE,
    TYPE_LIST,
};

struct type {
    enum type_kind kind;
    bool optional;
    size_t length;              /* of a tuple or a list */
    const struct type *element; /* a list's, or a tuple's first */
    const struct type *next;    /* within a tuple */
};

struct parameter {
    devcap_parameter visible;
    const struct type *type;
};

struct parameters {
    struct parameter *items;
    size_t count;
    bool variadic;
};

struct devcap_schema {
    struct arena arena;
    const char *name;
    bool bare; /* only a name, which takes any positional arguments */
    struct parameters parameters, results;
    /* The one that this replaced. A call on another thread may still be reading its defaults. */
    devcap_schema *replaced;
};

/* Whether a value suits a type. */
bool type_accepts(const struct type *type, const devcap_value *value);

/* Fills `values`, which has room for DEVCAP_MAX_ARGUMENTS. `schema` may be NULL. */
devcap_status schema_bind(const devcap_schema *schema, const devcap_argument *arguments,
                          size_t count, devcap_value *values, size_t *value_count);
