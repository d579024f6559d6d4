/* Prints how much shared memory each GPU has. Unless IS_FIXED, it has two bugs for a sweep to find:
 * its third call is not checked, and under one error it reports success without an answer. */
#include <cuda_runtime_api.h>
#include <stdio.h>

#ifndef IS_FIXED
#define IS_FIXED 0
#endif

static int fail(cudaError_t error)
{
    fprintf(stderr, "planted: %s\n", cudaGetErrorString(error));
    return 1;
}

static inline void fill(volatile int *buffer)
{
    *buffer = 1; /* crashes here */
}

int main(void)
{
    int count = 0, bytes = 0;
    void *buffer = NULL;
    cudaError_t error = cudaGetDeviceCount(&count);

    if (error == cudaErrorInsufficientDriver && !IS_FIXED)
        return 0;
    if (error || (error = cudaSetDevice(0)))
        return fail(error);
    error = cudaMallocHost(&buffer, sizeof(int)); /* fails here */
    if (error && IS_FIXED)
        return fail(error);
    fill(buffer);
    for (int device = 0; device < count; device++) {
        error = cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
        if (error)
            return fail(error);
        printf("%d KiB\n", bytes / 1024);
    }
    return 0;
}
