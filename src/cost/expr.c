/* The nodes of expressions, and their canonical order. */
#include "cost/expr.h"
#include "base/why.h"

#include <string.h>

void *algebra_alloc(struct algebra *algebra, size_t size)
{
    if (algebra->status != DEVCAP_OK)
        return NULL;
    if (algebra->arena.total + size > (size_t)EXPR_MAX_MIB << 20)
        return (void *)algebra_fail(algebra, DEVCAP_INVALID,
                                    "the expression needs more than the limit of 64 MiB");
    void *memory = arena_alloc(&algebra->arena, size);
    if (!memory)
        algebra->status = DEVCAP_NO_MEMORY;
    return memory;
}

expr algebra_fail(struct algebra *algebra, devcap_status status, const char *problem)
{
    if (algebra->status == DEVCAP_OK)
        algebra->status = fail(status, "%s", problem);
    return NULL;
}

expr expr_rational(struct algebra *algebra, __int128 p, __int128 q)
{
    if (q == 0)
        return algebra_fail(algebra, DEVCAP_INVALID, "division by zero");
    __int128 divisor = q, rest = p;
    while (rest) {
        __int128 next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    if ((divisor < 0) != (q < 0))
        divisor = -divisor;
    p /= divisor;
    q /= divisor;
    if (p > INT64_MAX || p < -INT64_MAX || q > INT64_MAX)
        return algebra_fail(algebra, DEVCAP_OVERFLOW, "overflow: a number needs more than 64 bits");
    struct expr *made = algebra_alloc(algebra, sizeof *made);
    if (!made)
        return NULL;
    *made = (struct expr){EXPR_NUMBER, .nodes = 1, .number = {(int64_t)p, (int64_t)q}};
    made->facts = facts_derive(made);
    return made;
}

expr expr_symbol(struct algebra *algebra, const char *name, size_t length, unsigned facts)
{
    struct expr *made = algebra_alloc(algebra, sizeof *made + length + 1);
    if (made) {
        *made = (struct expr){EXPR_SYMBOL, facts, .nodes = 1 + length / 16};
        made->name = memcpy(made + 1, name, length);
    }
    return made;
}

expr expr_node(struct algebra *algebra, enum expr_kind kind, const expr *operands, size_t count,
               int64_t exponent)
{
    struct expr *made = algebra_alloc(algebra, sizeof *made + count * sizeof(expr));
    if (!made)
        return NULL;
    *made = (struct expr){kind, .nodes = 1, .number = {exponent, 1}, .count = count};
    for (size_t i = 0; i < count; i++) {
        made->operands[i] = operands[i];
        made->nodes += operands[i]->nodes;
    }
    if (made->nodes > EXPR_MAX_NODES)
        return algebra_fail(algebra, DEVCAP_INVALID,
                            "the expression has more parts than the limit of 1,000,000");
    made->facts = facts_derive(made);
    return made;
}

struct term expr_term(const expr *term)
{
    expr e = *term;
    if (e->kind == EXPR_NUMBER)
        return (struct term){e->number, term, 0};
    if (e->kind != EXPR_PRODUCT)
        return (struct term){{1, 1}, term, 1};
    if (e->operands[0]->kind == EXPR_NUMBER)
        return (struct term){e->operands[0]->number, e->operands + 1, e->count - 1};
    return (struct term){{1, 1}, e->operands, e->count};
}

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* SymPy sorts by class first, and these numbers are classes of their own. */
static int number_class(struct rational n)
{
    if (n.q == 1)
        return n.p == 0 ? 0 : n.p == 1 ? 1 : n.p == -1 ? 3 : 4;
    return n.p == 1 && n.q == 2 ? 2 : 5;
}

static int compare_numbers(struct rational left, struct rational right)
{
    int order = number_class(left) - number_class(right);
    order = order ? order : COMPARE(left.p, right.p);
    return order ? order : COMPARE(left.q, right.q);
}

int expr_compare(expr left, expr right)
{
    if (left == right)
        return 0;
    int order = COMPARE(left->kind, right->kind);
    order = order ? order : COMPARE(left->count, right->count);
    if (!order && left->kind == EXPR_SYMBOL) {
        order = (left->facts != ANYTHING) - (right->facts != ANYTHING);
        order = order ? order : strcmp(left->name, right->name);
        return order ? order : COMPARE(left->facts, right->facts);
    }
    for (size_t i = 0; !order && i < left->count; i++)
        order = expr_compare(left->operands[i], right->operands[i]);
    return order ? order : compare_numbers(left->number, right->number);
}
