/* The subject of the scenarios. It needs no vendor's header. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

bool starts(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return false;
    int (*init)(unsigned) = dlsym(driver, "cuInit");
    return init(0) == 0;
}

int sum(const int *numbers, int count)
{
    return count ? *numbers + sum(numbers + 1, count - 1) : 0;
}

void aborts(void)
{
    abort();
}
