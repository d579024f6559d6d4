/* Whether an expression is an integer, and its sign, as far as its symbols' assumptions tell. */
#include "cost/expr.h"

enum { N = MAY_BE_NEGATIVE, Z = MAY_BE_ZERO, P = MAY_BE_POSITIVE, REAL = N | Z | P };
enum { WHOLE = MAY_BE_INTEGER, BROKEN = MAY_BE_NONINTEGER, EITHER = WHOLE | BROKEN };

const struct assumption assumptions[3] = {
    {"integer", REAL | WHOLE, (SIGNS & ~Z) | BROKEN},
    {"nonnegative", Z | P | EITHER, N | MAY_BE_UNREAL | EITHER},
    {"positive", P | EITHER, ANYTHING & ~P},
};

unsigned facts_close(unsigned facts)
{
    if ((facts & SIGNS) == Z)
        facts &= ~BROKEN;
    return facts & SIGNS && facts & EITHER ? facts : 0;
}

static unsigned add_facts(unsigned left, unsigned right)
{
    unsigned both = left | right, signs = both & (N | P);
    if (signs == (N | P) || left & right & Z)
        signs |= Z;
    if (both & MAY_BE_UNREAL)
        signs = SIGNS;
    unsigned whole = !(left & BROKEN) ? right : !(right & BROKEN) ? left : EITHER;
    return signs | (whole & EITHER);
}

static unsigned multiply_facts(unsigned left, unsigned right)
{
    unsigned both = left | right, signs = both & Z;
    if (left & right & (N | P))
        signs |= P;
    if ((left & N && right & P) || (left & P && right & N))
        signs |= N;
    return (both & MAY_BE_UNREAL ? SIGNS : signs) | (both & BROKEN ? EITHER : WHOLE);
}

static unsigned absolute(unsigned facts)
{
    return (facts & Z) | (facts & (N | P) ? P : 0);
}

static unsigned power_facts(unsigned base, int64_t exponent)
{
    if (base & MAY_BE_UNREAL || (exponent < 0 && base & Z))
        return ANYTHING;
    return (exponent % 2 ? base & REAL : absolute(base)) |
           (exponent < 0 || base & BROKEN ? EITHER : WHOLE);
}

unsigned facts_derive(expr e)
{
    if (e->kind == EXPR_NUMBER)
        return (e->number.p < 0 ? N : e->number.p ? P : Z) | (e->number.q == 1 ? WHOLE : BROKEN);
    unsigned facts = e->operands[0]->facts, all = facts;
    for (size_t i = 1; i < e->count; i++) {
        all |= e->operands[i]->facts;
        facts = (e->kind == EXPR_SUM ? add_facts : multiply_facts)(facts, e->operands[i]->facts);
    }
    switch (e->kind) {
    case EXPR_POWER:
        return power_facts(facts, e->number.p);
    case EXPR_ABS:
        return facts & MAY_BE_UNREAL ? ANYTHING & ~N : absolute(facts) | (facts & EITHER);
    case EXPR_CLEAN_DIV:
    case EXPR_FLOOR_DIV:
    case EXPR_MODULAR_INDEXING:
        return (all & (N | MAY_BE_UNREAL) ? REAL : Z | P) | WHOLE;
    default:
        return facts;
    }
}
