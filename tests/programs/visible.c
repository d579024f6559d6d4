/* Prints the PCI bus of each device that a runtime sees, or its error. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int is_hip = argc > 1 && strcmp(argv[1], "hip") == 0, count;
    void *library = dlopen(is_hip ? "libamdhip64.so.6" : "libcudart.so.13", RTLD_NOW);
    int (*get_count)(int *) = dlsym(library, is_hip ? "hipGetDeviceCount" : "cudaGetDeviceCount");
    int (*get_bus)(char *, int, int) =
        dlsym(library, is_hip ? "hipDeviceGetPCIBusId" : "cudaDeviceGetPCIBusId");
    int error = get_count(&count);
    char bus[16];

    if (error)
        return printf("error %d\n", error) < 0;
    for (int i = 0; i < count && get_bus(bus, sizeof bus, i) == 0; i++)
        puts(bus);
    return 0;
}
