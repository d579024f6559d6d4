/* Parses C function declarations. */
#include "harness/scenario/ctypes.h"

#include <stdint.h>
#include <string.h>
#include <sys/types.h>

#include "harness/input/suggest.h"

enum { MAX_POINTERS = 8 };

#define INTEGER(type)                                                                              \
    {                                                                                              \
#type, (type)-1> 0 ? C_UNSIGNED : C_SIGNED, sizeof(type)                                   \
    }

static const struct {
    const char *name;
    guint8 base, size;
} named_types[] = {
    {"void", C_VOID, 1},
    {"bool", C_BOOL, 1},
    {"_Bool", C_BOOL, 1},
    {"float", C_FLOATING, sizeof(float)},
    INTEGER(int8_t),
    INTEGER(int16_t),
    INTEGER(int32_t),
    INTEGER(int64_t),
    INTEGER(uint8_t),
    INTEGER(uint16_t),
    INTEGER(uint32_t),
    INTEGER(uint64_t),
    INTEGER(size_t),
    INTEGER(ssize_t),
    INTEGER(ptrdiff_t),
    INTEGER(intptr_t),
    INTEGER(uintptr_t),
    INTEGER(intmax_t),
    INTEGER(uintmax_t),
    INTEGER(off_t),
    INTEGER(pid_t),
    {"cudaError_t", C_SIGNED, sizeof(int)},
    {"CUresult", C_SIGNED, sizeof(int)},
    {"hipError_t", C_SIGNED, sizeof(int)},
    {"nvmlReturn_t", C_SIGNED, sizeof(int)},
};

enum keyword { KEY_SIGNED, KEY_UNSIGNED, KEY_CHAR, KEY_SHORT, KEY_INT, KEY_LONG, KEY_DOUBLE, KEYS };

static const char *const keywords[] = {"signed", "unsigned", "char",   "short",
                                       "int",    "long",     "double", NULL};
static const char *const qualifiers[] = {"const",      "volatile",     "restrict", "extern",
                                         "__restrict", "__restrict__", NULL};

/* The current token is `length` bytes at `at`: a word, one other character, or the end. */
struct parser {
    const char *at;
    size_t length;
    GError **error;
};

static gboolean is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static void advance(struct parser *parser)
{
    parser->at += parser->length;
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    for (parser->length = 0; is_word_character(parser->at[parser->length]);)
        parser->length++;
    if (!parser->length && *parser->at)
        parser->length = 1;
}

static gboolean sees(const struct parser *parser, const char *token)
{
    return strlen(token) == parser->length && !memcmp(parser->at, token, parser->length);
}

static gboolean sees_name(const struct parser *parser)
{
    return is_word_character(*parser->at) && !g_ascii_isdigit(*parser->at);
}

static gboolean take(struct parser *parser, const char *token)
{
    if (!sees(parser, token))
        return FALSE;
    advance(parser);
    return TRUE;
}

static int take_any(struct parser *parser, const char *const *tokens)
{
    for (int i = 0; tokens[i]; i++)
        if (take(parser, tokens[i]))
            return i;
    return -1;
}

static void skip_qualifiers(struct parser *parser)
{
    while (take_any(parser, qualifiers) >= 0)
        continue;
}

static gboolean fail(struct parser *parser, const char *message)
{
    g_set_error_literal(parser->error, HARNESS_ERROR, 0, message);
    return FALSE;
}

static gboolean combine_keywords(const unsigned seen[KEYS], struct c_type *type)
{
    unsigned signs = seen[KEY_SIGNED] + seen[KEY_UNSIGNED];
    unsigned widths = seen[KEY_CHAR] + seen[KEY_SHORT] + !!seen[KEY_LONG];

    if (seen[KEY_DOUBLE]) {
        *type =
            (struct c_type){C_FLOATING, seen[KEY_LONG] ? sizeof(long double) : sizeof(double), 0};
        return seen[KEY_DOUBLE] == 1 && seen[KEY_LONG] <= 1 &&
               signs + seen[KEY_CHAR] + seen[KEY_SHORT] + seen[KEY_INT] == 0;
    }
    type->base = seen[KEY_UNSIGNED] ? C_UNSIGNED : seen[KEY_CHAR] && !signs ? C_CHAR : C_SIGNED;
    type->size = seen[KEY_CHAR]    ? 1
                 : seen[KEY_SHORT] ? sizeof(short)
                 : seen[KEY_LONG]  ? sizeof(long long)
                                   : sizeof(int);
    return signs <= 1 && widths <= 1 && seen[KEY_LONG] <= 2 && seen[KEY_INT] + seen[KEY_CHAR] <= 1;
}

