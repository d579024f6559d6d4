/* Reads expressions with Python's precedence. Products fold from the left as they would there,
 * which matters: 2*(a+b)*c distributes the 2, and 2*c*(a+b) does not. */
#include "base/array.h"
#include "base/ascii.h"
#include "cost/expr.h"

struct parser {
    struct algebra *algebra;
    const char *text, *at;
    const char *blamed; /* where the error is, once there is one */
    int nesting;
};

/* Passes a result on. The first failure is put down to `place`. */
static expr made_at(struct parser *parser, const char *place, expr result)
{
    if (!result && !parser->blamed)
        parser->blamed = place;
    return result;
}

static expr syntax_error(struct parser *parser, const char *problem)
{
    return made_at(parser, parser->at, algebra_fail(parser->algebra, DEVCAP_INVALID, problem));
}

static const char *here(struct parser *parser)
{
    return parser->at += strspn(parser->at, SPACES);
}

static bool accept(struct parser *parser, const char *token)
{
    bool found = strncmp(here(parser), token, strlen(token)) == 0;
    parser->at += found ? strlen(token) : 0;
    return found;
}

static expr parse_sum(struct parser *parser);

static expr parse_number(struct parser *parser)
{
    const char *start = parser->at;
    __int128 value = 0;
    for (; is_digit(*parser->at); parser->at++)
        if (value <= INT64_MAX)
            value = value * 10 + (*parser->at - '0');
    if (*parser->at == '.')
        return syntax_error(parser, "numbers are integers or fractions like 1/2");
    return made_at(parser, start, expr_rational(parser->algebra, value, 1));
}

static expr parse_call(struct parser *parser, const char *name, size_t length)
{
    enum expr_kind function = EXPR_ABS;
    while (function < EXPR_KINDS && !is_word(name, length, expr_functions[function].name))
        function++;
    if (function == EXPR_KINDS) {
        parser->at = name;
        return syntax_error(parser,
                            "not one of Abs, FloorDiv, CleanDiv, ModularIndexing, Identity");
    }
    expr operands[3];
    for (size_t i = 0; i < expr_functions[function].arity; i++) {
        if (i > 0 && !accept(parser, ","))
            return syntax_error(parser, "expected `,` and another operand");
        if (!(operands[i] = parse_sum(parser)))
            return NULL;
    }
    if (!accept(parser, ")"))
        return syntax_error(parser, "expected `)`");
    return made_at(parser, name, expr_apply(parser->algebra, function, operands));
}

/* After the "{". 0 on an error. */
static unsigned parse_assumptions(struct parser *parser)
{
    unsigned facts = ANYTHING;
    if (accept(parser, "}"))
        return facts;
    do {
        const bool denied = accept(parser, "!");
        const size_t length = identifier_length(here(parser));
        size_t i = 0;
        while (i < LENGTH(assumptions) && !is_word(parser->at, length, assumptions[i].name))
            i++;
        if (i == LENGTH(assumptions))
            return syntax_error(parser, "expected integer, nonnegative or positive"), 0;
        facts = facts_close(facts & (denied ? assumptions[i].if_false : assumptions[i].if_true));
        if (!facts)
            return syntax_error(parser, "this assumption contradicts another"), 0;
        parser->at += length;
    } while (accept(parser, ","));
    return accept(parser, "}") ? facts : (syntax_error(parser, "expected `,` or `}`"), 0);
}

static expr parse_atom(struct parser *parser)
{
    if (accept(parser, "(")) {
        expr inner = parse_sum(parser);
        return !inner || accept(parser, ")") ? inner : syntax_error(parser, "expected `)`");
    }
    const char *name = parser->at;
    if (is_digit(*name))
        return parse_number(parser);
    const size_t length = identifier_length(name);
    if (!length)
        return syntax_error(parser, "expected a number, a name or `(`");
    parser->at += length;
    if (accept(parser, "("))
        return parse_call(parser, name, length);
    const unsigned facts = accept(parser, "{") ? parse_assumptions(parser) : ANYTHING;
    return facts ? expr_symbol(parser->algebra, name, length, facts) : NULL;
}

static expr parse_unary(struct parser *parser);

static expr parse_power(struct parser *parser)
{
    expr base = parse_atom(parser);
    if (!base || !accept(parser, "**"))
        return base;
    const char *place = here(parser);
    expr exponent = parse_unary(parser);
    if (!exponent)
        return NULL;
    if (expr_is_integer(exponent))
        return made_at(parser, place, expr_power(parser->algebra, base, exponent->number.p));
    parser->at = place;
    return syntax_error(parser, "the exponent must be an integer");
}

