/* allocations WORKLOAD [FOLDER]: fails the first allocation of a workload, then the second, and so
 * on until it succeeds. Each time it must say that memory ran out, and leak nothing. */
#include <devcap/compile.h>
#include <devcap/cost.h>
#include <devcap/dispatch.h>
#include <devcap/logic.h>

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long countdown, live;
static const char *folder;

#define WRAP(type, name, parameters, arguments, blocks)                                            \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        if (--countdown == 0)                                                                      \
            return 0;                                                                              \
        live += (blocks);                                                                          \
        return __real_##name arguments;                                                            \
    }

WRAP(void *, malloc, (size_t size), (size), 1)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), 1)
WRAP(void *, realloc, (void *old, size_t size), (old, size), !old)
WRAP(char *, strdup, (const char *text), (text), 1)
WRAP(void *, tsearch, (const void *key, void **root, __compar_fn_t compare), (key, root, compare),
     0)
WRAP(int, yaml_parser_initialize, (void *parser), (parser), 0)
WRAP(int, yaml_emitter_initialize, (void *emitter), (emitter), 0)

void __real_free(void *block);
void __wrap_free(void *block)
{
    live -= block != NULL;
    __real_free(block);
}

/* An arena would hide most of its callers behind one malloc(). */
#define WRAP_ARENA(name, parameters, arguments)                                                    \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        if (--countdown != 0)                                                                      \
            return __real_##name arguments;                                                        \
        devcap_fail(DEVCAP_NO_MEMORY, "out of memory");                                            \
        return NULL;                                                                               \
    }

WRAP_ARENA(arena_alloc, (void *arena, size_t size), (arena, size))
WRAP_ARENA(arena_text, (void *arena, const char *text, size_t size), (arena, text, size))

static devcap_status nothing(const devcap_value *arguments, size_t count, devcap_value *result,
                             void *data)
{
    (void)arguments, (void)count, (void)result, (void)data;
    return DEVCAP_OK;
}

static bool dispatch(void)
{
    const devcap_override override = {"b", "aten::h", "CUDA", .unconditional = true,
                                      .kernel = nothing};
    devcap_registry *registry = devcap_registry_new();
    bool done =
        registry &&
        !devcap_define(registry, "f((int, str) t, int[2] s=1, str a='x', str b=y) -> Tensor") &&
        !devcap_implement(registry, "g", NULL, nothing, NULL) &&
        !devcap_add_override(registry, &override) &&
        !devcap_set_enabled(registry, DEVCAP_BY_BACKEND, "c", false) &&
        !devcap_set_enabled(registry, DEVCAP_BY_OPERATOR, "i", false);
    devcap_registry_free(registry);
    return done;
}

static bool expression(void)
{
    const devcap_substitution rules[] = {{"a", "n"}, {"b", "2*(c+1)"}};
    char *result;
    devcap_status status = devcap_expr("(a+b-1)**2/(3*a*c) + Abs(-2*a*(b-a)) + Abs(b-a) + a//b + "
                                       "Abs(i{integer})**3*2**-2 + Identity(a) + a + a*a",
                                       rules, 2, 0, &result);
    free(result);
    return status == DEVCAP_OK;
}

static bool flops(void)
{
    const devcap_operation operations[] = {
        {"conv", (const char *[]){"n,3,h,8", "4,3,3,3"}, 2, .stride = "2"},
        {"attention", (const char *[]){"b,2,s,4", "b,2,s,4", "b,2,s,d"}, .shape_count = 3},
        {"mm", (const char *[]){"2x3", "3x4"}, .shape_count = 2},
    };
    bool done = true;
    for (size_t i = 0; done && i < 3; i++) {
        int64_t count;
        char *formula;
        done = devcap_flops(&operations[i], &count, &formula) == DEVCAP_OK;
        free(formula);
    }
    return done;
}

/* The working folder has a header, k.h. The entry is in the cache only for the second call. */
static bool compile(void)
{
    static int round;
    char text[64];
    snprintf(text, sizeof text, "#include \"k.h\"\n// %d", round++);
    bool done = true;
    for (int i = 0; done && i < 2; i++) {
        devcap_binary *binary;
        devcap_function *function = NULL;
        done = !devcap_compile(&(devcap_source){.text = text}, &binary, NULL) &&
               !devcap_load(binary, "k", &function);
        devcap_unload(function);
        free(binary);
    }
    return done;
}

static bool compile_error(void)
{
    devcap_binary *binary;
    devcap_compile_error *error;
    char *dump = NULL;
    bool done = devcap_compile(&(devcap_source){"a", .arch = "80"}, &binary, &error) ==
                    DEVCAP_COMPILE_FAILED &&
                !devcap_compile_error_dump(error, &dump);
    free(dump);
    free(error);
    return done;
}

static bool update(void)
{
    return !devcap_logic_update(&(devcap_logic_job){folder, "updated", .threads = 1});
}

static bool select_solution(void)
{
    devcap_solution *solution;
    devcap_status status =
        devcap_logic_select(&(devcap_logic_query){folder, .sizes = {1, 1, 1, 1}}, &solution);
    free(solution);
    return status == DEVCAP_OK;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(void);
    } workloads[] = {{"dispatch", dispatch},
                     {"expression", expression},
                     {"flops", flops},
                     {"compile", compile},
                     {"compile_error", compile_error},
                     {"update", update},
                     {"select", select_solution},
                     {NULL, NULL}},
      *workload = workloads;
    while (workload->name && (argc < 2 || strcmp(workload->name, argv[1]) != 0))
        workload++;
    if (!workload->name)
        return 2;
    folder = argv[2];

    for (long failing = 1;; failing++) {
        countdown = failing;
        devcap_fail(DEVCAP_OK, "no reason");
        const bool done = workload->run(), reached = countdown <= 0;
        countdown = 0; /* gcov allocates at exit */
        if (live || done == reached || (reached && !strstr(devcap_why(), "out of memory"))) {
            printf("allocation %ld: %s, %ld blocks leaked, %s\n", failing,
                   done ? "succeeded" : "failed", live, devcap_why());
            return 1;
        }
        if (done)
            return printf("%ld allocations failed in turn\n", failing - 1) < 0;
    }
}
