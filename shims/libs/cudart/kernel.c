/* What only nvcc's generated code and libcudart's own structs need of kernels. */
#include <stdlib.h>
#include <string.h>

#include "shims/libs/cudart/cudart.h"

FAKE(NEEDS_NOTHING, __cudaRegisterFatBinaryEnd, UNUSED struct module *module)
{
}

FAKE(NEEDS_NOTHING, __cudaInitModule, UNUSED struct module *module)
{
    return true;
}

FAKE(NEEDS_NOTHING, __cudaRegisterHostVar, void)
{
    return NULL;
}

FAKE_ALIAS(__cudaRegisterUnifiedTable, __cudaRegisterHostVar);

/* The program reaches a __managed__ variable through this pointer, for as long as it runs. */
FAKE(NEEDS_NOTHING, __cudaRegisterManagedVar, UNUSED struct module *module, void **host,
     UNUSED void *device, UNUSED const char *name, UNUSED int external, size_t size,
     UNUSED int constant, UNUSED int global)
{
    *host = calloc(1, size);
}

static int get_kernel(struct symbol **kernel, const void *function)
{
    return kernel ? runtime_kernel(kernel, function) : STATUS_INVALID_VALUE;
}

/* nvcc calls this once for each kernel and ignores the result. */
FAKE(NEEDS_NOTHING, __cudaGetKernel, struct symbol **kernel, const void *function)
{
    return get_kernel(kernel, function);
}

FAKE(NEEDS_DRIVER, cudaGetKernel, struct symbol **kernel, const void *function)
{
    return get_kernel(kernel, function);
}

FAKE(NEEDS_CONTEXT, __cudaLaunchKernel, const void *kernel, struct dim3 grid, struct dim3 block,
     UNUSED void **arguments, size_t shared, const struct stream *stream)
{
    return runtime_launch(kernel, &(struct launch){grid, block, shared, stream, false, {0}});
}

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