static expr parse_unary(struct parser *parser)
{
    if (parser->nesting++ > EXPR_MAX_NESTING)
        return syntax_error(parser, "nested deeper than the limit of 100");
    expr result = accept(parser, "-")   ? expr_negate(parser->algebra, parse_unary(parser))
                  : accept(parser, "+") ? parse_unary(parser)
                                        : parse_power(parser);
    parser->nesting--;
    return result;
}

static expr parse_product(struct parser *parser)
{
    struct algebra *algebra = parser->algebra;
    const int nesting = parser->nesting;
    expr result = parse_unary(parser);
    while (result) {
        const char *place = here(parser);
        if (accept(parser, "//")) {
            parser->nesting++; /* a//b//c nests as calls do */
            result = expr_apply(algebra, EXPR_FLOOR_DIV, (expr[]){result, parse_unary(parser)});
        } else if (accept(parser, "/")) {
            result = expr_multiply(algebra, result, expr_power(algebra, parse_unary(parser), -1));
        } else if (accept(parser, "*")) {
            result = expr_multiply(algebra, result, parse_unary(parser));
        } else {
            break;
        }
        made_at(parser, place, result);
    }
    parser->nesting = nesting;
    return result;
}

/* Terms are gathered and added at once: adding them one by one would take quadratic time. */
static expr parse_sum(struct parser *parser)
{
    const char *start = here(parser);
    expr first = parse_product(parser), *terms = &first;
    size_t count = 1;
    while (terms[count - 1]) {
        const bool minus = accept(parser, "-");
        if (!minus && !accept(parser, "+"))
            return count == 1 ? first
                              : made_at(parser, start, expr_sum(parser->algebra, terms, count));
        if ((count & (count - 1)) == 0) {
            expr *grown = algebra_alloc(parser->algebra, 2 * count * sizeof *grown);
            if (!grown)
                break;
            terms = memcpy(grown, terms, count * sizeof *grown);
        }
        expr term = parse_product(parser);
        terms[count++] = minus ? expr_negate(parser->algebra, term) : term;
    }
    return NULL;
}

static bool begin(struct parser *parser)
{
    return parser->algebra->status == DEVCAP_OK &&
           (strnlen(parser->text, EXPR_MAX_BYTES + 1) <= EXPR_MAX_BYTES ||
            algebra_fail(parser->algebra, DEVCAP_INVALID,
                         "the expression is longer than the limit of 64 KiB"));
}

static bool finish(struct parser *parser)
{
    struct algebra *algebra = parser->algebra;
    if (algebra->status == DEVCAP_OK && *here(parser))
        syntax_error(parser, *parser->at == '^' ? "write `**` for a power" : "unexpected text");
    if (algebra->status != DEVCAP_OK)
        devcap_fail(algebra->status, "%s at column %zu of `%.200s`", devcap_why(),
                    (size_t)((parser->blamed ? parser->blamed : parser->at) - parser->text) + 1,
                    parser->text);
    return algebra->status == DEVCAP_OK;
}

expr expr_parse(struct algebra *algebra, const char *text)
{
    struct parser parser = {algebra, text, text, NULL, 0};
    if (!begin(&parser))
        return NULL;
    expr result = parse_sum(&parser);
    return finish(&parser) ? result : NULL;
}

/* Whether a "(" at the start closes at the end, unlike that of "(a+b)*2,3". */
static bool is_in_parentheses(const char *text)
{
    int depth = 0;
    if (*text != '(')
        return false;
    do
        depth += (*text == '(') - (*text == ')');
    while (*++text && depth);
    return !text[strspn(text, SPACES)];
}

bool expr_parse_list(struct algebra *algebra, const char *text, expr *items, size_t room,
                     size_t *count)
{
    struct parser parser = {algebra, text, text, NULL, 0};
    if (!begin(&parser))
        return false;
    const char *close = accept(&parser, "[")                                   ? "]"
                        : is_in_parentheses(parser.at) && accept(&parser, "(") ? ")"
                                                                               : "";
    /* "2x3" is no expression, so it can mean 2,3. */
    const bool crosses = is_digit(*text) && !text[strspn(text, DIGITS "x")];
    *count = 0;
    do {
        if (*close && *here(&parser) == *close)
            break;
        if (*count == room) {
            syntax_error(&parser, "too many sizes");
        } else if (crosses && is_digit(*parser.at)) {
            items[(*count)++] = parse_number(&parser);
        } else {
            items[(*count)++] =
                crosses ? syntax_error(&parser, "expected a number") : parse_sum(&parser);
        }
    } while (algebra->status == DEVCAP_OK && accept(&parser, crosses ? "x" : ","));
    if (!accept(&parser, close))
        syntax_error(&parser, "expected `,` or the closing bracket");
    return finish(&parser);
}
