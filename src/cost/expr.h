/* Shape expressions, always in SymPy's canonical form. Nodes are shared and live in their algebra.
 * A constructor returns NULL on an error, and for a NULL operand, so calls nest without checks. */
#pragma once

#include "base/arena.h"
#include "base/text.h"

#include <devcap/cost.h>

enum {
    EXPR_MAX_BYTES = 64 << 10,
    EXPR_MAX_NESTING = 100,
    EXPR_MAX_NODES = 1000000, /* with shared ones counted each time, as printing visits them */
    EXPR_MAX_MIB = 64,
};

/* In the order in which operands sort. */
enum expr_kind {
    EXPR_NUMBER,
    EXPR_SYMBOL,
    EXPR_POWER,
    EXPR_PRODUCT,
    EXPR_SUM,
    EXPR_ABS,
    EXPR_CLEAN_DIV,
    EXPR_FLOOR_DIV,
    EXPR_IDENTITY,
    EXPR_MODULAR_INDEXING,
    EXPR_KINDS,
};

/* What a value may be. Assumptions rule bits out. */
enum {
    MAY_BE_NEGATIVE = 1,
    MAY_BE_ZERO = 2,
    MAY_BE_POSITIVE = 4,
    MAY_BE_UNREAL = 8, /* complex or infinite */
    MAY_BE_INTEGER = 16,
    MAY_BE_NONINTEGER = 32,
    SIGNS = 15,
    ANYTHING = 63,
};

struct rational {
    int64_t p, q; /* in lowest terms, with q > 0 and p > INT64_MIN */
};

typedef const struct expr *expr;

struct expr {
    enum expr_kind kind;
    unsigned facts;
    size_t nodes;
    struct rational number; /* a number's value, or a power's exponent */
    const char *name;       /* a symbol's */
    expr *display;          /* the operands as SymPy's printer orders them; set on demand */
    size_t count;
    expr operands[]; /* a power has its base. A sum's or a product's number comes first */
};

/* All zero to begin; end with arena_clear(). */
struct algebra {
    struct arena arena;
    devcap_status status; /* the first error */
};

extern const struct expr_function {
    const char *name;
    size_t arity;
} expr_functions[EXPR_KINDS];

/* expr.c: nodes */
void *algebra_alloc(struct algebra *algebra, size_t size);
expr algebra_fail(struct algebra *algebra, devcap_status status, const char *problem);
expr expr_rational(struct algebra *algebra, __int128 p, __int128 q);
expr expr_symbol(struct algebra *algebra, const char *name, size_t length, unsigned facts);
/* As given, with no rule applied. */
expr expr_node(struct algebra *algebra, enum expr_kind kind, const expr *operands, size_t count,
               int64_t exponent);
int expr_compare(expr left, expr right);

static inline expr expr_integer(struct algebra *algebra, int64_t value)
{
    return expr_rational(algebra, value, 1);
}

static inline bool expr_is_integer(expr e)
{
    return e->kind == EXPR_NUMBER && e->number.q == 1;
}

static inline bool expr_equals(expr e, int64_t value)
{
    return expr_is_integer(e) && e->number.p == value;
}

/* A term as a number times factors, which point into the term or are `*term` itself. */
struct term {
    struct rational coefficient;
    const expr *factors;
    size_t count;
};
struct term expr_term(const expr *term);

/* facts.c: what follows for a node from its operands */
unsigned facts_derive(expr e);
/* Closes a symbol's assumptions under implication. 0 if they contradict each other. */
unsigned facts_close(unsigned facts);

extern const struct assumption {
    const char *name;
    unsigned if_true, if_false; /* the bits that remain */
} assumptions[3];

/* arithmetic.c */
expr expr_sum(struct algebra *algebra, const expr *terms, size_t count);
expr expr_product(struct algebra *algebra, const expr *factors, size_t count);
expr expr_power(struct algebra *algebra, expr base, int64_t exponent);
expr expr_add(struct algebra *algebra, expr left, expr right);
expr expr_multiply(struct algebra *algebra, expr left, expr right);
expr expr_negate(struct algebra *algebra, expr e);

/* functions.c */
expr expr_apply(struct algebra *algebra, enum expr_kind function, const expr *operands);

/* parse.c. An error names its column. The list is separated by commas and may be in brackets. */
expr expr_parse(struct algebra *algebra, const char *text);
bool expr_parse_list(struct algebra *algebra, const char *text, expr *items, size_t room,
                     size_t *count);

/* display.c: sets `display` throughout an expression. */
bool expr_order_for_display(struct algebra *algebra, expr e);

/* print.c */
devcap_status expr_print(struct algebra *algebra, expr e, unsigned flags, char **result);
