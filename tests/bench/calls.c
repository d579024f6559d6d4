/* Prints nanoseconds for one fiu_fail check, cudaGetDevice and cudaGetDeviceProperties. Each has a
 * failure armed on something else. They take turns, and the quickest round of each counts. */
#define FIU_ENABLE 1
#include <cuda_runtime_api.h>
#include <fiu-control.h>
#include <fiu.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 1000, CALLS = 2000 };

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

#define TIME(least, call)                                                                          \
    do {                                                                                           \
        double start = now();                                                                      \
        for (int i = 0; i < CALLS; i++)                                                            \
            failures += (call) != 0;                                                               \
        double each = (now() - start) / CALLS;                                                     \
        least = each < least ? each : least;                                                       \
    } while (0)

int main(void)
{
    double check = 1e9, device = 1e9, properties = 1e9;
    struct cudaDeviceProp record;
    int ordinal, failures = 0;

    fiu_init(0);
    fiu_enable("cuda/runtime/cudaMalloc", 1, NULL, 0);
    for (int round = 0; round < ROUNDS; round++) {
        TIME(check, fiu_fail("cuda/runtime/cudaGetDevice"));
        TIME(device, cudaGetDevice(&ordinal));
        TIME(properties, cudaGetDeviceProperties(&record, 0));
    }
    printf("%f %f %f\n", check, device, properties);
    return failures != 0;
}