static gboolean parse_base(struct parser *parser, struct c_type *type)
{
    const struct parser start = *parser;
    unsigned seen[KEYS] = {0};

    for (int key; (key = take_any(parser, keywords)) >= 0; skip_qualifiers(parser))
        seen[key]++;
    if (parser->at != start.at) {
        if (combine_keywords(seen, type))
            return TRUE;
        *parser = start;
        return fail(parser, "these words make no C type");
    }
    *type = (struct c_type){C_OPAQUE, 1, 0};
    if (take(parser, "enum"))
        *type = (struct c_type){C_SIGNED, sizeof(int), 0};
    else if (!take(parser, "struct") && !take(parser, "union"))
        for (size_t i = 0; i < G_N_ELEMENTS(named_types); i++)
            if (sees(parser, named_types[i].name))
                *type = (struct c_type){named_types[i].base, named_types[i].size, 0};
    if (!sees_name(parser))
        return fail(parser, sees(parser, ".") ? "a variadic function needs a line of C glue"
                                              : "expected a type");
    advance(parser);
    return TRUE;
}

static gboolean refuse_by_value(struct parser *parser)
{
    const char *known[G_N_ELEMENTS(named_types) + KEYS + 1];
    g_autofree char *name = g_strndup(parser->at, parser->length);

    if (sees(parser, "struct") || sees(parser, "union"))
        return fail(parser, "a struct passed by value needs a line of C glue");
    for (size_t i = 0; i < G_N_ELEMENTS(named_types); i++)
        known[i] = named_types[i].name;
    memcpy(known + G_N_ELEMENTS(named_types), keywords, sizeof keywords);
    g_set_error(parser->error, HARNESS_ERROR, 0,
                "unknown type '%.200s'; did you mean '%s'? For a typedef write what it stands "
                "for, such as 'enum %.200s' or 'void *'",
                name, suggest_nearest(name, known), name);
    return FALSE;
}

/* A type and the name after it, which may be absent: then `name->length` is 0. */
static gboolean parse_declarator(struct parser *parser, struct c_type *type, struct parser *name)
{
    unsigned pointers = 0;

    skip_qualifiers(parser);
    const struct parser start = *parser;
    if (!parse_base(parser, type))
        return FALSE;
    for (skip_qualifiers(parser); take(parser, "*"); skip_qualifiers(parser))
        pointers++;
    *name = *parser;
    if (sees_name(parser))
        advance(parser);
    else
        name->length = 0;
    if (take(parser, "[")) {
        while (is_word_character(*parser->at))
            advance(parser);
        if (!take(parser, "]"))
            return fail(parser, "expected ']'");
        pointers++;
    }
    if (sees(parser, "&") || sees(parser, ":") || sees(parser, "<"))
        return fail(parser, "C++ needs a line of glue with C linkage");
    if (pointers > MAX_POINTERS)
        return fail(parser, "more levels of pointers than the limit of 8");
    type->pointers = pointers;
    if (type->base != C_OPAQUE || pointers)
        return TRUE;
    *parser = start;
    return refuse_by_value(parser);
}

static gboolean parse_parameters(struct parser *parser, struct c_function *function)
{
    if (take(parser, ")"))
        return TRUE;
    do {
        struct c_type type;
        struct parser name;

        if (function->parameter_count == C_MAX_PARAMETERS)
            return fail(parser, "more parameters than the limit of 32");
        if (!parse_declarator(parser, &type, &name))
            return FALSE;
        if (sees(parser, "("))
            return fail(parser, "a callback needs a line of C glue");
        if (type.base == C_VOID && !type.pointers)
            return (!function->parameter_count && !name.length && take(parser, ")")) ||
                   fail(parser, "a parameter cannot be void");
        function->parameters[function->parameter_count++] = type;
    } while (take(parser, ","));
    return take(parser, ")") || fail(parser, "expected ',' or ')'");
}

static struct c_function *parse_function(struct parser *parser)
{
    struct c_type result;
    struct parser name;

    /* As it stands in the glue or the header that it was copied from. */
    if (take(parser, "extern") && g_str_has_prefix(parser->at, "\"C\"")) {
        parser->length = strlen("\"C\"");
        advance(parser);
    }
    if (!parse_declarator(parser, &result, &name))
        return NULL;
    if (!name.length || !take(parser, "(")) {
        fail(parser, "expected a declaration such as 'int name(int, const char *)'");
        return NULL;
    }
    struct c_function *function = g_malloc0(sizeof *function + name.length + 1);
    function->result = result;
    memcpy(function->name, name.at, name.length);
    if (parse_parameters(parser, function)) {
        take(parser, ";");
        if (!parser->length)
            return function;
        fail(parser, "expected the end of the declaration; give each its own list item");
    }
    g_free(function);
    return NULL;
}

struct c_function *c_function_parse(const char *text, unsigned *offset, GError **error)
{
    struct parser parser = {text, 0, error};

    advance(&parser);
    struct c_function *function = parse_function(&parser);
    *offset = parser.at - text;
    return function;
}

char *c_type_name(struct c_type type)
{
    static const char *const plain[] = {"void", "struct", "bool", "char"};
    GString *name = g_string_new(NULL);

    if (type.base < G_N_ELEMENTS(plain))
        g_string_append(name, plain[type.base]);
    else if (type.base == C_FLOATING)
        g_string_append(name, type.size == 4 ? "float" : type.size == 8 ? "double" : "long double");
    else
        g_string_printf(name, "%sint%d_t", type.base == C_UNSIGNED ? "u" : "", type.size * 8);
    for (unsigned i = 0; i < type.pointers; i++)
        g_string_append(name, i ? "*" : " *");
    return g_string_free(name, FALSE);
}
