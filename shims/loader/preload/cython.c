/* cuda-bindings links the runtime statically and strips it, but its other modules reach it through
 * a public Cython table, __pyx_capi__. We add a last step to the module's initialisation, which
 * points that table at the fake. Only CPython's stable ABI is used. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include "shims/loader/preload/preload.h"
#include "shims/loader/preload/resolve.h"
#include "shims/loader/preload/torch.h"
#include "shims/world/interpreter.h"

enum { EXECUTE = 2 }; /* Py_mod_exec */

struct slot {
    int id;
    void *value;
};

/* PyModuleDef, except in a free-threaded build, whose objects have a longer head. */
struct definition {
    ssize_t references;
    void *type, *initialise;
    ssize_t index;
    void *copy;
    const char *name, *documentation;
    ssize_t state_size;
    void *methods;
    struct slot *slots;
};

static __thread struct definition *(*initialise)(void);

static void *pointer_in(void *capsule)
{
    return python.PyCapsule_GetPointer(capsule, python.PyCapsule_GetName(capsule));
}

static void repoint(void *table, int version, bool per_thread)
{
    static const char *const suffixes[] = {"_ptsz", "_ptds", ""};
    void *key, *capsule;
    char name[128];

    for (ssize_t at = 0; python.PyDict_Next(table, &at, &key, &capsule);) {
        const char *entry = python.PyUnicode_AsUTF8(key);
        void *fake = NULL;

        if (!entry || strncmp(entry, "_cuda", strlen("_cuda")) != 0)
            continue;
        /* CUDA 12's header renames this one. */
        if (version < 13000 && strcmp(entry, "_cudaGetDeviceProperties") == 0)
            entry = "_cudaGetDeviceProperties_v2";
        for (int i = per_thread ? 0 : 2; i < 3 && !fake; i++) {
            snprintf(name, sizeof name, "%s%s", entry + 1, suffixes[i]);
            fake = gpufault_resolve(name, version / 1000, version);
        }
        if (fake)
            python.PyCapsule_SetPointer(capsule, fake);
    }
    dlerror();
}

static int finish_module(void *module)
{
    void *names = python.PyModule_GetDict(module);
    void *table = python.PyDict_GetItemString(names, "__pyx_capi__");
    void *query = table ? python.PyDict_GetItemString(table, "_cudaRuntimeGetVersion") : NULL;
    int version = 0;

    /* The real function needs no driver. */
    if (query && ((int (*)(int *))pointer_in(query))(&version) == 0 && version >= 12000)
        repoint(table, version, strstr(python.PyModule_GetName(module), "ptds"));
    return 0;
}

static struct definition *initialise_module(void)
{
    struct definition *definition = initialise();
    size_t count = 0;

    if (!definition || definition->type != dlsym(RTLD_DEFAULT, "PyModuleDef_Type") ||
        !definition->slots || !strstr(definition->name, "runtime"))
        return definition;
    for (; definition->slots[count].id; count++)
        if (definition->slots[count].value == (void *)finish_module)
            return definition;
    struct slot *slots = calloc(count + 2, sizeof *slots);
    if (slots) {
        definition->slots = memcpy(slots, definition->slots, count * sizeof *slots);
        slots[count] = (struct slot){EXECUTE, (void *)finish_module};
    }
    return definition;
}

void *gpufault_wrap_module(void *original)
{
    if (!interpreter_find())
        return original;
    torch_notice(original);
    initialise = (struct definition * (*)(void)) original;
    return (void *)initialise_module;
}
