/* One correct predicate, and one for each way of being wrong. */
#include <cuda_runtime_api.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool has_gpu(void)
{
    int count = 0;

    if (cudaGetDeviceCount(&count) == cudaSuccess)
        return count > 0;
    cudaGetLastError();
    return false;
}

int major_version(void)
{
    struct cudaDeviceProp properties;

    if (cudaGetDeviceProperties(&properties, 0) == cudaSuccess)
        return properties.major;
    cudaGetLastError();
    return -1;
}

bool aborts(void)
{
    if (!has_gpu())
        abort();
    return true;
}

bool exits(void)
{
    exit(0);
}

bool spins(void)
{
    for (;;)
        continue;
}

bool leaves_error(void)
{
    return cudaSetDevice(99) == cudaSuccess;
}

/* Wrong under one error only: it takes "no device" for the only way to fail. */
bool trusts_other_errors(void)
{
    int count;
    cudaError_t error = cudaGetDeviceCount(&count);

    cudaGetLastError();
    return error != cudaErrorNoDevice && error != cudaErrorInsufficientDriver;
}

int counter(void)
{
    static int count;

    return ++count;
}

void overruns(char *name, size_t size)
{
    memset(name, 'x', size + 1);
}

void greets(const char *name)
{
    printf("hello, %s", name);
    fputs("a complaint", stderr);
}

void floods(void)
{
    static char block[1 << 16];

    memset(block, 'x', sizeof block);
    while (write(STDOUT_FILENO, block, sizeof block) > 0)
        continue;
}

/* Leaves processes that ignore SIGTERM, each in its own session, and lists them in a file. They end
 * by themselves after two minutes, in case the harness fails this test. */
void leaves_daemons(int count, const char *list)
{
    for (int i = 0; i < count; i++) {
        pid_t child = fork();

        if (child == 0) {
            signal(SIGTERM, SIG_IGN);
            setsid();
            sleep(120);
            _exit(0);
        }
        FILE *file = fopen(list, "a");
        if (!file)
            abort();
        fprintf(file, "%d\n", child);
        fclose(file);
    }
}

int returns_twice(void)
{
    pid_t child = fork();

    if (child > 0)
        usleep(20000);
    return child > 0;
}
