/* Remembers the session for a process that later loses its environment. */
#include "shims/loader/preload/preload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shims/loader/preload/resolve.h"

#ifdef __aarch64__
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif

static char folder[LAYOUT_MAX_FOLDER + 1], world_path[PRELOAD_PATH];

void *preload_next(void *_Atomic *found, const char *name)
{
    /* Programs built before glibc 2.33 call __xstat, which now has only its old version. */
    if (!*found)
        *found = dlsym(RTLD_NEXT, name) ?: dlvsym(RTLD_NEXT, name, FIRST_GLIBC);
    return *found;
}

const char *preload_folder(void)
{
    const char *path = *folder ? NULL : getenv(WORLD_VARIABLE);
    size_t length = path ? strlen(path) - strlen(LAYOUT_WORLD) : sizeof folder;

    if (length < sizeof folder) {
        strcpy(world_path, path);
        *(char *)mempcpy(folder, path, length) = '\0';
    }
    return folder;
}

const char *preload_world_path(void)
{
    preload_folder();
    return world_path;
}

struct world *preload_joined(void)
{
    static struct world *_Atomic world;
    int saved = errno;

    if (!world && *preload_folder())
        world = world_open(world_path);
    errno = saved;
    return world;
}

/* For the core. */
EXPORT struct world *gpufault_world(void)
{
    return preload_joined();
}

__attribute__((constructor)) static void start(void)
{
    const char *tunables = getenv(LAYOUT_TUNABLES_VARIABLE);

    preload_joined();
    if (!tunables)
        return;
    /* The room that this program needed is no business of its children. */
    if (*tunables)
        setenv("GLIBC_TUNABLES", tunables, 1);
    else
        unsetenv("GLIBC_TUNABLES");
    unsetenv(LAYOUT_TUNABLES_VARIABLE);
    unsetenv(LAYOUT_TLS_VARIABLE);
}

/* gcc's AddressSanitizer otherwise insists on being the first library. */
EXPORT const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

void *gpufault_resolve(const char *name, int major, int version)
{
    void *runtime =
        dlopen(major == 12 ? LAYOUT_OWN "cudart.so.12" : LAYOUT_OWN "cudart.so.13", RTLD_NOW);
    void (*adopt)(int) =
        runtime ? (void (*)(int))dlsym(runtime, "gpufault_core_adopt_cudart") : NULL;

    if (adopt && version > 0)
        adopt(version);
    return runtime ? dlsym(runtime, name) : NULL;
}
