#include "values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A case is one short process, so nothing here is freed. */
static void *take(size_t size)
{
    static _Alignas(16) char pool[1 << 16];
    static size_t used;
    used += (size + 15) & ~(size_t)15;
    if (used > sizeof pool)
        abort();
    return pool + sizeof pool - used;
}

static char *copy(const char *text, size_t length)
{
    return memcpy(take(length + 1), text, length);
}

static devcap_value read_value(const char *text);

static devcap_value read_list(const char *text)
{
    devcap_value *items = take(8 * sizeof *items), list = {DEVCAP_LIST, .items = items};
    for (char *rest = copy(text + 1, strlen(text) - 2); rest && list.count < 8;)
        items[list.count++] = read_value(strsep(&rest, " "));
    return list;
}

static devcap_value read_value(const char *text)
{
    if (*text == '[')
        return read_list(text);
    if (*text == '\'')
        return (devcap_value){DEVCAP_STRING, .string = copy(text + 1, strlen(text) - 2)};
    if (strchr("-0123456789", *text) && strchr(text, '.'))
        return (devcap_value){DEVCAP_FLOAT, .real = strtod(text, NULL)};
    if (strchr("-0123456789", *text))
        return (devcap_value){DEVCAP_INT, .integer = strtoll(text, NULL, 10)};
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return (devcap_value){DEVCAP_BOOL, .boolean = *text == 't'};
    if (strchr("Nd?", *text))
        return (devcap_value){.kind = *text == 'N'   ? DEVCAP_NONE
                                      : *text == 'd' ? DEVCAP_DTYPE
                                                     : 99};

    devcap_tensor *tensor = take(sizeof *tensor);
    *tensor = (devcap_tensor){.device_type = *text == 'c' ? DEVCAP_CPU : DEVCAP_GPU,
                              .device_index =
                                  *text == 'g' ? (int)strtol(text + strlen("gpu:"), NULL, 10) : 0,
                              .flags = *text == 'f' ? DEVCAP_FAKE : 0,
                              .data = copy(text, strlen(text))};
    return (devcap_value){DEVCAP_TENSOR, .tensor = tensor};
}

const devcap_argument *read_arguments(const char *const *words, size_t *count)
{
    for (*count = 0; words[*count];)
        ++*count;
    devcap_argument *arguments = take(*count * sizeof *arguments);
    for (size_t i = 0; i < *count; i++) {
        const char *equals = strchr(words[i], '=');
        arguments[i].keyword = equals ? copy(words[i], equals - words[i]) : NULL;
        arguments[i].value = read_value(equals ? equals + 1 : words[i]);
    }
    return arguments;
}

void write_value(FILE *out, const devcap_value *value)
{
    switch (value->kind) {
    case DEVCAP_BOOL:
        fputs(value->boolean ? "true" : "false", out);
        break;
    case DEVCAP_INT:
        fprintf(out, "%" PRId64, value->integer);
        break;
    case DEVCAP_FLOAT:
        fprintf(out, "%.1f", value->real);
        break;
    case DEVCAP_STRING:
        fprintf(out, "'%s'", value->string);
        break;
    case DEVCAP_TENSOR:
        fputs(value->tensor->data, out);
        break;
    case DEVCAP_LIST:
        for (size_t i = 0; i < value->count; i++) {
            fputs(i ? " " : "[", out);
            write_value(out, &value->items[i]);
        }
        fputs("]", out);
        break;
    default:
        fputs(value->kind == DEVCAP_NONE ? "None" : "dtype", out);
    }
}
