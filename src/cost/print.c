/* Prints as Inductor's sympy_str does: sums and products in their stored order, and powers and Abs
 * with all inside them by SymPy's ordinary printer. */
#include "base/array.h"
#include "cost/expr.h"

struct printer {
    struct text text;
    unsigned flags;
};

typedef void print_function(struct printer *printer, expr e);
static print_function print_ordinary, print_inductor;

static void put(struct printer *printer, const char *string)
{
    text_add(&printer->text, string);
}

static void print_number(struct printer *printer, struct rational number)
{
    text_add_number(&printer->text, number.p);
    if (number.q != 1) {
        put(printer, "/");
        text_add_number(&printer->text, number.q);
    }
}

static void print_symbol(struct printer *printer, expr symbol)
{
    put(printer, symbol->name);
    if (!(printer->flags & DEVCAP_SHOW_ASSUMPTIONS) || symbol->facts == ANYTHING)
        return;
    const char *separator = "{";
    for (size_t i = 0; i < LENGTH(assumptions); i++) {
        const bool is_false = !(symbol->facts & ~assumptions[i].if_false);
        if (is_false || !(symbol->facts & ~assumptions[i].if_true)) {
            put(printer, separator);
            put(printer, is_false ? "!" : "");
            put(printer, assumptions[i].name);
            separator = ",";
        }
    }
    put(printer, "}");
}

static void print_factor(struct printer *printer, expr e, print_function *print)
{
    put(printer, e->kind == EXPR_SUM ? "(" : "");
    print(printer, e);
    put(printer, e->kind == EXPR_SUM ? ")" : "");
}

static void print_call(struct printer *printer, expr e, print_function *print)
{
    put(printer, expr_functions[e->kind].name);
    for (size_t i = 0; i < e->count; i++) {
        put(printer, i ? ", " : "(");
        print(printer, e->operands[i]);
    }
    put(printer, ")");
}

static void print_power(struct printer *printer, expr base, int64_t exponent)
{
    put(printer, exponent == -1 ? "1/" : "");
    print_factor(printer, base, print_ordinary);
    if (llabs(exponent) == 1)
        return;
    put(printer, exponent < 0 ? "**(" : "**");
    text_add_number(&printer->text, exponent);
    put(printer, exponent < 0 ? ")" : "");
}

static bool is_divisor(expr e)
{
    return e->kind == EXPR_POWER && e->number.p < 0;
}

/* One side of a product's fraction bar, without the sign. */
static void print_side(struct printer *printer, expr product, int64_t number, bool below)
{
    size_t count = number != 1, printed = 0;
    for (size_t i = 0; i < product->count; i++)
        count +=
            product->display[i]->kind != EXPR_NUMBER && is_divisor(product->display[i]) == below;
    put(printer, !below || !count ? "" : count > 1 ? "/(" : "/");
    if (number != 1 || (!count && !below)) {
        text_add_number(&printer->text, number);
        printed++;
    }
    for (size_t i = 0; i < product->count; i++) {
        expr factor = product->display[i];
        if (factor->kind == EXPR_NUMBER || is_divisor(factor) != below)
            continue;
        put(printer, printed++ ? "*" : "");
        if (below)
            print_power(printer, factor->operands[0], -factor->number.p);
        else
            print_factor(printer, factor, print_ordinary);
    }
    put(printer, below && count > 1 ? ")" : "");
}

static void print_signed_term(struct printer *printer, const expr *term, const char *plus,
                              const char *minus)
{
    const struct rational coefficient = expr_term(term).coefficient;
    put(printer, coefficient.p < 0 ? minus : plus);
    if ((*term)->kind == EXPR_NUMBER) {
        print_number(printer, (struct rational){llabs(coefficient.p), coefficient.q});
    } else if ((*term)->kind == EXPR_PRODUCT) {
        print_side(printer, *term, llabs(coefficient.p), false);
        print_side(printer, *term, coefficient.q, true);
    } else {
        print_ordinary(printer, *term);
    }
}

static void print_ordinary(struct printer *printer, expr e)
{
    if (e->kind == EXPR_NUMBER || e->kind == EXPR_PRODUCT)
        print_signed_term(printer, &e, "", "-");
    else if (e->kind == EXPR_SYMBOL)
        print_symbol(printer, e);
    else if (e->kind == EXPR_POWER)
        print_power(printer, e->operands[0], e->number.p);
    else if (e->kind == EXPR_SUM)
        for (size_t i = 0; i < e->count; i++)
            print_signed_term(printer, &e->display[i], i ? " + " : "", i ? " - " : "-");
    else
        print_call(printer, e, print_ordinary);
}

static bool is_negation(expr e)
{
    return e->kind == EXPR_PRODUCT && e->count == 2 && expr_equals(e->operands[0], -1);
}

static void print_inductor(struct printer *printer, expr e)
{
    if (is_negation(e)) {
        put(printer, "-");
        print_inductor(printer, e->operands[1]);
    } else if (e->kind == EXPR_SUM && e->count == 2 && is_negation(e->operands[1])) {
        print_inductor(printer, e->operands[0]);
        put(printer, " - ");
        print_inductor(printer, e->operands[1]->operands[1]);
    } else if (e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT) {
        for (size_t i = 0; i < e->count; i++) {
            put(printer, !i ? "" : e->kind == EXPR_SUM ? " + " : " * ");
            print_factor(printer, e->operands[i], print_inductor);
        }
    } else if (e->kind > EXPR_ABS) {
        print_call(printer, e, print_inductor);
    } else {
        print_ordinary(printer, e);
    }
}

devcap_status expr_print(struct algebra *algebra, expr e, unsigned flags, char **result)
{
    struct printer printer = {.flags = flags};
    *result = NULL;
    if (!e || !expr_order_for_display(algebra, e))
        return algebra->status;
    print_inductor(&printer, e);
    return text_finish(&printer.text, result);
}
