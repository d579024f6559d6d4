/* Joins this process to the world, and keeps what belongs to the process or a thread as a whole. */
#include "shims/model/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shims/gate/quick.h"
#include "shims/model/platform.h"

__thread struct thread this_thread;
PROCESS_HOT struct world *this_world;
PROCESS_HOT atomic_bool process_touched;

static atomic_int static_cudart[2];
PROCESS_HOT static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void process_lock(void)
{
    pthread_mutex_lock(&lock);
}

void process_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void process_unlock_scope(const int *unused)
{
    (void)unused;
    process_unlock();
}

static void after_fork_in_child(void)
{
    /* The lock knows its owner by a thread id that the child does not have. */
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    platform_forked();
    if (quick_world)
        quick_world = NULL;
}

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
    pthread_atfork(process_lock, process_unlock, after_fork_in_child);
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

unsigned core_function(void)
{
    return this_thread.function;
}

const void *core_caller(void)
{
    return this_thread.caller;
}

int *core_last_error(enum api api, int major)
{
    return &this_thread.last_error[api == API_HIP][major % RUNTIME_COPIES];
}

int core_adopted_cudart(int major)
{
    return static_cudart[major > 12];
}

void core_adopt_cudart(int release)
{
    static_cudart[release >= 13000] = release;
}

int core_pending_error(enum api *api)
{
    for (int vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        for (int copy = 0; copy < RUNTIME_COPIES; copy++) {
            int error = this_thread.last_error[vendor][copy];

            if (error && !platform_lasting_error(vendor)) {
                *api = vendor == WORLD_AMD ? API_HIP : API_CUDART;
                return error;
            }
        }
    }
    return 0;
}
