/* One registry, whose kernels answer with their name and arguments: "cpu(5, 1)". */
#include "answer.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

static devcap_registry *registry;
static char transcript[1024];

__attribute__((constructor)) static void begin(void)
{
    registry = devcap_registry_new();
}

__attribute__((destructor)) static void end(void)
{
    devcap_registry_free(registry);
}

static devcap_status echo(const devcap_value *arguments, size_t count, devcap_value *result,
                          void *name)
{
    if (strcmp(name, "broken") == 0)
        return devcap_fail(DEVCAP_INVALID, "the kernel broke");
    FILE *out = fmemopen(transcript, sizeof transcript, "w");
    fprintf(out, "%s(", (const char *)name);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        write_value(out, &arguments[i]);
    }
    fputs(")", out);
    fclose(out);
    *result = (devcap_value){DEVCAP_STRING, .string = transcript};
    return DEVCAP_OK;
}

#define CONDITION(name, result)                                                                    \
    static int name(const devcap_value *arguments, size_t count, void *data)                       \
    {                                                                                              \
        (void)arguments, (void)count, (void)data;                                                  \
        return result;                                                                             \
    }

static bool suits_kernel(const devcap_tensor *tensor)
{
    return !devcap_is_traced(tensor) && devcap_device_ok(tensor, (int[]){9, 10, 12}, 3) &&
           devcap_on_current_device(tensor);
}

CONDITION(always, 1)
CONDITION(never, 0)
CONDITION(erring, (devcap_fail(DEVCAP_INVALID, "the condition broke"), -1))
CONDITION(capable, suits_kernel(arguments[0].tensor))

const char *define(const char *schema)
{
    return answer(devcap_define(registry, schema), "ok");
}

/* A kernel for each key, named `name`, or else after its key. */
const char *implement(const char *op, const char *const *keys, char *name)
{
    devcap_status status = DEVCAP_OK;
    for (; *keys && status == DEVCAP_OK; keys++)
        status = devcap_implement(registry, op, *keys, echo, name ? name : (char *)*keys);
    return answer(status, "ok");
}

/* `when` names a condition above, or is "unconditional" or "missing". */
const char * override(char *backend, const char *op, const char *key, const char *when)
{
    devcap_condition *condition = strcmp(when, "always") == 0    ? always
                                  : strcmp(when, "never") == 0   ? never
                                  : strcmp(when, "erring") == 0  ? erring
                                  : strcmp(when, "capable") == 0 ? capable
                                                                 : NULL;
    const devcap_override added = {
        backend, op, key, condition, strcmp(when, "unconditional") == 0, echo, backend};
    return answer(devcap_add_override(registry, &added), "ok");
}

const char *set_enabled(const char *scope, const char *name, bool enabled)
{
    const devcap_scope by = *scope == 'b'   ? DEVCAP_BY_BACKEND
                            : *scope == 'o' ? DEVCAP_BY_OPERATOR
                                            : DEVCAP_BY_KEY;
    return answer(devcap_set_enabled(registry, by, name, enabled), "ok");
}

static bool swap_ends(const devcap_override **overrides, size_t count, void *manner)
{
    const devcap_override *first = overrides[0];
    overrides[0] = overrides[count - 1];
    if (strcmp(manner, "lose") != 0)
        overrides[count - 1] = first;
    return strcmp(manner, "fail") != 0;
}

/* `manner` is "swap", "fail" (after swapping) or "lose". */
const char *reorder(const char *op, const char *key, char *manner)
{
    return answer(devcap_reorder_overrides(registry, op, key, swap_ends, manner), "ok");
}

const char *resolve(const char *op)
{
    const char *key;
    devcap_status status = devcap_resolve(registry, op, &key);
    return answer(status, key);
}

const char *invoke(const char *op, const char *const *words, const char *key, bool compiling)
{
    devcap_invocation call = {op, .key = key, .compiling = compiling};
    devcap_value result;
    call.arguments = read_arguments(words, &call.count);
    devcap_status status = devcap_call(registry, &call, &result);
    return answer(status, result.string);
}

/* "x:5 z:7 -> 1", for the pairs and the number of results. */
const char *zip(const char *text, const char *const *words)
{
    devcap_schema *schema;
    const devcap_value *values[DEVCAP_MAX_ARGUMENTS];
    const devcap_parameter *parameter;
    size_t count, results = 0;
    const devcap_argument *arguments = read_arguments(words, &count);
    devcap_status status = devcap_schema_parse(text, &schema);
    if (status == DEVCAP_OK &&
        (status = devcap_schema_zip(schema, arguments, count, values)) == DEVCAP_OK) {
        FILE *out = fmemopen(transcript, sizeof transcript, "w");
        for (size_t i = 0; (parameter = devcap_schema_parameter(schema, i)); i++) {
            if (values[i]) {
                fprintf(out, "%s:", parameter->name);
                write_value(out, values[i]);
                fputs(" ", out);
            }
        }
        while (devcap_schema_result(schema, results))
            results++;
        fprintf(out, "-> %zu", results);
        fclose(out);
    }
    devcap_schema_free(schema);
    return answer(status, transcript);
}
