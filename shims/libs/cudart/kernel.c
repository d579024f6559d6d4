/* What only nvcc's generated code and libcudart's own structs need of kernels. */
#include <stdlib.h>
#include <string.h>

#include "shims/libs/cudart/cudart.h"

static int nothing_to_do(void)
{
    return true;
}

FAKE_AS(NEEDS_NOTHING, __cudaRegisterFatBinaryEnd, nothing_to_do);
FAKE_AS(NEEDS_NOTHING, __cudaRegisterHostVar, nothing_to_do);
FAKE_AS(NEEDS_NOTHING, __cudaRegisterUnifiedTable, nothing_to_do);
FAKE_AS(NEEDS_NOTHING, __cudaInitModule, nothing_to_do);

/* The program reaches a __managed__ variable through this pointer, for as long as it runs. */
REGISTRATION(void, RegisterManagedVar, struct module *module, void **host, void *device,
             const char *name, int external, size_t size)
{
    (void)module, (void)device, (void)name, (void)external;
    *host = calloc(1, size);
}

static int get_kernel(struct symbol **kernel, const void *function)
{
    return kernel ? runtime_kernel(kernel, function) : STATUS_INVALID_VALUE;
}

/* nvcc calls this once for each kernel and ignores the result. */
FAKE_AS(NEEDS_NOTHING, __cudaGetKernel, get_kernel);
FAKE_AS(NEEDS_DRIVER, cudaGetKernel, get_kernel);
FAKE_AS(NEEDS_CONTEXT, __cudaLaunchKernel, runtime_launch_kernel);

struct function_attributes {
    size_t sizes[3]; /* shared, constant and local */
    int max_threads;
    int others[KERNEL_ATTRIBUTE_COUNT - KERNEL_REGISTERS];
    int reserved[16];
};

FAKE(NEEDS_CONTEXT, cudaFuncGetAttributes, struct function_attributes *out, const void *function)
{
    struct symbol *kernel;
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = runtime_kernel(&kernel, function) ?: kernel_attributes(kernel, values);

    if (error || !out)
        return error ?: STATUS_INVALID_VALUE;
    *out = (struct function_attributes){
        .sizes = {values[KERNEL_STATIC_SHARED], values[KERNEL_CONSTANT_BYTES],
                  values[KERNEL_LOCAL_BYTES]},
        .max_threads = values[KERNEL_MAX_THREADS],
    };
    memcpy(out->others, &values[KERNEL_REGISTERS], sizeof out->others);
    /* The struct has these two the other way round. */
    out->others[KERNEL_NON_PORTABLE_CLUSTER - KERNEL_REGISTERS] = values[KERNEL_CLUSTER_POLICY];
    out->others[KERNEL_CLUSTER_POLICY - KERNEL_REGISTERS] = values[KERNEL_NON_PORTABLE_CLUSTER];
    return STATUS_SUCCESS;
}

FAKE(NEEDS_DRIVER, cudaFuncGetName, const char **name, const void *function)
{
    struct symbol *kernel;

    return runtime_kernel(&kernel, function) ?: kernel_name(name, kernel);
}

FAKE(NEEDS_DRIVER, cudaKernelSetAttributeForDevice, struct symbol *kernel, int attribute, int value,
     int ordinal)
{
    return context_admit_device(WORLD_NVIDIA, ordinal)
               ?: kernel_set_attribute(kernel, attribute, value);
}
