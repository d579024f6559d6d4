/* Parses "name(parameters) -> results" by recursive descent. */
#include "dispatch/schema.h"
#include "base/array.h"
#include "base/ascii.h"

#include <errno.h>
#include <locale.h>
#include <math.h>

enum { MAX_BYTES = 64 << 10, MAX_DEPTH = 32 };

struct parser {
    const char *text, *at;
    struct arena *arena;
    devcap_status status;
    bool written; /* the current parameter has a "!" */
};

static bool syntax_error(struct parser *parser, const char *problem)
{
    parser->status = fail(DEVCAP_INVALID, "%s at column %zu of the schema `%s`", problem,
                          (size_t)(parser->at - parser->text) + 1, parser->text);
    return false;
}

static void *allocate(struct parser *parser, size_t size)
{
    void *memory = arena_alloc(parser->arena, size);
    if (!memory)
        parser->status = DEVCAP_NO_MEMORY;
    return memory;
}

static char *copy(struct parser *parser, const char *text, size_t length)
{
    char *memory = allocate(parser, length + 1);
    return memory ? memcpy(memory, text, length) : NULL;
}

static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, SPACES);
    return *parser->at;
}

static bool take(struct parser *parser, const char *token)
{
    peek(parser);
    if (strncmp(parser->at, token, strlen(token)) != 0)
        return false;
    parser->at += strlen(token);
    return true;
}

static size_t peek_word(struct parser *parser)
{
    peek(parser);
    return identifier_length(parser->at);
}

/* "a|b", or "*" */
static bool parse_alias_set(struct parser *parser)
{
    do {
        size_t length = peek(parser) == '*' ? 1 : peek_word(parser);
        if (!length)
            return syntax_error(parser, "expected the name of an alias set");
        parser->at += length;
    } while (take(parser, "|"));
    return true;
}

static bool parse_alias(struct parser *parser)
{
    if (!take(parser, "(")) {
        parser->written |= take(parser, "!");
        return true;
    }
    if (!parse_alias_set(parser))
        return false;
    parser->written |= take(parser, "!");
    if (take(parser, "->") && !parse_alias_set(parser))
        return false;
    return take(parser, ")") || syntax_error(parser, "expected `)` after the alias");
}

static bool parse_type_name(struct parser *parser, struct type *type)
{
    static const struct {
        const char *name;
        enum type_kind kind;
    } names[] = {
        {"Tensor", TYPE_TENSOR}, {"int", TYPE_INT},       {"float", TYPE_FLOAT},
        {"bool", TYPE_BOOL},     {"str", TYPE_STRING},    {"string", TYPE_STRING},
        {"Device", TYPE_DEVICE}, {"Scalar", TYPE_SCALAR}, {"number", TYPE_SCALAR},
        {"None", TYPE_NONE},     {"NoneType", TYPE_NONE},
    };
    size_t length = peek_word(parser);
    for (size_t i = 0; i < LENGTH(names); i++) {
        if (is_word(parser->at, length, names[i].name)) {
            type->kind = names[i].kind;
            parser->at += length;
            return true;
        }
    }
    if (is_word(parser->at, length, "double"))
        return syntax_error(parser, "write `float` for `double`");
    if (is_word(parser->at, length, "int64_t"))
        return syntax_error(parser, "write `int` for `int64_t`");
    return syntax_error(parser, length ? "unknown type" : "expected a type");
}

static struct type *parse_type(struct parser *parser, int depth);

static bool parse_tuple(struct parser *parser, struct type *tuple, int depth)
{
    if (depth == MAX_DEPTH)
        return syntax_error(parser, "tuples nest deeper than the limit of 32");
    tuple->kind = TYPE_TUPLE;
    const struct type **link = &tuple->element;
    do {
        struct type *element = parse_type(parser, depth + 1);
        if (!element)
            return false;
        *link = element;
        link = &element->next;
        tuple->length++;
    } while (take(parser, ","));
    return take(parser, ")") || syntax_error(parser, "expected `,` or `)` in the tuple");
}

static struct type *parse_type(struct parser *parser, int depth)
{
    struct type *type = allocate(parser, sizeof *type);
    if (!type)
        return NULL;
    bool parsed =
        take(parser, "(") ? parse_tuple(parser, type, depth) : parse_type_name(parser, type);
    if (!parsed || !parse_alias(parser))
        return NULL;
    type->optional = take(parser, "?");
    return type;
}

