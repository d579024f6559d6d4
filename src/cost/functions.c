/* Abs, and the functions that PyTorch adds to SymPy for index arithmetic. */
#include "cost/expr.h"

const struct expr_function expr_functions[EXPR_KINDS] = {
    [EXPR_ABS] = {"Abs", 1},
    [EXPR_CLEAN_DIV] = {"CleanDiv", 2},
    [EXPR_FLOOR_DIV] = {"FloorDiv", 2},
    [EXPR_IDENTITY] = {"Identity", 1},
    [EXPR_MODULAR_INDEXING] = {"ModularIndexing", 3},
};

/* Which of s and -s to keep, so that Abs(b - a) is Abs(a - b). */
static bool prefers_negation(struct algebra *algebra, expr sum)
{
    size_t negative = 0;
    for (size_t i = 0; i < sum->count; i++)
        negative += expr_term(&sum->operands[i]).coefficient.p < 0;
    if (2 * negative != sum->count)
        return 2 * negative > sum->count;
    if (!expr_order_for_display(algebra, sum))
        return false;
    size_t first = sum->display[0]->kind == EXPR_NUMBER;
    return expr_term(&sum->display[first]).coefficient.p < 0;
}

static bool has_known_sign(expr e)
{
    const unsigned either = MAY_BE_NEGATIVE | MAY_BE_POSITIVE;
    return e->kind == EXPR_ABS || (!(e->facts & MAY_BE_UNREAL) && (e->facts & either) != either);
}

static expr absolute(struct algebra *algebra, expr e);

/* Factors of known sign move out: Abs(-2*a*b) is 2*Abs(a*b). */
static expr absolute_product(struct algebra *algebra, expr product)
{
    expr *inside = algebra_alloc(algebra, 2 * (product->count + 1) * sizeof *inside);
    if (!inside)
        return NULL;
    expr *outside = inside + product->count;
    size_t inside_count = 0, outside_count = 0;
    for (size_t i = 0; i < product->count; i++) {
        expr factor = product->operands[i];
        if (has_known_sign(factor))
            outside[outside_count++] = absolute(algebra, factor);
        else
            inside[inside_count++] = factor;
    }
    if (!outside_count)
        return expr_node(algebra, EXPR_ABS, &product, 1, 0);
    outside[outside_count++] = absolute(algebra, expr_product(algebra, inside, inside_count));
    return expr_product(algebra, outside, outside_count);
}

static expr absolute(struct algebra *algebra, expr e)
{
    if (!e)
        return NULL;
    if (has_known_sign(e))
        return e->facts & MAY_BE_NEGATIVE ? expr_negate(algebra, e) : e;
    if (e->kind == EXPR_PRODUCT)
        return absolute_product(algebra, e);
    if (e->kind == EXPR_SUM && prefers_negation(algebra, e))
        e = expr_negate(algebra, e);
    return e ? expr_node(algebra, EXPR_ABS, &e, 1, 0) : NULL;
}

static __int128 floor_quotient(__int128 dividend, __int128 divisor)
{
    return dividend / divisor - (dividend % divisor != 0 && (dividend < 0) != (divisor < 0));
}

static expr divide(struct algebra *algebra, enum expr_kind function, const expr *operands)
{
    const size_t count = expr_functions[function].arity;
    bool numbers = true;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && expr_equals(operands[i], 0))
            return algebra_fail(algebra, DEVCAP_INVALID, "division by zero");
        numbers &= i < 2 ? operands[i]->kind == EXPR_NUMBER : expr_is_integer(operands[i]);
    }
    if (numbers) {
        const struct rational x = operands[0]->number, y = operands[1]->number;
        __int128 value = floor_quotient((__int128)x.p * y.q, (__int128)x.q * y.p);
        if (count == 3)
            value -= floor_quotient(value, operands[2]->number.p) * operands[2]->number.p;
        return expr_rational(algebra, value, 1);
    }
    if (expr_equals(operands[0], 0) || (count == 3 && expr_equals(operands[2], 1)))
        return expr_integer(algebra, 0);
    if (count == 2 && expr_equals(operands[1], 1) && !(operands[0]->facts & MAY_BE_NONINTEGER))
        return operands[0];
    return expr_node(algebra, function, operands, count, 0);
}

expr expr_apply(struct algebra *algebra, enum expr_kind function, const expr *operands)
{
    if (algebra->status != DEVCAP_OK)
        return NULL;
    if (function == EXPR_ABS)
        return absolute(algebra, operands[0]);
    if (function == EXPR_IDENTITY)
        return expr_node(algebra, function, operands, 1, 0);
    return divide(algebra, function, operands);
}
