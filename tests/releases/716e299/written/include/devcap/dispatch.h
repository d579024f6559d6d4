/* A registry of operators: schemas, one kernel for each dispatch key, and overrides that take a
 * call when their condition holds and otherwise fall back. */
#ifndef DEVCAP_DISPATCH_H
#define DEVCAP_DISPATCH_H

#include <devcap/devcap.h>

enum {
    DEVCAP_MAX_ARGUMENTS = 128, /* of a call or a schema */
    DEVCAP_MAX_OVERRIDES = 64,  /* for one operator and key */
};

typedef enum devcap_kind {
    DEVCAP_NONE,
    DEVCAP_BOOL,
    DEVCAP_INT,
    DEVCAP_FLOAT,
    DEVCAP_STRING,
    DEVCAP_TENSOR,
    DEVCAP_DTYPE, /* in `integer` */
    DEVCAP_LIST,  /* also a tuple */
} devcap_kind;

/* The library never copies or frees what a value points to. */
typedef struct devcap_value {
    devcap_kind kind;
    union {
        bool boolean;
        int64_t integer;
        double real;
        const char *string;
        const devcap_tensor *tensor;
        const struct devcap_value *items;
    };
    size_t count; /* of `items` */
} devcap_value;

typedef struct devcap_argument {
    const char *keyword; /* NULL for a positional one */
    devcap_value value;
} devcap_argument;

/* Schemas: "ns::add(Tensor(a!) self, Tensor? other=None, *, float alpha=1) -> Tensor". */

typedef struct devcap_schema devcap_schema;

typedef struct devcap_parameter {
    const char *name;                  /* "" for an unnamed result */
    const char *type;                  /* as written */
    const devcap_value *default_value; /* or NULL */
    bool keyword_only, written;
} devcap_parameter;

DEVCAP_API devcap_status devcap_schema_parse(const char *text, devcap_schema **schema);
DEVCAP_API void devcap_schema_free(devcap_schema *schema);

/* NULL past the last one. */
DEVCAP_API const devcap_parameter *devcap_schema_parameter(const devcap_schema *schema, size_t i);
DEVCAP_API const devcap_parameter *devcap_schema_result(const devcap_schema *schema, size_t i);

/* Sets values[i] to the argument given for parameter i, or to NULL. Unlike a call, it fills no
 * default, checks no type and ignores unknown keywords. */
DEVCAP_API devcap_status devcap_schema_zip(const devcap_schema *schema,
                                           const devcap_argument *arguments, size_t count,
                                           const devcap_value **values);

/* The registry. Keys are "CPU", "CUDA", "XPU", "MPS", "PrivateUse1", "Meta", "BackendSelect",
 * "CatchAll", "CompositeImplicitAutograd" and "CompositeExplicitAutograd". Strings are copied. */

typedef struct devcap_registry devcap_registry;

/* Both get the arguments in the schema's order, with defaults filled, and may use the registry.
 * A condition returns 1 or 0, or -1 for an error. */
typedef devcap_status devcap_kernel(const devcap_value *arguments, size_t count,
                                    devcap_value *result, void *data);
typedef int devcap_condition(const devcap_value *arguments, size_t count, void *data);

DEVCAP_API devcap_registry *devcap_registry_new(void);
DEVCAP_API void devcap_registry_free(devcap_registry *registry);

/* These two come in either order, and replace an earlier schema or kernel. The operator's name is
 * all that precedes the schema's first "(". A NULL key is "CPU". */
DEVCAP_API devcap_status devcap_define(devcap_registry *registry, const char *schema);
DEVCAP_API devcap_status devcap_implement(devcap_registry *registry, const char *op,
                                          const char *key, devcap_kernel *kernel, void *data);

/* The key that a call without one uses: CPU, BackendSelect, CatchAll, or else the only one.
 * DEVCAP_NOT_FOUND if there is none, and DEVCAP_INVALID if there are several. */
DEVCAP_API devcap_status devcap_resolve(devcap_registry *registry, const char *op,
                                        const char **key);

typedef struct devcap_override {
    const char *backend;         /* whose it is: "triton" */
    const char *op;              /* in the namespace aten */
    const char *key;             /* not Meta or a Composite one */
    devcap_condition *condition; /* NULL needs `unconditional` */
    bool unconditional;
    devcap_kernel *kernel;
    void *data; /* for the condition and the kernel */
} devcap_override;

/* Overrides are tried in the order of their adding. */
DEVCAP_API devcap_status devcap_add_override(devcap_registry *registry,
                                             const devcap_override *override);

typedef enum devcap_scope { DEVCAP_BY_BACKEND, DEVCAP_BY_OPERATOR, DEVCAP_BY_KEY } devcap_scope;

/* An override is passed over while its backend, its operator or its key is disabled. */
DEVCAP_API devcap_status devcap_set_enabled(devcap_registry *registry, devcap_scope scope,
                                            const char *name, bool enabled);

/* `reorder` permutes the array, and must not use the registry. If it returns false or loses an
 * element, the order stays. */
typedef bool devcap_reorder(const devcap_override **overrides, size_t count, void *data);
DEVCAP_API devcap_status devcap_reorder_overrides(devcap_registry *registry, const char *op,
                                                  const char *key, devcap_reorder *reorder,
                                                  void *data);

typedef struct devcap_invocation {
    const char *op;
    const devcap_argument *arguments;
    size_t count;
    const char *key; /* NULL for devcap_resolve()'s */
    /* For a graph compiler: a condition's error counts as false, and if no override applies the
     * call returns DEVCAP_NOT_IMPLEMENTED in place of running the key's kernel. */
    bool compiling;
} devcap_invocation;

/* Runs the first override whose condition holds, or else the key's kernel. A kernel that fails has
 * no fallback. Every error is DEVCAP_PRECONDITION, with the operator and the cause in the reason.
 */
DEVCAP_API devcap_status devcap_call(devcap_registry *registry, const devcap_invocation *call,
                                     devcap_value *result);

#endif
