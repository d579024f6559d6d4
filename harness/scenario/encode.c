/* Writes YAML values as C holds them, and as Python literals. */
#include <math.h>
#include <string.h>

#include "harness/scenario/builder.h"

static gboolean find_error_code(const char *name, __int128 *code)
{
    struct api_error error;

    for (int api = 0; api < API_COUNT; api++) {
        for (unsigned i = 0; api_error_at(api, i, &error); i++) {
            if (!strcmp(error.name, name)) {
                *code = error.code;
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean read_integer(const struct yaml_node *node, struct c_type type, __int128 *value)
{
    gboolean truth;

    if (type.pointers) {
        *value = 0;
        return yaml_is_null(node) || yaml_integer(node, value);
    }
    if (type.base == C_CHAR && node->text && strlen(node->text) == 1 &&
        !(node->plain && g_ascii_isdigit(*node->text))) {
        *value = (unsigned char)*node->text;
        return TRUE;
    }
    if (yaml_boolean(node, &truth)) {
        *value = truth;
        return TRUE;
    }
    return yaml_integer(node, value) || (node->text && find_error_code(node->text, value));
}

static gboolean encode_integer(const struct yaml_node *node, struct c_type type, void *out)
{
    unsigned bits = type.base == C_BOOL && !type.pointers ? 1 : 8 * c_type_size(type);
    __int128 value, span = (__int128)1 << bits;
    __int128 least = c_type_is_signed(type) ? -span / 2 : 0;

    if (!read_integer(node, type, &value) || value < least || value >= least + span)
        return FALSE;
    /* Both targets are little-endian. */
    memcpy(out, &value, c_type_size(type));
    return TRUE;
}

static gboolean encode_floating(const struct yaml_node *node, struct c_type type, void *out)
{
    double value;

    if (!yaml_number(node, &value))
        return FALSE;
    /* Through a double, 0.1 would not be the long double 0.1L. */
    long double extended =
        isfinite(value) && !strstr(node->text, "0o") ? strtold(node->text, NULL) : value;
    float single = (float)value;
    memcpy(out,
           type.size == 4   ? (void *)&single
           : type.size == 8 ? (void *)&value
                            : &extended,
           type.size);
    return type.size != 4 || isfinite(single) || !isfinite(value);
}

gboolean encode_scalar(struct builder *builder, const struct yaml_node *node, struct c_type type,
                       void *out)
{
    gboolean is_floating = type.base == C_FLOATING && !type.pointers;

    if (is_floating ? encode_floating(node, type, out) : encode_integer(node, type, out))
        return TRUE;
    g_autofree char *found = yaml_describe(node);
    g_autofree char *name = c_type_name(type);
    return yaml_fail(builder->error, node, "%s is not a value of type %s", found, name);
}

const void *encode_list(struct builder *builder, const struct yaml_node *list, struct c_type type)
{
    gsize width = c_type_size(type);
    char *bytes = arena_alloc(builder->arena, list->count * width);

    for (unsigned i = 0; i < list->count; i++)
        if (!encode_scalar(builder, list->items[i], type, bytes + i * width))
            return NULL;
    return bytes;
}

static void append_python_scalar(GString *out, const struct yaml_node *node)
{
    const char *digits = node->text + (*node->text == '-' || *node->text == '+');
    gboolean truth;
    double number;

    if (yaml_is_null(node)) {
        g_string_append(out, "None");
    } else if (node->plain && yaml_boolean(node, &truth)) {
        g_string_append(out, truth ? "True" : "False");
    } else if (node->plain && yaml_number(node, &number)) {
        g_string_append(out, *node->text == '-' ? "-" : "");
        /* Python refuses a decimal with leading zeros. */
        while (digits[0] == '0' && g_ascii_isdigit(digits[1]))
            digits++;
        g_string_append(out, isnan(number) ? "nan" : isinf(number) ? "inf" : digits);
    } else {
        g_string_append_c(out, '\'');
        for (const char *c = node->text; *c; c++) {
            if (g_ascii_iscntrl(*c) || *c == '\'' || *c == '\\')
                g_string_append_printf(out, "\\x%02x", *c);
            else
                g_string_append_c(out, *c);
        }
        g_string_append_c(out, '\'');
    }
}

static void append_python(GString *out, const struct yaml_node *node)
{
    if (node->kind == YAML_SCALAR) {
        append_python_scalar(out, node);
        return;
    }
    g_string_append_c(out, node->kind == YAML_MAP ? '{' : '[');
    for (unsigned i = 0; i < node->count; i++) {
        g_string_append(out, i ? ", " : "");
        if (node->kind == YAML_MAP) {
            append_python_scalar(out, node->keys[i]);
            g_string_append(out, ": ");
        }
        append_python(out, node->items[i]);
    }
    g_string_append_c(out, node->kind == YAML_MAP ? '}' : ']');
}

const char *encode_python(struct builder *builder, const struct yaml_node *node)
{
    GString *out = g_string_new(NULL);

    append_python(out, node);
    return arena_take(builder->arena, g_string_free(out, FALSE));
}
