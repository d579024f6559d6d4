/* What an operator costs: flops from shapes that may be symbolic, and a device's peak rate. */
#ifndef DEVCAP_COST_H
#define DEVCAP_COST_H

#include <devcap/devcap.h>

/* Expressions have integers, symbols, + - * / //, ** with an integer exponent, Abs(x),
 * FloorDiv(x, y), CleanDiv(x, y), ModularIndexing(x, divisor, modulus) and Identity(x). A symbol is
 * its name together with its assumptions: n, n{integer,positive} and n{!nonnegative} all differ. */

typedef struct devcap_substitution {
    const char *from; /* an expression, matched as an exact subtree */
    /* An expression. A bare name is a new symbol that takes over whether `from` is an integer and
     * nonnegative; write "y{}" for the plain y. */
    const char *to;
} devcap_substitution;

enum { DEVCAP_SHOW_ASSUMPTIONS = 1 };

/* The canonical form of `text` after all substitutions at once, printed as PyTorch's Inductor
 * does. free() the result. */
DEVCAP_API devcap_status devcap_expr(const char *text, const devcap_substitution *substitutions,
                                     size_t count, unsigned flags, char **result);

/* Shapes and settings are lists of expressions: "2,8,128,64" or "batch,2*n". */
typedef struct devcap_operation {
    const char *op; /* "mm", "aten::bmm", "aten.convolution.default" */
    const char *const *shapes;
    size_t shape_count;
    /* For a convolution: one value, or one for each spatial size. NULL is the usual default. */
    const char *stride, *padding, *dilation, *groups;
    bool transposed;
} devcap_operation;

/* Sets `*flops`, to -1 if the count has symbols, and `*formula` unless that is NULL; free() it.
 * An operator without a formula gives DEVCAP_NOT_IMPLEMENTED, never 0. */
DEVCAP_API devcap_status devcap_flops(const devcap_operation *operation, int64_t *flops,
                                      char **formula);

typedef enum devcap_dtype {
    DEVCAP_F64,
    DEVCAP_F32,
    DEVCAP_TF32, /* f32 with TF32 enabled */
    DEVCAP_F16,
    DEVCAP_BF16,
    DEVCAP_FP8,
} devcap_dtype;

/* Dense TFLOPS, from a datasheet or else `*estimated` (which may be NULL) from the multiprocessors
 * and the clock. Above 0 on success, and 0 otherwise. */
DEVCAP_API devcap_status devcap_peak_tflops(int device, devcap_dtype dtype, double *tflops,
                                            bool *estimated);

#endif
