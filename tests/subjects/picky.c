/* Prints its GPU, as programs do, and then has the bug that its argument names. */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct cudaDeviceProp gpu;
static int count, driver;

static int refuse(const char *why)
{
    fprintf(stderr, "error: %s (%d.%d, %zu MiB): %s\ngiving up\n", gpu.name, gpu.major, gpu.minor,
            gpu.totalGlobalMem >> 20, why);
    return 1;
}

static int attribute(enum cudaDeviceAttr which, int device)
{
    int value = 0;

    cudaDeviceGetAttribute(&value, which, device);
    return value;
}

static int pool(void)
{
    void *block;

    return cudaMalloc(&block, (size_t)20 << 30) ? refuse("no room for the pool") : 0;
}

static int tile(void)
{
    if (attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, 0) < 101376)
        return refuse("the tile does not fit");
    return 0;
}

static int crash(void)
{
    int *volatile table = gpu.major >= 10 && gpu.multiProcessorCount < 32 ? NULL : &count;

    return *table < 0; /* NOLINT(clang-analyzer-core.NullDereference) */
}

static void *ask_again(void *properties)
{
    cudaGetDeviceProperties(properties, 0);
    return NULL;
}

static int major_in_a_thread(void)
{
    struct cudaDeviceProp seen = {0};
    pthread_t thread;

    if (pthread_create(&thread, NULL, ask_again, &seen) == 0)
        pthread_join(thread, NULL);
    return seen.major;
}

static int is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

/* Each returns the exit status. */
#define BUG(name, condition)                                                                       \
    if (strcmp(bug, name) == 0)                                                                    \
    return (condition) ? refuse(name) : 0

static int suffer(const char *bug)
{
    BUG("new", gpu.major >= 10);
    BUG("eleven", gpu.major == 11);
    BUG("integrated", gpu.integrated);
    BUG("tegra", access("/etc/nv_tegra_release", F_OK) == 0);
    BUG("name", strstr(gpu.name, "Thor"));
    BUG("ascii", !is_ascii(gpu.name));
    BUG("thread", major_in_a_thread() >= 10);
    BUG("small", gpu.totalGlobalMem < (size_t)24 << 30);
    BUG("many", count > 4);
    BUG("driver", driver > 13010);
    BUG("mixed", attribute(cudaDevAttrComputeCapabilityMajor, count - 1) != gpu.major);
    BUG("new-and-integrated", gpu.major >= 10 && gpu.integrated);
    BUG("narrow-and-small", gpu.memoryBusWidth < 512 && gpu.l2CacheSize < 8 << 20);
    BUG("ada-on-new-driver", gpu.minor == 9 && driver > 13010);
    BUG("big-tiles", gpu.major == 12 && gpu.sharedMemPerBlockOptin > 200000);
    if (strcmp(bug, "either") == 0)
        return gpu.integrated ? refuse("integrated") : gpu.major >= 10 ? refuse("new") : 0;
    if (strcmp(bug, "chatty") == 0)
        return puts(gpu.integrated ? "integrated" : "discrete") && gpu.major >= 10;
    if (strcmp(bug, "path") == 0)
        return !printf("pid %d takes the %s path\n", getpid(), gpu.major >= 9 ? "fast" : "slow");
    return !strcmp(bug, "pool") ? pool() : !strcmp(bug, "tile") ? tile() : crash();
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "mended") == 0)
        return 0;
    cudaDriverGetVersion(&driver);
    if (argc != 2 || cudaGetDeviceCount(&count) || cudaGetDeviceProperties(&gpu, 0))
        return refuse("no GPU");
    printf("using %s with %.1f GiB\n", gpu.name, (double)gpu.totalGlobalMem / (1 << 30));
    return suffer(argv[1]);
}
