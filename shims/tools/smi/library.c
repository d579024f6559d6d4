/* Reaches NVML through the loader, so that it is missing here whenever it is for a program. */
#include <dlfcn.h>
#include <stddef.h>

#include "shims/tools/smi/smi.h"

static void *library;

bool smi_load(void)
{
    library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    return library != NULL;
}

int smi_call(const char *name, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
    int (*function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t) = dlsym(library, name);

    return function ? function(a, b, c, d) : NVML_FUNCTION_NOT_FOUND;
}

const char *smi_error_text(int status)
{
    const char *(*describe)(int) = dlsym(library, "nvmlErrorString");

    return describe ? describe(status) : "Unknown Error";
}

unsigned smi_instances(smi_device gpu, smi_device instances[SMI_MAX_INSTANCES])
{
    unsigned count = 0;

    while (count < SMI_MAX_INSTANCES && smi_call("nvmlDeviceGetMigDeviceHandleByIndex", gpu, count,
                                                 (uintptr_t)&instances[count], 0) == NVML_SUCCESS)
        count++;
    return count;
}
