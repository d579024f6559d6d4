/* Checks every call of its clean path, and has code that only a fault reaches. Its argument plants
 * a bug there. */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *bug;

static int has(const char *name)
{
    return !strcmp(bug, name);
}

static void *take(void)
{
    void *block = NULL;

    cudaMallocHost(&block, 4);
    return block;
}

static int fall_back(cudaError_t why)
{
    volatile int *block = NULL;
    int is_careless =
        has("fallback") || has("thread") || (has("one-error") && why == cudaErrorInvalidValue);

    if (cudaHostAlloc((void **)&block, 4, 0) && !is_careless) /* the second fails here */
        return 1;
    *block = 1; /* crashes here */
    return 0;
}

static void *fall_back_aside(void *why)
{
    fall_back(*(cudaError_t *)why);
    return NULL;
}

/* Both of its callers make the same calls, and only one leaves it something to trip over. */
static int clean_up(int has_set_device)
{
    if (cudaDeviceReset() && has_set_device && has("clean-up"))
        abort();
    for (int i = 0; has("many") && i < 100; i++)
        take();
    if (has("single"))
        abort();
    return 1;
}

int main(int argc, char **argv)
{
    void *memory;
    int count;
    pthread_t thread;

    bug = argc > 1 ? argv[1] : "";
    if (has("retry")) {
        volatile int *block = take() ?: take();

        *block = 1;
        return 0;
    }
    if (cudaSetDevice(0))
        return clean_up(0);
    if (cudaGetDeviceCount(&count))
        return clean_up(1);

    cudaError_t error = cudaMalloc(&memory, 4);
    if (error && has("thread"))
        return pthread_create(&thread, NULL, fall_back_aside, &error) || pthread_join(thread, NULL);
    return error ? fall_back(error) : 0;
}
