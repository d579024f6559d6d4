/* Matches a call's arguments with a schema's parameters. */
#include "base/why.h"
#include "dispatch/schema.h"

#include <string.h>

static bool items_suit(const struct type *type, const devcap_value *value)
{
    if (value->kind != DEVCAP_LIST || value->count != type->length)
        return false;
    const struct type *element = type->element;
    for (size_t i = 0; i < value->count; i++) {
        if (!type_accepts(element, &value->items[i]))
            return false;
        if (type->kind == TYPE_TUPLE)
            element = element->next;
    }
    return true;
}

bool type_accepts(const struct type *type, const devcap_value *value)
{
    static const unsigned kinds[] = {
        [TYPE_TENSOR] = 1 << DEVCAP_TENSOR,
        [TYPE_INT] = 1 << DEVCAP_INT | 1 << DEVCAP_DTYPE,
        [TYPE_FLOAT] = 1 << DEVCAP_FLOAT | 1 << DEVCAP_INT,
        [TYPE_BOOL] = 1 << DEVCAP_BOOL,
        [TYPE_STRING] = 1 << DEVCAP_STRING,
        [TYPE_DEVICE] = 1 << DEVCAP_STRING,
        [TYPE_SCALAR] = 1 << DEVCAP_INT | 1 << DEVCAP_FLOAT | 1 << DEVCAP_BOOL,
        [TYPE_NONE] = 1 << DEVCAP_NONE,
    };
    if (value->kind == DEVCAP_NONE && type->optional)
        return true;
    if (type->kind == TYPE_LIST && value->kind != DEVCAP_LIST)
        /* As in `int[2] stride=1`, one number stands for all. */
        return type->element->kind == TYPE_INT && value->kind == DEVCAP_INT;
    if (type->kind == TYPE_LIST || type->kind == TYPE_TUPLE)
        return items_suit(type, value);
    return (unsigned)value->kind <= DEVCAP_LIST && kinds[type->kind] & 1 << value->kind;
}

/* The index of the parameter with this name, or the number of parameters. */
static size_t find_parameter(const struct parameters *parameters, const char *name)
{
    size_t i = 0;
    while (i < parameters->count && strcmp(parameters->items[i].visible.name, name) != 0)
        i++;
    return i;
}

devcap_status devcap_schema_zip(const devcap_schema *schema, const devcap_argument *arguments,
                                size_t count, const devcap_value **values)
{
    const struct parameters *parameters = &schema->parameters;
    if (count > parameters->count)
        return fail(DEVCAP_INVALID, "%zu values for the %zu parameters of %s", count,
                    parameters->count, schema->name);
    for (size_t i = 0; i < parameters->count; i++)
        values[i] = NULL;
    for (size_t i = 0, position = 0; i < count; i++) {
        const char *keyword = arguments[i].keyword;
        size_t index = keyword ? find_parameter(parameters, keyword) : position++;
        if (keyword ? index < parameters->count && !values[index]
                    : !parameters->items[index].visible.keyword_only)
            values[index] = &arguments[i].value;
    }
    return DEVCAP_OK;
}

struct binding {
    const struct parameters *parameters;
    const devcap_value *given[DEVCAP_MAX_ARGUMENTS];
    size_t count;
};

static devcap_status bind_positional(struct binding *binding, const devcap_argument *arguments,
                                     size_t count)
{
    const struct parameters *parameters = binding->parameters;
    size_t positional = 0;
    for (size_t i = 0; i < count; i++)
        if (!arguments[i].keyword)
            binding->given[positional++] = &arguments[i].value;
    if (positional > parameters->count && !parameters->variadic)
        return fail(DEVCAP_INVALID, "too many positional arguments: %zu for %zu parameters",
                    positional, parameters->count);
    for (size_t i = 0; i < positional && i < parameters->count; i++)
        if (parameters->items[i].visible.keyword_only)
            return fail(DEVCAP_INVALID, "the keyword-only argument `%s` was passed by position",
                        parameters->items[i].visible.name);
    binding->count = positional > parameters->count ? positional : parameters->count;
    return DEVCAP_OK;
}

static devcap_status bind_keywords(struct binding *binding, const devcap_argument *arguments,
                                   size_t count)
{
    const char *repeated = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *keyword = arguments[i].keyword;
        if (!keyword)
            continue;
        size_t index = find_parameter(binding->parameters, keyword);
        if (index == binding->parameters->count)
            return fail(DEVCAP_INVALID, "unknown keyword `%s`", keyword);
        if (binding->given[index] && !repeated)
            repeated = keyword;
        binding->given[index] = &arguments[i].value;
    }
    return repeated ? fail(DEVCAP_INVALID, "two values for `%s`", repeated) : DEVCAP_OK;
}

static devcap_status fill(struct binding *binding, devcap_value *values)
{
    static const char *const kinds[] = {"None",     "a bool",   "an int",  "a float",
                                        "a string", "a tensor", "a dtype", "this list"};
    const struct parameters *parameters = binding->parameters;
    for (size_t i = 0; i < binding->count; i++) {
        const devcap_value *value = binding->given[i];
        if (!value && !(value = parameters->items[i].visible.default_value))
            return fail(DEVCAP_INVALID, "missing the required argument `%s`",
                        parameters->items[i].visible.name);
        values[i] = *value;
    }
    for (size_t i = 0; i < parameters->count; i++) {
        const struct parameter *parameter = &parameters->items[i];
        if (!type_accepts(parameter->type, &values[i]))
            return fail(DEVCAP_INVALID, "`%s` must be %s, not %s", parameter->visible.name,
                        parameter->visible.type, kinds[values[i].kind]);
        if (parameter->type->kind == TYPE_FLOAT && values[i].kind == DEVCAP_INT)
            values[i] = (devcap_value){DEVCAP_FLOAT, .real = (double)values[i].integer};
    }
    return DEVCAP_OK;
}

devcap_status schema_bind(const devcap_schema *schema, const devcap_argument *arguments,
                          size_t count, devcap_value *values, size_t *value_count)
{
    static const struct parameters anything = {.variadic = true};
    if (count > DEVCAP_MAX_ARGUMENTS)
        return fail(DEVCAP_INVALID, "more arguments than the limit of %d", DEVCAP_MAX_ARGUMENTS);
    for (size_t i = 0; i < count; i++)
        if ((unsigned)arguments[i].value.kind > DEVCAP_LIST)
            return fail(DEVCAP_NOT_IMPLEMENTED, "argument %zu is of an unsupported kind", i + 1);

    struct binding binding = {schema && !schema->bare ? &schema->parameters : &anything, {0}, 0};
    devcap_status status = bind_positional(&binding, arguments, count);
    if (status == DEVCAP_OK)
        status = bind_keywords(&binding, arguments, count);
    *value_count = binding.count;
    return status == DEVCAP_OK ? fill(&binding, values) : status;
}
