/* A library that does while it loads what the variable EAGER says. */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int major = -1;
static pid_t loader;
static atomic_int beats;

static void *beat(void *unused)
{
    while (usleep(1000) == 0)
        beats++;
    return unused;
}

__attribute__((constructor)) static void start(void)
{
    const char *what = getenv("EAGER") ?: "";
    struct cudaDeviceProp properties;
    pthread_t thread;

    loader = getpid();
    if (!strcmp(what, "thread"))
        pthread_create(&thread, NULL, beat, NULL);
    if (strcmp(what, "query") != 0 && strcmp(what, "insist") != 0)
        return;
    if (cudaGetDeviceProperties(&properties, 0) == cudaSuccess)
        major = properties.major;
    else if (!strcmp(what, "insist"))
        abort();
    cudaGetLastError();
}

int cached_major(void)
{
    return major;
}

int was_loaded_here(void)
{
    return loader == getpid();
}

void await_beat(void)
{
    for (int before = beats; beats == before;)
        usleep(1000);
}
