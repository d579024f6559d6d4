/* libcuda's own functions on kernels. A CUkernel is also its CUfunction, in every context. */
#include "shims/model/kernel.h"

static int check(const struct symbol *kernel)
{
    int values[KERNEL_ATTRIBUTE_COUNT];

    return kernel_attributes(kernel, values);
}

FAKE(NEEDS_CONTEXT, cuKernelGetFunction, struct symbol **function, struct symbol *kernel)
{
    int error = function ? check(kernel) : STATUS_INVALID_VALUE;

    if (!error)
        *function = kernel;
    return error;
}

FAKE(NEEDS_CONTEXT, cuLibraryGetModule, struct module **module, struct module *library)
{
    struct image image;

    if (!module || !handle_is(library, HANDLE_MODULE))
        return module ? STATUS_INVALID_HANDLE : STATUS_INVALID_VALUE;
    int error = module_image(library, WORLD_NVIDIA, context_admitted()->ordinal, &image);
    if (!error)
        *module = library;
    return error;
}

static int get_module(struct module **module, const struct symbol *kernel)
{
    if (!module || !handle_is(kernel, HANDLE_SYMBOL))
        return module ? STATUS_INVALID_HANDLE : STATUS_INVALID_VALUE;
    *module = kernel->module;
    return STATUS_SUCCESS;
}

FAKE_AS(NEEDS_DRIVER, cuFuncGetModule, get_module);
FAKE_AS(NEEDS_DRIVER, cuKernelGetLibrary, get_module);
FAKE_AS(NEEDS_DRIVER, cuFuncGetName, kernel_name);
FAKE_AS(NEEDS_DRIVER, cuKernelGetName, kernel_name);

FAKE(NEEDS_DRIVER, cuKernelSetAttribute, int attribute, int value, struct symbol *kernel,
     int ordinal)
{
    return context_admit_device(WORLD_NVIDIA, ordinal)
               ?: kernel_set_attribute(kernel, attribute, value);
}

FAKE(NEEDS_DRIVER, cuKernelGetAttribute, int *value, int attribute, const struct symbol *kernel,
     int ordinal)
{
    return context_admit_device(WORLD_NVIDIA, ordinal)
               ?: kernel_get_attribute(value, attribute, kernel);
}

FAKE(NEEDS_DRIVER, cuKernelSetCacheConfig, const struct symbol *kernel, int config, int ordinal)
{
    (void)config;
    return context_admit_device(WORLD_NVIDIA, ordinal) ?: check(kernel);
}

FAKE(NEEDS_CONTEXT, cuOccupancyMaxPotentialBlockSize, int *grid, int *block_size,
     const struct symbol *kernel, size_t (*shared_for)(int), size_t shared, int limit)
{
    enum { LARGEST_BLOCK = 1024 };

    return kernel_best_block_size(grid, block_size, kernel,
                                  shared_for ? shared_for(limit ?: LARGEST_BLOCK) : shared, limit);
}

FAKE_ALIAS(cuOccupancyMaxPotentialBlockSizeWithFlags, cuOccupancyMaxPotentialBlockSize);
FAKE_AS(NEEDS_CONTEXT, cuOccupancyMaxPotentialClusterSize, kernel_largest_cluster);
FAKE_AS(NEEDS_CONTEXT, cuFuncSetAttribute, kernel_set_attribute);
FAKE_AS(NEEDS_CONTEXT, cuFuncLoad, check);
FAKE_AS(NEEDS_CONTEXT, cuFuncSetCacheConfig, check);
FAKE_AS(NEEDS_CONTEXT, cuFuncSetSharedMemConfig, check);
FAKE_AS(NEEDS_CONTEXT, cuOccupancyMaxActiveBlocksPerMultiprocessor, kernel_occupancy);
FAKE_AS(NEEDS_CONTEXT, cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, kernel_occupancy);
