/* nvptx-arch, which clang runs for --offload-arch=native. Like LLVM's, it asks libcuda. */
#include <dlfcn.h>
#include <stdio.h>

#include "shims/world/status.h"

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

int main(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);

    if (!library) {
        fputs("Failed to 'dlopen' libcuda.so.1\n", stderr);
        return 1;
    }

    int (*init)(unsigned) = dlsym(library, "cuInit");
    int (*count_devices)(int *) = dlsym(library, "cuDeviceGetCount");
    int (*attribute)(int *, int, int) = dlsym(library, "cuDeviceGetAttribute");
    int (*describe)(int, const char **) = dlsym(library, "cuGetErrorString");
    if (!init || !count_devices || !attribute || !describe) {
        fputs("Failed to 'dlsym' a function of libcuda.so.1\n", stderr);
        return 1;
    }

    int count = 0, major, minor, error = init(0);
    if (error == STATUS_NO_DEVICE)
        return 0;
    error = error ?: count_devices(&count);
    for (int device = 0; !error && device < count; device++) {
        error = attribute(&major, CAPABILITY_MAJOR, device)
                    ?: attribute(&minor, CAPABILITY_MINOR, device);
        if (!error)
            printf("sm_%d%d\n", major, minor);
    }

    const char *text = NULL;
    if (error && describe(error, &text) == 0)
        fprintf(stderr, "CUDA error: %s\n", text);
    return error != 0;
}
