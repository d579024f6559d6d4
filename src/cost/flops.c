/* Flop counts, by the formulas of PyTorch's flop counter. Numbers and symbols take the same path.
 */
#include "base/array.h"
#include "base/ascii.h"
#include "cost/expr.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_RANK = 16, MAX_SHAPES = 5 };

struct shape {
    size_t rank;
    expr sizes[MAX_RANK];
};

struct counter {
    struct algebra algebra;
    const devcap_operation *operation;
    struct shape shapes[MAX_SHAPES];
};

__attribute__((format(printf, 2, 3))) static bool impossible(struct counter *counter,
                                                             const char *format, ...)
{
    char problem[WHY_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return algebra_fail(&counter->algebra, DEVCAP_INVALID, problem);
}

/* A symbolic size passes unless it is known not to. */
static bool is_at_least(expr size, int least)
{
    if (size->kind == EXPR_NUMBER)
        return expr_is_integer(size) && size->number.p >= least;
    return size->facts & MAY_BE_INTEGER &&
           size->facts & (MAY_BE_POSITIVE | (least ? 0 : MAY_BE_ZERO));
}

static bool read_sizes(struct counter *counter, const char *what, const char *text, int least,
                       struct shape *shape)
{
    if (!expr_parse_list(&counter->algebra, text, shape->sizes, MAX_RANK, &shape->rank))
        return false;
    for (size_t i = 0; i < shape->rank; i++)
        if (!is_at_least(shape->sizes[i], least))
            return impossible(counter, "size %zu of the %s `%s` must be a whole number from %d up",
                              i + 1, what, text, least);
    return true;
}

static bool has_rank(struct counter *counter, size_t shape, size_t rank)
{
    return counter->shapes[shape].rank == rank ||
           impossible(counter, "shape %zu (%s) must have %zu sizes", shape + 1,
                      counter->operation->shapes[shape], rank);
}

/* Symbolic sizes must be the same expression: nothing says that k equals 4. */
static bool agree(struct counter *counter, size_t a, size_t i, size_t b, size_t j)
{
    const char *const *texts = counter->operation->shapes;
    return expr_compare(counter->shapes[a].sizes[i], counter->shapes[b].sizes[j]) == 0 ||
           impossible(counter, "size %zu of shape %zu (%s) differs from size %zu of shape %zu (%s)",
                      i + 1, a + 1, texts[a], j + 1, b + 1, texts[b]);
}

/* Whether shape 0, an addend, broadcasts to the product of the matrices after it. */
static bool addend_fits(struct counter *counter, size_t rank)
{
    const struct shape *addend = &counter->shapes[0];
    if (addend->rank > rank)
        return has_rank(counter, 0, rank);
    for (size_t i = 0; i < addend->rank; i++) {
        size_t j = i + rank - addend->rank;
        if (!expr_equals(addend->sizes[i], 1) && !agree(counter, 0, i, j == rank - 1 ? 2 : 1, j))
            return false;
    }
    return true;
}

static expr multiply_matrices(struct counter *counter, size_t rank, bool has_addend)
{
    const size_t a = has_addend, b = a + 1;
    if (!has_rank(counter, a, rank) || !has_rank(counter, b, rank) ||
        (rank == 3 && !agree(counter, a, 0, b, 0)) || !agree(counter, a, rank - 1, b, rank - 2) ||
        (has_addend && !addend_fits(counter, rank)))
        return NULL;
    expr factors[5] = {expr_integer(&counter->algebra, 2), counter->shapes[b].sizes[rank - 1]};
    memcpy(factors + 2, counter->shapes[a].sizes, rank * sizeof *factors);
    return expr_product(&counter->algebra, factors, rank + 2);
}

static expr count_mm(struct counter *counter)
{
    return multiply_matrices(counter, 2, false);
}

static expr count_addmm(struct counter *counter)
{
    return multiply_matrices(counter, 2, counter->operation->shape_count == 3);
}

static expr count_bmm(struct counter *counter)
{
    return multiply_matrices(counter, 3, counter->operation->shape_count == 3);
}

static expr count_attention(struct counter *counter)
{
    enum { Q, K, V };
    for (size_t i = Q; i <= V; i++)
        if (!has_rank(counter, i, 4) || !agree(counter, Q, 0, i, 0) || !agree(counter, Q, 1, i, 1))
            return NULL;
    if (!agree(counter, Q, 3, K, 3) || !agree(counter, K, 2, V, 2))
        return NULL;
    struct algebra *algebra = &counter->algebra;
    const expr *q = counter->shapes[Q].sizes, *v = counter->shapes[V].sizes;
    const expr factors[] = {expr_integer(algebra, 2),     q[0], q[1], q[2], v[2],
                            expr_add(algebra, q[3], v[3])};
    return expr_product(algebra, factors, LENGTH(factors));
}

static bool read_setting(struct counter *counter, const char *what, const char *text, int least,
                         size_t count, struct shape *setting)
{
    if (!read_sizes(counter, what, text ? text : least ? "1" : "0", least, setting))
        return false;
    if (setting->rank == 1)
        while (setting->rank < count)
            setting->sizes[setting->rank++] = setting->sizes[0];
    /* A transposed convolution's count does not use them, and PyTorch's own test gives too many. */
    return setting->rank == count || (counter->operation->transposed && setting->rank > count) ||
           impossible(counter, "the %s `%s` must have 1 or %zu values", what, text, count);
}

/* (input + 2*padding - dilation*(kernel - 1) - 1) // stride + 1 */
static expr output_size(struct algebra *algebra, expr input, expr kernel, expr stride, expr padding,
                        expr dilation)
{
    expr minus_one = expr_integer(algebra, -1);
    const expr terms[] = {
        input, padding, padding, minus_one,
        expr_negate(algebra,
                    expr_multiply(algebra, dilation, expr_add(algebra, kernel, minus_one)))};
    expr steps = expr_sum(algebra, terms, LENGTH(terms));
    if (!expr_equals(stride, 1))
        steps = expr_apply(algebra, EXPR_FLOOR_DIV, (expr[]){steps, stride});
    return expr_add(algebra, steps, expr_integer(algebra, 1));
}

static bool channels_fit(struct counter *counter, expr groups)
{
    struct algebra *algebra = &counter->algebra;
    const expr *input = counter->shapes[0].sizes, *weight = counter->shapes[1].sizes;
    expr expected = expr_multiply(algebra, weight[1], groups);
    if (!expected || expr_compare(input[1], expected) != 0)
        return impossible(
            counter, "size 2 of the input (%s) must be the groups times size 2 of the weight (%s)",
            counter->operation->shapes[0], counter->operation->shapes[1]);
    if (expr_is_integer(weight[0]) && expr_is_integer(groups) &&
        weight[0]->number.p % groups->number.p)
        return impossible(counter, "the groups must divide size 1 of the weight (%s)",
                          counter->operation->shapes[1]);
    return counter->operation->shape_count < 3 ||
           (has_rank(counter, 2, 1) && agree(counter, 1, 0, 2, 0));
}

static expr count_convolution(struct counter *counter)
{
    const devcap_operation *operation = counter->operation;
    const struct shape *input = &counter->shapes[0], *weight = &counter->shapes[1];
    const size_t spatial = input->rank > 3 ? input->rank - 2 : 1;
    struct shape stride, padding, dilation, groups;
    if (!has_rank(counter, 0, spatial + 2) || !has_rank(counter, 1, spatial + 2) ||
        !read_setting(counter, "stride", operation->stride, 1, spatial, &stride) ||
        !read_setting(counter, "padding", operation->padding, 0, spatial, &padding) ||
        !read_setting(counter, "dilation", operation->dilation, 1, spatial, &dilation) ||
        !read_setting(counter, "groups", operation->groups, 1, 1, &groups) ||
        (!operation->transposed && !channels_fit(counter, groups.sizes[0])))
        return NULL;

    expr factors[2 * MAX_RANK] = {expr_integer(&counter->algebra, 2), input->sizes[0]};
    memcpy(factors + 2, weight->sizes, weight->rank * sizeof *factors);
    for (size_t i = 0; i < spatial; i++) {
        expr size = input->sizes[i + 2];
        if (!operation->transposed) {
            size = output_size(&counter->algebra, size, weight->sizes[i + 2], stride.sizes[i],
                               padding.sizes[i], dilation.sizes[i]);
            if (size && !is_at_least(size, 1))
                impossible(counter, "the kernel is larger than size %zu of the padded input (%s)",
                           i + 3, operation->shapes[0]);
        }
        factors[2 + weight->rank + i] = size;
    }
    return expr_product(&counter->algebra, factors, 2 * weight->rank);
}

static const struct family {
    const char *name;
    size_t least, most; /* shapes */
    expr (*count)(struct counter *counter);
} families[] = {
    {"mm", 2, 2, count_mm},
    {"_scaled_mm", 2, MAX_SHAPES, count_mm},
    {"addmm", 2, 3, count_addmm},
    {"bmm", 2, 2, count_bmm},
    {"baddbmm", 2, 3, count_bmm},
    {"conv", 2, 3, count_convolution},
    {"convolution", 2, 3, count_convolution},
    {"_convolution", 2, 3, count_convolution},
    {"attention", 3, 3, count_attention},
    {"_scaled_dot_product_flash_attention", 3, 3, count_attention},
    {"_scaled_dot_product_efficient_attention", 3, 3, count_attention},
    {"_scaled_dot_product_cudnn_attention", 3, 3, count_attention},
};

/* Overloads share their family's formula. */
static const struct family *find_family(const char *op)
{
    if (strncmp(op, "aten::", 6) == 0 || strncmp(op, "aten.", 5) == 0)
        op += op[4] == '.' ? 5 : 6;
    for (size_t i = 0; i < LENGTH(families); i++)
        if (is_word(op, strcspn(op, "."), families[i].name))
            return &families[i];
    return NULL;
}

static expr count(struct counter *counter, const struct family *family)
{
    const devcap_operation *operation = counter->operation;
    if (operation->shape_count < family->least || operation->shape_count > family->most)
        return impossible(counter, "%s takes at %s %zu shapes", family->name,
                          operation->shape_count < family->least ? "least" : "most",
                          operation->shape_count < family->least ? family->least : family->most),
               NULL;
    if (family->count != count_convolution &&
        (operation->stride || operation->padding || operation->dilation || operation->groups ||
         operation->transposed))
        return impossible(counter, "%s takes no settings of a convolution", family->name), NULL;
    for (size_t i = 0; i < operation->shape_count; i++)
        if (!read_sizes(counter, "shape", operation->shapes[i], 0, &counter->shapes[i]))
            return NULL;
    return family->count(counter);
}

devcap_status devcap_flops(const devcap_operation *operation, int64_t *flops, char **formula)
{
    *flops = -1;
    if (formula)
        *formula = NULL;
    const struct family *family = find_family(operation->op);
    if (!family)
        return fail(DEVCAP_NOT_IMPLEMENTED,
                    "`%s` is not countable: there are formulas for mm, addmm, bmm, baddbmm, "
                    "convolution and attention",
                    operation->op);
    struct counter counter = {.operation = operation};
    expr total = count(&counter, family);
    if (total && expr_is_integer(total))
        *flops = total->number.p;
    devcap_status status =
        formula ? expr_print(&counter.algebra, total, 0, formula) : counter.algebra.status;
    arena_clear(&counter.algebra.arena);
    return status;
}
