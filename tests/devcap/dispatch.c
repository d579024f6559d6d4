/* Schemas and the registry, where a scenario cannot reach: structs, limits and threads. */
#include "check.h"

#include <devcap/dispatch.h>
#include <pthread.h>
#include <stdio.h>

#define INT(n)                                                                                     \
    {                                                                                              \
        DEVCAP_INT, .integer = (n)                                                                 \
    }

static devcap_schema *parsed(const char *text)
{
    devcap_schema *schema;
    assert_ok(devcap_schema_parse(text, &schema));
    return schema;
}

TEST(a_schema_tells_its_parameters_and_results)
{
    devcap_schema *schema =
        parsed("ns::f.out(Tensor(a! -> b|c)? self, int[2] s=-3, *, float e=1e-5, "
               "str m='a\\'\\n', str w=mean, bool b=true) -> (Tensor(a!) y, int)");
    const devcap_parameter *self = devcap_schema_parameter(schema, 0);
    assert_string_equal(self->name, "self");
    assert_string_equal(self->type, "Tensor(a! -> b|c)?");
    assert_true(self->written && !self->keyword_only && !self->default_value);
    assert_int_equal(devcap_schema_parameter(schema, 1)->default_value->integer, -3);
    assert_true(devcap_schema_parameter(schema, 2)->keyword_only);
    assert_true(devcap_schema_parameter(schema, 2)->default_value->real == 1e-5);
    assert_string_equal(devcap_schema_parameter(schema, 3)->default_value->string, "a'\n");
    assert_string_equal(devcap_schema_parameter(schema, 4)->default_value->string, "mean");
    assert_true(devcap_schema_parameter(schema, 5)->default_value->boolean);
    assert_null(devcap_schema_parameter(schema, 6));
    assert_string_equal(devcap_schema_result(schema, 0)->name, "y");
    assert_string_equal(devcap_schema_result(schema, 1)->type, "int");
    assert_null(devcap_schema_result(schema, 2));
    devcap_schema_free(schema);
}

TEST(a_schema_past_a_limit_is_refused_with_that_limit)
{
    static char text[70000] = "f(";
    devcap_schema *schema;
    char *end = text + 2;
    for (int i = 0; i < DEVCAP_MAX_ARGUMENTS; i++)
        end += sprintf(end, "int p%d,", i);
    strcpy(end - 1, ") -> ()");
    devcap_schema_free(parsed(text));
    strcpy(end - 1, ", int more) -> ()");
    assert_status(devcap_schema_parse(text, &schema), DEVCAP_INVALID, "limit of 128");
    memset(text + 1, '(', 5000);
    assert_status(devcap_schema_parse(text, &schema), DEVCAP_INVALID, "limit of 32");
    memset(text, 'f', sizeof text - 1);
    assert_status(devcap_schema_parse(text, &schema), DEVCAP_INVALID, "limit of 64 KiB");
    assert_null(schema);
}

static devcap_status last_argument(const devcap_value *arguments, size_t count,
                                   devcap_value *result, __attribute__((unused)) void *data)
{
    *result = arguments[count - 1];
    return DEVCAP_OK;
}

TEST(a_call_and_the_overrides_have_limits)
{
    static const devcap_argument arguments[DEVCAP_MAX_ARGUMENTS + 1];
    devcap_registry *registry = devcap_registry_new();
    devcap_value result;
    assert_ok(devcap_implement(registry, "aten::f", NULL, last_argument, NULL));
    devcap_invocation call = {"aten::f", arguments, .count = DEVCAP_MAX_ARGUMENTS};
    assert_ok(devcap_call(registry, &call, &result));
    call.count++;
    assert_status(devcap_call(registry, &call, &result), DEVCAP_PRECONDITION, "limit of 128");

    const devcap_override override = {"b", "aten::f", "CPU", .unconditional = true,
                                      .kernel = last_argument};
    for (int i = 0; i < DEVCAP_MAX_OVERRIDES; i++)
        assert_ok(devcap_add_override(registry, &override));
    assert_status(devcap_add_override(registry, &override), DEVCAP_INVALID, "limit of 64");
    assert_status(devcap_add_override(registry, &(devcap_override){0}), DEVCAP_INVALID, "needs");
    assert_status(devcap_implement(registry, "f", NULL, NULL, NULL), DEVCAP_INVALID, "needs");
    assert_status(devcap_set_enabled(registry, DEVCAP_BY_KEY, NULL, true), DEVCAP_INVALID, "name");
    devcap_registry_free(registry);
    devcap_registry_free(NULL);
}

static devcap_status redefine(const devcap_value *arguments, size_t count, devcap_value *result,
                              void *registry)
{
    devcap_status status = devcap_define(registry, "f(str s='second') -> str");
    return status == DEVCAP_OK ? last_argument(arguments, count, result, NULL) : status;
}

TEST(a_kernel_may_replace_its_own_schema_while_it_holds_a_default)
{
    devcap_registry *registry = devcap_registry_new();
    devcap_value result;
    assert_ok(devcap_define(registry, "f(str s='first') -> str"));
    assert_ok(devcap_implement(registry, "f", NULL, redefine, registry));
    assert_ok(devcap_call(registry, &(devcap_invocation){.op = "f"}, &result));
    assert_string_equal(result.string, "first");
    assert_ok(devcap_call(registry, &(devcap_invocation){.op = "f"}, &result));
    assert_string_equal(result.string, "second");
    devcap_registry_free(registry);
}

/* Returns NULL if every call gave its own argument back, and every failure its own reason. */
static void *call_and_register(void *registry)
{
    for (int i = 0; i < 500; i++) {
        char name[64];
        devcap_value result;
        snprintf(name, sizeof name, "op_%lx_%d", (unsigned long)pthread_self(), i);
        const devcap_invocation call = {"aten::f", &(devcap_argument){NULL, INT(i)}, .count = 1};
        if (devcap_call(registry, &call, &result) != DEVCAP_OK || result.integer != i ||
            devcap_define(registry, name) != DEVCAP_OK ||
            devcap_define(registry, "aten::f(int x) -> int") != DEVCAP_OK ||
            devcap_set_enabled(registry, DEVCAP_BY_BACKEND, "b", i % 2) != DEVCAP_OK ||
            devcap_call(registry, &(devcap_invocation){.op = name}, &result) == DEVCAP_OK ||
            !strstr(devcap_why(), name))
            return registry;
    }
    return NULL;
}

TEST(threads_call_and_register_at_once_and_keep_their_own_reasons)
{
    devcap_registry *registry = devcap_registry_new();
    const devcap_override override = {"b", "aten::f", "CPU", .unconditional = true,
                                      .kernel = last_argument};
    assert_ok(devcap_implement(registry, "aten::f", NULL, last_argument, NULL));
    assert_ok(devcap_add_override(registry, &override));
    pthread_t threads[4];
    for (size_t i = 0; i < LENGTH(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, call_and_register, registry), 0);
    for (size_t i = 0; i < LENGTH(threads); i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
    devcap_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_schema_tells_its_parameters_and_results),
        cmocka_unit_test(a_schema_past_a_limit_is_refused_with_that_limit),
        cmocka_unit_test(a_call_and_the_overrides_have_limits),
        cmocka_unit_test(a_kernel_may_replace_its_own_schema_while_it_holds_a_default),
        cmocka_unit_test(threads_call_and_register_at_once_and_keep_their_own_reasons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