/* After the "[" of "int[2]". */
static struct type *parse_list(struct parser *parser, const struct type *element)
{
    peek(parser);
    size_t digits = strspn(parser->at, DIGITS);
    if (digits == 0 || digits > 9)
        return syntax_error(parser, "expected the length of the list"), NULL;
    struct type *list = allocate(parser, sizeof *list);
    if (!list)
        return NULL;
    *list = (struct type){TYPE_LIST, .length = strtoul(parser->at, NULL, 10), .element = element};
    parser->at += digits;
    if (!take(parser, "]"))
        return syntax_error(parser, "expected `]`"), NULL;
    if (!parse_alias(parser))
        return NULL;
    list->optional = take(parser, "?");
    return list;
}

static bool parse_string(struct parser *parser, devcap_value *value)
{
    const char quote = *parser->at, *end = parser->at + 1;
    for (; *end && *end != quote; end++)
        if (*end == '\\' && end[1])
            end++;
    if (!*end)
        return syntax_error(parser, "the string has no closing quote");
    char *out = allocate(parser, end - parser->at);
    if (!out)
        return false;
    *value = (devcap_value){DEVCAP_STRING, .string = out};
    for (const char *in = parser->at + 1; in < end; in++) {
        static const char letters[] = "abfnrtv", codes[] = "\a\b\f\n\r\t\v";
        const char *letter = *in == '\\' ? strchr(letters, *++in) : NULL;
        *out++ = letter ? codes[letter - letters] : *in;
    }
    parser->at = end + 1;
    return true;
}

static bool parse_number(struct parser *parser, devcap_value *value)
{
    char *integer_end, *real_end;
    /* The application's locale may write a decimal comma. glibc allocates nothing for "C". */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    double real = strtod_l(parser->at, &real_end, plain);
    freelocale(plain);
    errno = 0;
    int64_t integer = strtoll(parser->at, &integer_end, 10);
    if (real_end == parser->at || real_end > parser->at + strspn(parser->at, DIGITS "+-.eE"))
        return syntax_error(parser, "expected a default value");
    if (integer_end == real_end ? errno == ERANGE : isinf(real))
        return syntax_error(parser, "the number is out of range");
    *value = integer_end == real_end ? (devcap_value){DEVCAP_INT, .integer = integer}
                                     : (devcap_value){DEVCAP_FLOAT, .real = real};
    parser->at = real_end;
    return true;
}

static bool parse_literal(struct parser *parser, const struct type *type, devcap_value *value)
{
    const size_t length = peek_word(parser);
    const char *word = parser->at;
    if (*word == '"' || *word == '\'')
        return parse_string(parser, value);
    if (*word == '[')
        return syntax_error(parser, "a list cannot be a default");
    if (!length)
        return parse_number(parser, value);

    if (is_word(word, length, "true") || is_word(word, length, "false")) {
        *value = (devcap_value){DEVCAP_BOOL, .boolean = *word == 't'};
    } else if (!is_word(word, length, "None")) {
        if (type->kind != TYPE_STRING)
            return syntax_error(parser, "expected None, true, false, a number or a string");
        *value = (devcap_value){DEVCAP_STRING, .string = copy(parser, word, length)};
    }
    parser->at += length;
    return parser->status == DEVCAP_OK;
}

static bool parse_default(struct parser *parser, struct parameter *parameter)
{
    devcap_value *value = allocate(parser, sizeof *value);
    peek(parser);
    const char *start = parser->at;
    if (!value || !parse_literal(parser, parameter->type, value))
        return false;
    parameter->visible.default_value = value;
    if (type_accepts(parameter->type, value))
        return true;
    parser->at = start;
    return syntax_error(parser, "the default does not suit the type");
}

static bool parse_parameter(struct parser *parser, struct parameter *parameter)
{
    peek(parser);
    const char *start = parser->at;
    parser->written = false;
    parameter->type = parse_type(parser, 0);
    if (parameter->type && take(parser, "["))
        parameter->type = parse_list(parser, parameter->type);
    if (!parameter->type)
        return false;
    const char *end = parser->at;
    while (strchr(SPACES, end[-1]))
        end--;
    size_t length = peek_word(parser);
    parameter->visible.written = parser->written;
    parameter->visible.type = copy(parser, start, end - start);
    parameter->visible.name = copy(parser, parser->at, length);
    parser->at += length;
    return parser->status == DEVCAP_OK;
}

