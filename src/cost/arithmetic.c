/* Sums, products and powers, by the rules with which SymPy builds them. */
#include "cost/expr.h"

#include <stdlib.h>
#include <string.h>

static int compare_operands(const void *left, const void *right)
{
    return expr_compare(*(const expr *)left, *(const expr *)right);
}

/* The operands of those `items` that are of `kind`, and the other items themselves. The array has
 * room for one more. */
static expr *flatten(struct algebra *algebra, enum expr_kind kind, const expr *items, size_t *count)
{
    size_t total = 0;
    for (size_t i = 0; i < *count; i++) {
        if (!items[i])
            return NULL;
        total += items[i]->kind == kind ? items[i]->count : 1;
    }
    expr *flat = algebra_alloc(algebra, (total + 1) * sizeof *flat), *next = flat;
    for (size_t i = 0; flat && i < *count; i++)
        next = items[i]->kind == kind
                   ? mempcpy(next, items[i]->operands, items[i]->count * sizeof *flat)
                   : mempcpy(next, &items[i], sizeof *flat);
    *count = total;
    return flat;
}

/* A sum or product of operands that are already merged; `neutral` if there are none. */
static expr assemble(struct algebra *algebra, enum expr_kind kind, expr *operands, size_t count,
                     int neutral)
{
    if (algebra->status != DEVCAP_OK)
        return NULL;
    if (count <= 1)
        return count ? operands[0] : expr_integer(algebra, neutral);
    qsort(operands, count, sizeof *operands, compare_operands);
    return expr_node(algebra, kind, operands, count, 0);
}

static expr add_numbers(struct algebra *algebra, struct rational a, struct rational b)
{
    return expr_rational(algebra, (__int128)a.p * b.q + (__int128)b.p * a.q, (__int128)a.q * b.q);
}

static expr multiply_numbers(struct algebra *algebra, expr a, expr b)
{
    if (!a || !b)
        return NULL;
    return expr_rational(algebra, (__int128)a->number.p * b->number.p,
                         (__int128)a->number.q * b->number.q);
}

/* Equal for like terms. */
static int compare_factors(const void *left, const void *right)
{
    struct term a = expr_term(left), b = expr_term(right);
    int order = (a.count > b.count) - (a.count < b.count);
    for (size_t i = 0; !order && i < a.count; i++)
        order = expr_compare(a.factors[i], b.factors[i]);
    return order;
}

static expr with_coefficient(struct algebra *algebra, expr coefficient, struct term term)
{
    expr *operands = algebra_alloc(algebra, (term.count + 1) * sizeof *operands);
    if (!operands)
        return NULL;
    memcpy(operands, term.factors, term.count * sizeof *operands);
    if (!expr_equals(coefficient, 1))
        operands[term.count++] = coefficient;
    return assemble(algebra, EXPR_PRODUCT, operands, term.count, 1);
}

expr expr_sum(struct algebra *algebra, const expr *terms, size_t count)
{
    expr *flat = flatten(algebra, EXPR_SUM, terms, &count);
    if (!flat)
        return NULL;
    qsort(flat, count, sizeof *flat, compare_factors);
    size_t kept = 0;
    for (size_t i = 0, end; i < count; i = end) {
        struct term term = expr_term(&flat[i]);
        expr total = NULL;
        for (end = i + 1; end < count && compare_factors(&flat[i], &flat[end]) == 0; end++) {
            total = add_numbers(algebra, term.coefficient, expr_term(&flat[end]).coefficient);
            if (!total)
                return NULL;
            term.coefficient = total->number;
        }
        if (term.coefficient.p != 0)
            flat[kept++] = total ? with_coefficient(algebra, total, term) : flat[i];
    }
    return assemble(algebra, EXPR_SUM, flat, kept, 0);
}

static expr base_of(expr e)
{
    return e->kind == EXPR_POWER ? e->operands[0] : e;
}

static int64_t exponent_of(expr e)
{
    return e->kind == EXPR_POWER ? e->number.p : 1;
}

static int compare_bases(const void *left, const void *right)
{
    return expr_compare(base_of(*(const expr *)left), base_of(*(const expr *)right));
}

static expr checked_power(struct algebra *algebra, expr base, __int128 exponent)
{
    expr fitted = expr_rational(algebra, exponent, 1);
    return fitted ? expr_power(algebra, base, fitted->number.p) : NULL;
}

