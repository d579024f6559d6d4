#include "compile/nvrtc.h"
#include "base/array.h"
#include "capability/library.h"
#include "capability/runtime.h"
#include "compile/binary.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(nvrtcVersion) \
    X(nvrtcGetNumSupportedArchs) \
    X(nvrtcGetSupportedArchs) \
    X(nvrtcGetErrorString) \
    X(nvrtcCreateProgram) \
    X(nvrtcDestroyProgram) \
    X(nvrtcCompileProgram) \
    X(nvrtcGetProgramLogSize) \
    X(nvrtcGetProgramLog) \
    X(nvrtcGetPTXSize) \
    X(nvrtcGetPTX) \
    X(nvrtcGetCUBINSize) \
    X(nvrtcGetCUBIN)
/* clang-format on */
#define POINTER(name) __typeof__(name) *name;
#define IMPORT(name) {#name, offsetof(struct compiler, name)},

struct compiler {
    FUNCTIONS(POINTER)
    struct nvrtc facts;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct compiler api; /* written once */
static bool loaded;

static bool succeeded(const struct compiler *compiler, nvrtcResult result)
{
    return result == NVRTC_SUCCESS || refuse("NVRTC: %s", compiler->nvrtcGetErrorString(result));
}

/* NVRTC's version has no patch number, so its file stands for the build. */
static void identify_build(struct compiler *compiler)
{
    Dl_info where;
    struct stat file = {0};
    if (dladdr((void *)compiler->nvrtcVersion, &where))
        stat(where.dli_fname, &file);
    snprintf(compiler->facts.build, sizeof compiler->facts.build, "%d.%d %lld %lld",
             compiler->facts.major, compiler->facts.minor, (long long)file.st_size,
             (long long)file.st_mtime);
}

static bool open_compiler(devcap_library *library, struct compiler *compiler)
{
    static const struct import imports[] = {FUNCTIONS(IMPORT)};
    struct nvrtc *facts = &compiler->facts;
    if (!library_import(library, imports, LENGTH(imports), compiler) ||
        !succeeded(compiler, compiler->nvrtcVersion(&facts->major, &facts->minor)) ||
        !succeeded(compiler, compiler->nvrtcGetNumSupportedArchs(&facts->arch_count)))
        return false;
    if (facts->arch_count < 1 || facts->arch_count > NVRTC_MAX_ARCHS)
        return refuse("%s supports %d architectures", library->name, facts->arch_count);
    identify_build(compiler);
    return succeeded(compiler, compiler->nvrtcGetSupportedArchs(facts->archs));
}

const struct nvrtc *nvrtc_get(void)
{
    static devcap_library libraries[] = {{.name = "libnvrtc.so.13"}, {.name = "libnvrtc.so.12"}};
    if (__atomic_load_n(&loaded, __ATOMIC_ACQUIRE))
        return &api.facts;

    /* A driver that only runs CUDA 12 cannot load what NVRTC 13 makes. */
    struct runtime runtime;
    size_t first = runtime_peek(&runtime) && runtime.layout == &layout_cuda12;
    struct compiler opened;
    char reason[WHY_SIZE / 2];
    if (!open_compiler(&libraries[first], &opened)) {
        snprintf(reason, sizeof reason, "%s", devcap_why());
        if (!open_compiler(&libraries[!first], &opened))
            return (void)refuse("NVRTC is not available: %s; %s", reason, devcap_why()), NULL;
    }
    pthread_mutex_lock(&lock);
    if (!loaded)
        api = opened;
    __atomic_store_n(&loaded, true, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&lock);
    return &api.facts;
}

static devcap_status take_error(nvrtcProgram program, nvrtcResult result,
                                const devcap_source *source, devcap_compile_error **error)
{
    size_t size = 0;
    api.nvrtcGetProgramLogSize(program, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return fail_memory();
    api.nvrtcGetProgramLog(program, log);
    const devcap_compile_error fields = {*log ? log : api.nvrtcGetErrorString(result), source->text,
                                         source->name, "nvrtc", source->options};
    devcap_status status = compile_error_copy(&fields, error);
    if (status == DEVCAP_OK)
        status = fail(DEVCAP_COMPILE_FAILED, "%s", fields.log);
    free(log);
    return status;
}

static devcap_status take_image(nvrtcProgram program, const devcap_target *target,
                                devcap_binary **binary)
{
    const bool ptx = target_is_ptx(target);
    size_t size = 0;
    (ptx ? api.nvrtcGetPTXSize : api.nvrtcGetCUBINSize)(program, &size);
    if (size <= 1)
        return fail(DEVCAP_INVALID, "NVRTC made no %s with these options", ptx ? "PTX" : "cubin");
    devcap_binary *made = binary_new(target, size);
    if (!made)
        return DEVCAP_NO_MEMORY;
    if (!succeeded(&api,
                   (ptx ? api.nvrtcGetPTX : api.nvrtcGetCUBIN)(program, (char *)(made + 1)))) {
        free(made);
        return DEVCAP_UNAVAILABLE;
    }
    *binary = made;
    return DEVCAP_OK;
}

devcap_status nvrtc_compile(const devcap_source *source, const devcap_target *target,
                            devcap_binary **binary, devcap_compile_error **error)
{
    nvrtcProgram program;
    if (!succeeded(&api,
                   api.nvrtcCreateProgram(&program, source->text, source->name, 0, NULL, NULL)))
        return DEVCAP_UNAVAILABLE;
    int count = 0;
    while (source->options[count])
        count++;
    nvrtcResult result = api.nvrtcCompileProgram(program, count, source->options);
    devcap_status status = result == NVRTC_SUCCESS ? take_image(program, target, binary)
                                                   : take_error(program, result, source, error);
    api.nvrtcDestroyProgram(&program);
    return status;
}
