/* Simultaneous replacement of exact subtrees, outermost first. */
#include "base/ascii.h"
#include "cost/expr.h"

#include <stdlib.h>

struct rule {
    expr from, to;
};

struct rules {
    struct rule *items; /* sorted by `from` */
    size_t count;
};

static int compare_rules(const void *left, const void *right)
{
    return expr_compare(((const struct rule *)left)->from, ((const struct rule *)right)->from);
}

/* What `from` is known to be or not to be, of integer and nonnegative. */
static unsigned inherited_facts(expr from)
{
    unsigned facts = ANYTHING;
    for (size_t i = 0; i < 2; i++) {
        if (!(from->facts & ~assumptions[i].if_true))
            facts &= assumptions[i].if_true;
        else if (!(from->facts & ~assumptions[i].if_false))
            facts &= assumptions[i].if_false;
    }
    return facts;
}

static bool read_rules(struct algebra *algebra, const devcap_substitution *given,
                       struct rules *rules)
{
    rules->items = algebra_alloc(algebra, rules->count * sizeof *rules->items);
    if (!rules->items)
        return false;
    for (size_t i = 0; i < rules->count; i++) {
        expr from = expr_parse(algebra, given[i].from), to = expr_parse(algebra, given[i].to);
        if (from && to && to->kind == EXPR_SYMBOL) {
            const char *name = given[i].to + strspn(given[i].to, SPACES);
            const size_t length = identifier_length(name);
            if (!name[length + strspn(name + length, SPACES)])
                to = expr_symbol(algebra, name, length, inherited_facts(from));
        }
        if (!from || !to)
            return false;
        rules->items[i] = (struct rule){from, to};
    }
    qsort(rules->items, rules->count, sizeof *rules->items, compare_rules);
    for (size_t i = 1; i < rules->count; i++)
        if (compare_rules(&rules->items[i - 1], &rules->items[i]) == 0)
            return algebra_fail(algebra, DEVCAP_INVALID, "two substitutions have the same key");
    return true;
}

static expr substitute(struct algebra *algebra, const struct rules *rules, expr e)
{
    const struct rule *rule =
        bsearch(&(struct rule){e, NULL}, rules->items, rules->count, sizeof *rule, compare_rules);
    if (rule || !e->count)
        return rule ? rule->to : e;
    expr *operands = algebra_alloc(algebra, e->count * sizeof *operands);
    bool changed = false;
    for (size_t i = 0; i < e->count; i++) {
        if (!operands || !(operands[i] = substitute(algebra, rules, e->operands[i])))
            return NULL;
        changed |= operands[i] != e->operands[i];
    }
    if (!changed)
        return e;
    if (e->kind == EXPR_SUM)
        return expr_sum(algebra, operands, e->count);
    if (e->kind == EXPR_PRODUCT)
        return expr_product(algebra, operands, e->count);
    if (e->kind == EXPR_POWER)
        return expr_power(algebra, operands[0], e->number.p);
    return expr_apply(algebra, e->kind, operands);
}

devcap_status devcap_expr(const char *text, const devcap_substitution *substitutions, size_t count,
                          unsigned flags, char **result)
{
    struct algebra algebra = {0};
    struct rules rules = {.count = count};
    expr e = expr_parse(&algebra, text);
    if (e && count)
        e = read_rules(&algebra, substitutions, &rules) ? substitute(&algebra, &rules, e) : NULL;
    devcap_status status = expr_print(&algebra, e, flags, result);
    arena_clear(&algebra.arena);
    return status;
}
