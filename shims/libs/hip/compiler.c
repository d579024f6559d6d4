/* Before HIP 7 libamdhip64 also exports hipRTC, and in early releases of ROCm 5 nothing else does.
 * A compiler is never faked, so these calls go to the library that the program would have had. */
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shims/gate/fake.h"
#include "shims/model/context.h"
#include "shims/model/unmodelled.h"
#include "shims/world/layout.h"

enum { HIPRTC_ERROR_COMPILATION = 6, HIPRTC_ERROR_INTERNAL_ERROR = 11 };

/* Empty unless the program named a path: the loader is not left to search for a runtime. */
__attribute__((section(LAYOUT_REPLACED_SECTION))) char front_replaced[WORLD_PATH];

static void *open_real(const char *folder, size_t length, const char *name)
{
    char path[2 * WORLD_PATH];

    snprintf(path, sizeof path, "%.*s" LAYOUT_AS_IT_IS "%s", (int)length, folder, name);
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library || !dlsym(library, "gpufault_gate_call"))
        return library;
    dlclose(library); /* one of our own */
    return NULL;
}

/* In the caller's RPATH or RUNPATH, LD_LIBRARY_PATH and the system's folders. */
static void *search(const char *name)
{
    struct link_map *caller;
    Dl_serinfo size, *folders;
    void *library = NULL;

    if (!dladdr1(gate_caller(), &(Dl_info){0}, (void **)&caller, RTLD_DL_LINKMAP))
        caller = _r_debug.r_map;
    if (dlinfo(caller, RTLD_DI_SERINFOSIZE, &size) || !(folders = malloc(size.dls_size)))
        return NULL;
    memcpy(folders, &size, offsetof(Dl_serinfo, dls_serpath));
    const Dl_serpath *folder = folders->dls_serpath;
    unsigned count = dlinfo(caller, RTLD_DI_SERINFO, folders) ? 0 : folders->dls_cnt;
    for (; count && !library; count--, folder++)
        library = open_real(folder->dls_name, strlen(folder->dls_name), name);
    free(folders);
    return library;
}

static void *open_compiler(void)
{
    const char *name = basename(front_replaced);
    void *library = *name ? open_real(front_replaced, name - front_replaced, name) : NULL;

    library = library ?: search("libamdhip64.so." SPELLING(FRONT_MAJOR));
    /* The same code, for an install that only the loader's cache knows. */
    return library ?: dlopen("libhiprtc.so." SPELLING(FRONT_MAJOR), RTLD_LAZY | RTLD_LOCAL);
}

/* Without a lock, which would deadlock with the loader's. Opening it twice does no harm. */
static void *real_function(const char *name)
{
    static void *_Atomic compiler;

    if (!compiler)
        compiler = open_compiler();
    void *function = compiler ? dlsym(compiler, name) : NULL;
    dlerror();
    if (!function)
        unmodelled("%s without an installed HIP %d that has it", name, FRONT_MAJOR);
    return function;
}

#define LIST(...) __VA_ARGS__
#define FORWARD(name, parameters, arguments)                                                       \
    FAKE(NEEDS_NOTHING, name, LIST parameters)                                                     \
    {                                                                                              \
        __typeof__(fake_##name) *real = real_function(#name);                                      \
        return real ? real arguments : HIPRTC_ERROR_INTERNAL_ERROR;                                \
    }
#define FORWARD_GETTER(name) FORWARD(name, (void *program, void *out), (program, out))

FAKE(NEEDS_NOTHING, hiprtcGetErrorString, int result)
{
    __typeof__(fake_hiprtcGetErrorString) *real = real_function("hiprtcGetErrorString");

    return real ? real(result) : "HIPRTC_ERROR_INTERNAL_ERROR";
}

static bool names_target(const char *option)
{
    return option && (strstr(option, "--offload-arch=") || strstr(option, "--gpu-architecture="));
}

/* Given no target, it would start the real runtime around it to ask for the current device's: see
 * findIsa() in hipamd/src/hiprtc/hiprtcInternal.cpp of https://github.com/ROCm/clr. */
FAKE(NEEDS_NOTHING, hiprtcCompileProgram, void *program, int count, const char **options)
{
    __typeof__(fake_hiprtcCompileProgram) *real = real_function("hiprtcCompileProgram");
    bool has_target = names_target(getenv("HIPRTC_COMPILE_OPTIONS_APPEND"));
    const struct world_device *device;

    if (!real)
        return HIPRTC_ERROR_INTERNAL_ERROR;
    for (int i = 0; i < count; i++)
        has_target |= names_target(options[i]);
    if (has_target || count < 0)
        return real(program, count, options);
    if (front.admit(NEEDS_DRIVER) ||
        platform_device(WORLD_AMD, context_ordinal(WORLD_AMD), &device))
        return HIPRTC_ERROR_COMPILATION;

    char target[sizeof "--offload-arch=" + sizeof device->gfx];
    const char *all[count + 1];
    snprintf(target, sizeof target, "--offload-arch=%s", device->gfx);
    all[0] = target;
    for (int i = 0; i < count; i++)
        all[i + 1] = options[i];
    return real(program, count + 1, all);
}

/* clang-format off */
FORWARD(hiprtcVersion, (void *major, void *minor), (major, minor))
FORWARD(hiprtcCreateProgram,
        (void *program, void *source, const char *name, int count, void *headers, void *names),
        (program, source, name, count, headers, names))
FORWARD(hiprtcDestroyProgram, (void *program), (program))
FORWARD(hiprtcAddNameExpression, (void *program, const char *expression), (program, expression))
FORWARD(hiprtcGetLoweredName, (void *program, const char *expression, void *name),
        (program, expression, name))
FORWARD_GETTER(hiprtcGetProgramLogSize)
FORWARD_GETTER(hiprtcGetProgramLog)
FORWARD_GETTER(hiprtcGetCodeSize)
FORWARD_GETTER(hiprtcGetCode)
FORWARD_GETTER(hiprtcGetBitcodeSize)
FORWARD_GETTER(hiprtcGetBitcode)
FORWARD(hiprtcLinkCreate, (unsigned count, void *options, void *values, void *link),
        (count, options, values, link))
FORWARD(hiprtcLinkAddFile,
        (void *link, int type, const char *path, unsigned count, void *options, void *values),
        (link, type, path, count, options, values))
FORWARD(hiprtcLinkAddData,
        (void *link, int type, void *image, size_t size, const char *name, unsigned count,
         void *options, void *values),
        (link, type, image, size, name, count, options, values))
FORWARD(hiprtcLinkComplete, (void *link, void *image, void *size), (link, image, size))
FORWARD(hiprtcLinkDestroy, (void *link), (link))
/* clang-format on */