/* What only an input has: a name of its own, and perhaps a default. */
static bool finish_input(struct parser *parser, struct parameter *items, size_t index)
{
    const char *name = items[index].visible.name;
    if (!*name)
        return syntax_error(parser, "expected the parameter's name");
    for (size_t i = 0; i < index; i++) {
        if (strcmp(items[i].visible.name, name) == 0) {
            parser->at -= strlen(name);
            return syntax_error(parser, "an earlier parameter has this name");
        }
    }
    return !take(parser, "=") || parse_default(parser, &items[index]);
}

static bool keep(struct parser *parser, const struct parameter *items, struct parameters *list)
{
    list->items = allocate(parser, list->count * sizeof *items);
    return list->items && memcpy(list->items, items, list->count * sizeof *items);
}

/* After the "(" of the inputs or the results. */
static bool parse_parameters(struct parser *parser, struct parameters *list, bool inputs)
{
    struct parameter items[DEVCAP_MAX_ARGUMENTS] = {0};
    bool keyword_only = false, has_default = false;
    if (take(parser, ")"))
        return true;
    do {
        if (list->variadic)
            return syntax_error(parser, "`...` must come last");
        if (take(parser, "...")) {
            list->variadic = true;
        } else if (inputs && !keyword_only && take(parser, "*")) {
            keyword_only = true;
        } else if (list->count == DEVCAP_MAX_ARGUMENTS) {
            return syntax_error(parser, "more parameters than the limit of 128");
        } else {
            struct parameter *parameter = &items[list->count];
            if (!parse_parameter(parser, parameter) ||
                (inputs && !finish_input(parser, items, list->count)))
                return false;
            parameter->visible.keyword_only = keyword_only;
            has_default |= parameter->visible.default_value != NULL;
            list->count++;
        }
    } while (take(parser, ","));
    if (list->variadic && has_default)
        return syntax_error(parser, "a schema with `...` cannot have defaults");
    if (!take(parser, ")"))
        return syntax_error(parser, "expected `,` or `)`");
    return keep(parser, items, list);
}

static bool parse_results(struct parser *parser, struct parameters *results)
{
    if (take(parser, "("))
        return parse_parameters(parser, results, false);
    if (take(parser, "..."))
        return results->variadic = true;
    struct parameter only = {0};
    results->count = 1;
    return parse_parameter(parser, &only) && keep(parser, &only, results);
}

/* "name", "ns::name" or "ns::name.overload" */
static bool parse_name(struct parser *parser)
{
    static const char *const separators[] = {"", "::", "."};
    for (size_t i = 0; i < LENGTH(separators); i++) {
        if (!take(parser, separators[i]))
            continue;
        size_t length = peek_word(parser);
        if (!length)
            return syntax_error(parser, "expected the operator's name");
        parser->at += length;
    }
    return true;
}

static bool parse_schema(struct parser *parser, devcap_schema *schema)
{
    schema->name = copy(parser, parser->text, strcspn(parser->text, "("));
    if (!schema->name || !parse_name(parser))
        return false;
    schema->bare = !take(parser, "(");
    if (!schema->bare) {
        if (!parse_parameters(parser, &schema->parameters, true))
            return false;
        if (!take(parser, "->"))
            return syntax_error(parser, "expected `->`");
        if (!parse_results(parser, &schema->results))
            return false;
    }
    return !peek(parser) || syntax_error(parser, "unexpected text");
}

devcap_status devcap_schema_parse(const char *text, devcap_schema **schema)
{
    *schema = NULL;
    if (strnlen(text, MAX_BYTES + 1) > MAX_BYTES)
        return fail(DEVCAP_INVALID, "the schema is longer than the limit of 64 KiB");
    devcap_schema *made = calloc(1, sizeof *made);
    if (!made)
        return fail_memory();
    struct parser parser = {.text = text, .at = text, .arena = &made->arena};
    if (parse_schema(&parser, made))
        *schema = made;
    else
        devcap_schema_free(made);
    return parser.status;
}

void devcap_schema_free(devcap_schema *schema)
{
    while (schema) {
        devcap_schema *replaced = schema->replaced;
        arena_clear(&schema->arena);
        free(schema);
        schema = replaced;
    }
}

const devcap_parameter *devcap_schema_parameter(const devcap_schema *schema, size_t i)
{
    return i < schema->parameters.count ? &schema->parameters.items[i].visible : NULL;
}

const devcap_parameter *devcap_schema_result(const devcap_schema *schema, size_t i)
{
    return i < schema->results.count ? &schema->results.items[i].visible : NULL;
}
