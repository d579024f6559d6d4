/* The order in which SymPy's ordinary printer writes operands, which is not the order in which it
 * stores them: factors by their sort keys, and terms like the monomials of a polynomial. */
#include "cost/expr.h"

#include <stdlib.h>
#include <string.h>

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* Something as coefficient * (the product of `factors`)**exponent. */
struct sort_key {
    struct rational coefficient;
    int64_t exponent;
    const expr *factors; /* in display order */
    size_t count;
};

static struct sort_key sort_key_of(const expr *e)
{
    struct term term = expr_term(e);
    struct sort_key key = {term.coefficient, 1, term.factors, term.count};
    if (term.count > 1)
        key.factors = (*e)->display + ((*e)->count - term.count);
    if (term.count == 1 && term.factors[0]->kind == EXPR_POWER) {
        key.exponent = term.factors[0]->number.p;
        key.factors = term.factors[0]->operands;
    }
    return key;
}

static enum expr_kind kind_of(const struct sort_key *key)
{
    return key->count == 0 ? EXPR_NUMBER : key->count > 1 ? EXPR_PRODUCT : key->factors[0]->kind;
}

static int compare_keys(const void *left, const void *right);

static int compare_lists(const expr *left, size_t left_count, const expr *right, size_t right_count)
{
    int order = COMPARE(left_count, right_count);
    for (size_t i = 0; !order && i < left_count; i++)
        order = compare_keys(&left[i], &right[i]);
    return order;
}

static int compare_keys(const void *left, const void *right)
{
    const struct sort_key a = sort_key_of(left), b = sort_key_of(right);
    int order = COMPARE(kind_of(&a), kind_of(&b));
    if (!order && a.count == 1) {
        expr x = a.factors[0], y = b.factors[0];
        order = x->kind != EXPR_SYMBOL ? compare_lists(x->display, x->count, y->display, y->count)
                : strcmp(x->name, y->name) ? strcmp(x->name, y->name)
                                           : COMPARE(x->facts, y->facts);
    } else if (!order) {
        order = compare_lists(a.factors, a.count, b.factors, b.count);
    }
    order = order ? order : COMPARE(a.exponent, b.exponent);
    return order ? order
                 : COMPARE((__int128)a.coefficient.p * b.coefficient.q,
                           (__int128)b.coefficient.p * a.coefficient.q);
}

/* The term with the higher power of the first base in which they differ comes first. */
static int compare_monomials(const void *left, const void *right)
{
    struct term a = expr_term(left), b = expr_term(right);
    const expr *x = a.count > 1 ? sort_key_of(left).factors : a.factors, *x_end = x + a.count;
    const expr *y = b.count > 1 ? sort_key_of(right).factors : b.factors, *y_end = y + b.count;
    for (; x < x_end || y < y_end; x++, y++) {
        const struct sort_key p = x < x_end ? sort_key_of(x) : (struct sort_key){0};
        const struct sort_key q = y < y_end ? sort_key_of(y) : (struct sort_key){0};
        int first = !p.count ? 1 : !q.count ? -1 : compare_keys(p.factors, q.factors);
        int order = COMPARE(first >= 0 ? q.exponent : 0, first <= 0 ? p.exponent : 0);
        if (order)
            return order;
    }
    return 0;
}

/* "1 - a" stays as it is, and does not become "-a + 1". */
static bool is_number_minus_factor(expr sum)
{
    struct term second = expr_term(&sum->operands[1]);
    return sum->count == 2 && sum->operands[0]->kind == EXPR_NUMBER &&
           sum->operands[0]->number.p > 0 && second.count == 1 && second.coefficient.p < 0;
}

bool expr_order_for_display(struct algebra *algebra, expr e)
{
    if (e->display || !e->count)
        return true;
    for (size_t i = 0; i < e->count; i++)
        if (!expr_order_for_display(algebra, e->operands[i]))
            return false;
    expr *display = algebra_alloc(algebra, e->count * sizeof *display);
    if (!display)
        return false;
    memcpy(display, e->operands, e->count * sizeof *display);
    if (e->kind == EXPR_PRODUCT)
        qsort(display, e->count, sizeof *display, compare_keys);
    if (e->kind == EXPR_SUM && !is_number_minus_factor(e))
        qsort(display, e->count, sizeof *display, compare_monomials);
    ((struct expr *)e)->display = display;
    return true;
}
