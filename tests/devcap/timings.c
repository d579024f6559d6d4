/* For tests/bench/devcap.py: prints the least time of several rounds for each thing, in seconds.
 * It needs a device of capability 9, and an empty DEVCAP_CACHE_DIR. */
#include <devcap/compile.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 15, CALLS = 2000000 };

typedef bool predicate(const devcap_tensor *tensor, const int *majors, size_t count);

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool empty(const devcap_tensor *tensor, const int *majors, size_t count)
{
    (void)tensor, (void)majors, (void)count;
    return true;
}

/* Each goes through the same loop and the same kind of call. */
__attribute__((noinline)) static double time_predicate(predicate *volatile function,
                                                       const int *majors, bool expected)
{
    const devcap_tensor tensor = {.device_type = DEVCAP_GPU};
    const double start = now();
    for (int i = 0; i < CALLS; i++)
        if (function(&tensor, majors, 3) != expected)
            exit(1);
    return (now() - start) / CALLS;
}

static double time_compile(int variant, bool cached)
{
    char text[128];
    devcap_binary *binary;
    snprintf(text, sizeof text, "__global__ void k(float *x) { x[threadIdx.x] *= %d; }",
             variant + 2);
    const double start = now();
    if (devcap_compile(&(devcap_source){.text = text}, &binary, NULL) || binary->cached != cached)
        exit(1);
    free(binary);
    return now() - start;
}

int main(void)
{
    static const char *const names[] = {"empty", "accepted", "declined", "compile", "hit"};
    double least[5] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY}, times[5];
    for (int round = 0; round < ROUNDS; round++) {
        times[0] = time_predicate(empty, NULL, true);
        times[1] = time_predicate(devcap_device_ok, (int[]){9, 10, 12}, true);
        times[2] = time_predicate(devcap_device_ok, (int[]){8, 10, 12}, false);
        times[3] = time_compile(round, false);
        times[4] = time_compile(round, true);
        for (int i = 0; i < 5; i++)
            least[i] = times[i] < least[i] ? times[i] : least[i];
    }
    for (int i = 0; i < 5; i++)
        printf("%s %g\n", names[i], least[i]);
    return 0;
}
