/* Loads and launches a binary through the driver, in the runtime's own context. */
#include "base/array.h"
#include "base/ascii.h"
#include "capability/library.h"
#include "capability/runtime.h"

#include <devcap/compile.h>

#include <cuda.h>

#define FUNCTIONS(X)                                                                               \
    X(cuGetErrorName) X(cuModuleLoadData) X(cuModuleGetFunction) X(cuModuleUnload) X(cuLaunchKernel)
#define POINTER(name) __typeof__(name) *name;
#define IMPORT(name) {#name, offsetof(devcap_function, name)},

struct devcap_function {
    FUNCTIONS(POINTER)
    CUmodule module;
    CUfunction kernel;
};

bool devcap_is_kernel_name(const char *name)
{
    size_t length = identifier_length(name);
    return (length && !name[length]) ||
           refuse("`%s` is not a kernel name: see its character %zu", name, length + 1);
}

static bool succeeded(const devcap_function *function, const char *call, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *name = NULL;
    function->cuGetErrorName(result, &name);
    return refuse("%s: %s (%d)", call, name ? name : "unknown error", result);
}

static bool enter_context(void)
{
    struct runtime runtime;
    if (!runtime_get(&runtime))
        return false;
    if (runtime.backend != DEVCAP_BACKEND_CUDA)
        return refuse("NVRTC's binaries do not run on AMD devices");
    /* The documented way to have the runtime make the current device's context current. */
    return runtime_succeeded(&runtime, "Free", runtime.free(NULL));
}

devcap_status devcap_load(const devcap_binary *binary, const char *name, devcap_function **function)
{
    static devcap_library driver = {.name = "libcuda.so.1"};
    static const struct import imports[] = {FUNCTIONS(IMPORT)};
    *function = NULL;
    if (!devcap_is_kernel_name(name))
        return DEVCAP_INVALID;
    devcap_function *made = calloc(1, sizeof *made);
    if (!made)
        return fail_memory();
    if (!enter_context() || !library_import(&driver, imports, LENGTH(imports), made) ||
        !succeeded(made, "cuModuleLoadData",
                   made->cuModuleLoadData(&made->module, binary->image))) {
        free(made);
        return DEVCAP_UNAVAILABLE;
    }
    CUresult result = made->cuModuleGetFunction(&made->kernel, made->module, name);
    if (succeeded(made, "cuModuleGetFunction", result)) {
        *function = made;
        return DEVCAP_OK;
    }
    devcap_unload(made);
    if (result == CUDA_ERROR_NOT_FOUND)
        return fail(DEVCAP_NOT_FOUND, "the binary has no kernel `%s`; is it extern \"C\"?", name);
    return DEVCAP_UNAVAILABLE;
}

void devcap_unload(devcap_function *function)
{
    if (function)
        function->cuModuleUnload(function->module);
    free(function);
}

devcap_status devcap_launch(const devcap_function *function, const unsigned grid[3],
                            const unsigned block[3], unsigned shared_bytes, void *stream,
                            void **arguments)
{
    /* This thread may not be the one that loaded it, and then has no context yet. */
    CUresult result = CUDA_ERROR_INVALID_CONTEXT;
    for (int attempt = 0; attempt < 2 && result == CUDA_ERROR_INVALID_CONTEXT; attempt++) {
        if (attempt && !enter_context())
            return DEVCAP_UNAVAILABLE;
        result =
            function->cuLaunchKernel(function->kernel, grid[0], grid[1], grid[2], block[0],
                                     block[1], block[2], shared_bytes, stream, arguments, NULL);
    }
    return succeeded(function, "cuLaunchKernel", result) ? DEVCAP_OK : DEVCAP_UNAVAILABLE;
}
