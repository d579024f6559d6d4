/* A user of each of libdevcap's headers. It prints what it reads from the library's structs. */
#include <devcap/compile.h>
#include <devcap/cost.h>
#include <devcap/dispatch.h>
#include <devcap/logic.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const devcap_tensor tensor = {.device_type = DEVCAP_GPU, .device_index = 1};

static void need(devcap_status status)
{
    if (status == DEVCAP_OK)
        return;
    printf("status %d: %s\n", status, devcap_why());
    exit(1);
}

static void capability(void)
{
    devcap_device device;

    need(devcap_get_device(1, &device));
    printf("%d devices of backend %d\n", devcap_device_count(), devcap_get_backend());
    printf("%s, %s, %d.%d, %d multiprocessors, integrated %d, %" PRIu64 " bytes\n", device.name,
           device.arch, device.major, device.minor, device.multiprocessors, device.integrated,
           device.memory);
    printf("ok %d, current %d, traced %d\n", devcap_device_ok(&tensor, (int[]){9, 10}, 2),
           devcap_on_current_device(&tensor),
           devcap_is_traced(&(devcap_tensor){.flags = DEVCAP_FAKE}));
}

static devcap_status times(const devcap_value *arguments, size_t count, devcap_value *result,
                           void *factor)
{
    *result = (devcap_value){DEVCAP_INT, .integer = arguments[count - 1].integer * *(int *)factor};
    return DEVCAP_OK;
}

static int is_large(const devcap_value *arguments, size_t count, void *data)
{
    (void)data;
    return arguments[0].tensor == &tensor && arguments[count - 1].integer > 5;
}

static void dispatch(void)
{
    const char *text = "aten::f(Tensor(a!) x, *, int n=3) -> int";
    const devcap_argument arguments[] = {{NULL, {DEVCAP_TENSOR, .tensor = &tensor}},
                                         {"n", {DEVCAP_INT, .integer = 7}}};
    devcap_registry *registry = devcap_registry_new();
    int plain = 10, fast = 100;
    devcap_schema *schema;
    devcap_value result;

    need(devcap_define(registry, text));
    need(devcap_implement(registry, "aten::f", "CUDA", times, &plain));
    need(devcap_add_override(
        registry, &(devcap_override){"mine", "aten::f", "CUDA", is_large, false, times, &fast}));
    for (size_t count = 1; count <= 2; count++) {
        need(devcap_call(registry, &(devcap_invocation){"aten::f", arguments, count, "CUDA", false},
                         &result));
        printf("result %" PRId64 "\n", result.integer);
    }
    devcap_registry_free(registry);

    need(devcap_schema_parse(text, &schema));
    for (size_t i = 0; i < 2; i++) {
        const devcap_parameter *one = devcap_schema_parameter(schema, i);
        printf("%s %s: default %d, keyword %d, written %d\n", one->type, one->name,
               one->default_value != NULL, one->keyword_only, one->written);
    }
    devcap_schema_free(schema);
}

static void compile(void)
{
    const devcap_compile_error error = {"log", "source", "k.cu", "nvrtc",
                                        (const char *[]){"-G", NULL}};
    devcap_compile_error *copy;
    char *bytes;
    size_t size;

    puts(devcap_clamped_target(86, false, 13, 0).name);
    need(devcap_compile_error_serialize(&error, &bytes, &size));
    need(devcap_compile_error_deserialize(bytes, size, &copy));
    printf("%s %s %s %s %s\n", copy->log, copy->source, copy->name, copy->backend, *copy->options);
    free(copy);
    free(bytes);
}

static void cost(void)
{
    const devcap_operation operation = {.op = "convolution",
                                        .shapes = (const char *[]){"1,3,8,8", "4,3,3,3"},
                                        .shape_count = 2,
                                        .stride = "2",
                                        .padding = "1"};
    int64_t flops;
    char *text;

    need(devcap_flops(&operation, &flops, NULL));
    need(devcap_expr("a + a", &(devcap_substitution){"a", "3 * n"}, 1, 0, &text));
    printf("%" PRId64 " flops, %s\n", flops, text);
    free(text);
}

static void print_progress(const devcap_logic_progress *progress, void *label)
{
    printf("%s %s: outcome %d, %zu of %zu\n", (char *)label, progress->path, progress->outcome,
           progress->done, progress->total);
}

static void logic(void)
{
    const devcap_logic_job job = {"logic", "updated", 1, print_progress, "logic"};
    const devcap_logic_query query = {"updated", "Ailk_Bljk", 1, {512, 256, 1, 128}};
    devcap_solution *solution;

    need(devcap_logic_update(&job));
    if (devcap_logic_select(&query, &solution) == DEVCAP_UNAVAILABLE) {
        puts("no solution for this vendor");
        return;
    }
    printf("%s: %s, index %zu, K %" PRId64 ", exact %d\n", solution->path, solution->name,
           solution->index, solution->sizes[3], solution->exact);
    free(solution);
}

int main(void)
{
    capability();
    dispatch();
    compile();
    cost();
    logic();
}
