/* libcuda's own functions on kernels. A CUkernel is also its CUfunction, in every context. */
#include "shims/model/kernel.h"

#include "shims/gate/fake.h"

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

FAKE(NEEDS_DRIVER, cuFuncGetModule, struct module **module, const struct symbol *kernel)
{
    if (!module || !handle_is(kernel, HANDLE_SYMBOL))
        return module ? STATUS_INVALID_HANDLE : STATUS_INVALID_VALUE;
    *module = kernel->module;
    return STATUS_SUCCESS;
}

FAKE_ALIAS(cuKernelGetLibrary, cuFuncGetModule);

FAKE(NEEDS_DRIVER, cuFuncGetName, const char **name, const struct symbol *kernel)
{
    return kernel_name(name, kernel);
}

FAKE_ALIAS(cuKernelGetName, cuFuncGetName);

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

FAKE(NEEDS_DRIVER, cuKernelSetCacheConfig, const struct symbol *kernel, UNUSED int config,
     int ordinal)
{
    return context_admit_device(WORLD_NVIDIA, ordinal) ?: check(kernel);
}

FAKE(NEEDS_CONTEXT, cuOccupancyMaxPotentialBlockSize, int *grid, int *block_size,
     const struct symbol *kernel, size_t (*shared_for)(int), size_t shared, int limit)
{
    enum { LARGEST_BLOCK = 1024 };

    return kernel_best_block_size(grid, block_size, kernel,
                                  shared_for ? shared_for(limit ?: LARGEST_BLOCK) : shared, limit);
}

FAKE(NEEDS_CONTEXT, cuOccupancyMaxPotentialBlockSizeWithFlags, int *grid, int *block_size,
     const struct symbol *kernel, size_t (*shared_for)(int), size_t shared, int limit,
     UNUSED unsigned flags)
{
    return fake_cuOccupancyMaxPotentialBlockSize(grid, block_size, kernel, shared_for, shared,
                                                 limit);
}

FAKE(NEEDS_CONTEXT, cuOccupancyMaxPotentialClusterSize, int *size, const struct symbol *kernel,
     UNUSED const struct launch_config *config)
{
    return kernel_largest_cluster(size, kernel);
}

FAKE(NEEDS_CONTEXT, cuFuncSetAttribute, struct symbol *kernel, int attribute, int value)
{
    return kernel_set_attribute(kernel, attribute, value);
}

FAKE(NEEDS_CONTEXT, cuFuncLoad, const struct symbol *kernel)
{
    return check(kernel);
}

FAKE(NEEDS_CONTEXT, cuFuncSetCacheConfig, const struct symbol *kernel, UNUSED int config)
{
    return check(kernel);
}

FAKE_ALIAS(cuFuncSetSharedMemConfig, cuFuncSetCacheConfig);

FAKE(NEEDS_CONTEXT, cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks,
     const struct symbol *kernel, int block_size, size_t shared)
{
    return kernel_occupancy(blocks, kernel, block_size, shared);
}

FAKE(NEEDS_CONTEXT, cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks,
     const struct symbol *kernel, int block_size, size_t shared, UNUSED unsigned flags)
{
    return kernel_occupancy(blocks, kernel, block_size, shared);
}