static expr distribute(struct algebra *algebra, expr number, expr sum)
{
    expr *terms = algebra_alloc(algebra, sum->count * sizeof *terms);
    if (!terms)
        return NULL;
    for (size_t i = 0; i < sum->count; i++)
        terms[i] = expr_multiply(algebra, number, sum->operands[i]);
    return expr_sum(algebra, terms, sum->count);
}

expr expr_product(struct algebra *algebra, const expr *factors, size_t count)
{
    expr *flat = flatten(algebra, EXPR_PRODUCT, factors, &count);
    if (!flat)
        return NULL;
    qsort(flat, count, sizeof *flat, compare_bases); /* numbers come first, and 0 before them all */
    expr coefficient = expr_integer(algebra, 1);
    size_t i = 0, kept = 0;
    while (i < count && flat[i]->kind == EXPR_NUMBER)
        coefficient = multiply_numbers(algebra, coefficient, flat[i++]);
    if (!coefficient || expr_equals(coefficient, 0))
        return coefficient;

    bool changed_base = false;
    for (size_t end; i < count; i = end) {
        expr base = base_of(flat[i]);
        __int128 exponent = 0;
        for (end = i; end < count && expr_compare(base, base_of(flat[end])) == 0; end++)
            exponent += exponent_of(flat[end]);
        expr merged = end == i + 1 ? flat[i] : checked_power(algebra, base, exponent);
        if (!merged)
            return NULL;
        if (exponent != 0) {
            changed_base |= base_of(merged) != base;
            flat[kept++] = merged;
        }
    }
    if (!expr_equals(coefficient, 1)) {
        if (kept == 1 && flat[0]->kind == EXPR_SUM)
            return distribute(algebra, coefficient, flat[0]);
        flat[kept++] = coefficient;
    }
    /* Abs(x)**2 has become x**2, which may merge with other factors. */
    if (changed_base)
        return expr_product(algebra, flat, kept);
    return assemble(algebra, EXPR_PRODUCT, flat, kept, 1);
}

static expr power_of_number(struct algebra *algebra, expr base, int64_t exponent)
{
    if (exponent < 0)
        base = expr_rational(algebra, base->number.q, base->number.p);
    expr result = expr_integer(algebra, 1);
    for (int64_t left = llabs(exponent); left; left /= 2) {
        if (left % 2)
            result = multiply_numbers(algebra, result, base);
        if (left > 1)
            base = multiply_numbers(algebra, base, base);
    }
    return result;
}

static expr power_of_product(struct algebra *algebra, expr base, int64_t exponent)
{
    expr *factors = algebra_alloc(algebra, base->count * sizeof *factors);
    if (!factors)
        return NULL;
    for (size_t i = 0; i < base->count; i++)
        factors[i] = expr_power(algebra, base->operands[i], exponent);
    return expr_product(algebra, factors, base->count);
}

expr expr_power(struct algebra *algebra, expr base, int64_t exponent)
{
    if (!base || exponent == 1)
        return base;
    if (exponent == 0)
        return expr_integer(algebra, 1);
    if (base->kind == EXPR_NUMBER)
        return power_of_number(algebra, base, exponent);
    if (base->kind == EXPR_POWER)
        return checked_power(algebra, base->operands[0], (__int128)base->number.p * exponent);
    if (base->kind == EXPR_PRODUCT)
        return power_of_product(algebra, base, exponent);
    if (base->kind == EXPR_ABS && exponent != -1 && !(base->operands[0]->facts & MAY_BE_UNREAL)) {
        const int64_t odd = exponent % 2 != 0;
        expr even = checked_power(algebra, base->operands[0], (__int128)exponent - odd);
        return odd ? expr_multiply(algebra, even, base) : even;
    }
    return expr_node(algebra, EXPR_POWER, &base, 1, exponent);
}

expr expr_add(struct algebra *algebra, expr left, expr right)
{
    return expr_sum(algebra, (expr[]){left, right}, 2);
}

expr expr_multiply(struct algebra *algebra, expr left, expr right)
{
    return expr_product(algebra, (expr[]){left, right}, 2);
}

expr expr_negate(struct algebra *algebra, expr e)
{
    return expr_multiply(algebra, expr_integer(algebra, -1), e);
}
