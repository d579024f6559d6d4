/* Counts NVIDIA GPUs. It opens the driver itself, so it builds without a CUDA toolkit. */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*init)(unsigned) = driver ? dlsym(driver, "cuInit") : NULL;
    int (*get_count)(int *) = driver ? dlsym(driver, "cuDeviceGetCount") : NULL;
    int count;

    if (!init || !get_count || init(0) != 0 || get_count(&count) != 0)
        count = 0;
    printf("%d GPUs\n", count);
    return 0;
}
