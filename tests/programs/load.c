/* Reaches a runtime by the route that its first argument names, and prints the device count. */
#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef LINKED
int cudaGetDeviceCount(int *);
#endif

static int print_count(int (*get_count)(int *))
{
    int count = -1, error = get_count(&count);

    printf("%d %d\n", error, count);
    return 0;
}

static int ask(void *library)
{
    int (*init)(unsigned) = library ? (int (*)(unsigned))dlsym(library, "cuInit") : NULL;

    if (!library)
        return puts(dlerror()) < 0;
    if (init)
        init(0);
    return print_count((int (*)(int *))(dlsym(library, "cuDeviceGetCount")
                                            ?: dlsym(library, "cudaGetDeviceCount")
                                            ?: dlsym(library, "hipGetDeviceCount")));
}

static int start_child(const char *route, char *self)
{
    char *child[] = {self, "dlopen", "libcudart.so.13", NULL}, *nothing[] = {NULL}, command[4200];
    int status;

    snprintf(command, sizeof command, "'%s' dlopen libcudart.so.13", self);
    if (strcmp(route, "posix_spawn") == 0)
        return posix_spawn(NULL, self, NULL, NULL, child, nothing) || wait(&status) < 0;
    if (strcmp(route, "execve") == 0)
        return execve(self, child, nothing);
    if (strcmp(route, "execle") == 0)
        return execle(self, child[0], child[1], child[2], NULL, nothing);
    clearenv();
    return strcmp(route, "system") == 0 ? system(command) : execvp(self, child);
}

int main(int argc, char **argv)
{
#ifdef LINKED
    if (argc == 1)
        return print_count(cudaGetDeviceCount);
    if (strcmp(argv[1], "first") == 0)
        print_count(cudaGetDeviceCount);
    if (strcmp(argv[1], "overflow") == 0) {
        int *small = malloc(sizeof *small);
        int beyond = ((volatile int *)small)[argc - 1];

        free(small);
        return beyond & print_count(cudaGetDeviceCount);
    }
#endif
    if (argc == 2)
        return start_child(argv[1], argv[0]);
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[1], "dlmopen") == 0)
            ask(dlmopen(LM_ID_NEWLM, argv[i], RTLD_NOW));
        else
            ask(dlopen(argv[i], RTLD_NOW | (strcmp(argv[1], "deepbind") == 0 ? RTLD_DEEPBIND : 0)));
    }
    return 0;
}
