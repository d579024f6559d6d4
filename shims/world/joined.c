/* Finds this process's world. Only the core links this file. */
#include "shims/world/joined.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PROCESS_HOT struct world *this_world;

static const char *world_path(void)
{
    /* The preload remembers the path for programs that clear their environment. */
    const char *(*remembered)(void) =
        (const char *(*)(void))dlsym(RTLD_DEFAULT, "gpufault_world_path");
    const char *path = remembered ? remembered() : NULL;

    if (!remembered)
        dlerror();
    return path && *path ? path : getenv(WORLD_VARIABLE);
}

static void join_world(void)
{
    static struct world empty;
    const char *path = world_path();
    struct world *world = path ? world_open(path) : &empty;

    if (!world) {
        fprintf(stderr, "gpufault: error: cannot open the faked machine %s: %s\n", path,
                strerror(errno));
        _exit(125);
    }
    this_world = world;
}

struct world *core_world(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!this_world)
        pthread_once(&once, join_world);
    return this_world;
}

/* Early, so that a warm worker maps the world once for all its cases. */
__attribute__((constructor)) static void start(void)
{
    core_world();
}
