/* libcuda's own functions on kernels. A CUkernel is also its CUfunction, in every context. */
#include "shims/core/kernel.h"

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

static int get_name(const char **name, const struct symbol *kernel)
{
    if (!name || !handle_is(kernel, HANDLE_SYMBOL))
        return name ? STATUS_INVALID_HANDLE : STATUS_INVALID_VALUE;
    *name = kernel->name;
    return STATUS_SUCCESS;
}

FAKE_AS(NEEDS_DRIVER, cuFuncGetName, get_name);
FAKE_AS(NEEDS_DRIVER, cuKernelGetName, get_name);

FAKE(NEEDS_CONTEXT, cuKernelSetAttribute, int attribute, int value, struct symbol *kernel)
{
    return kernel_set_attribute(kernel, attribute, value);
}

FAKE(NEEDS_CONTEXT, cuOccupancyMaxPotentialBlockSize, int *grid, int *block_size,
     const struct symbol *kernel, size_t (*shared_for)(int), size_t shared, int limit)
{
    enum { LARGEST_BLOCK = 1024 };

    return kernel_best_block_size(grid, block_size, kernel,
                                  shared_for ? shared_for(limit ?: LARGEST_BLOCK) : shared, limit);
}

FAKE_ALIAS(cuOccupancyMaxPotentialBlockSizeWithFlags, cuOccupancyMaxPotentialBlockSize);
FAKE_AS(NEEDS_CONTEXT, cuKernelGetAttribute, kernel_get_attribute);
FAKE_AS(NEEDS_CONTEXT, cuFuncSetAttribute, kernel_set_attribute);
FAKE_AS(NEEDS_CONTEXT, cuFuncLoad, check);
FAKE_AS(NEEDS_CONTEXT, cuFuncSetCacheConfig, check);
FAKE_AS(NEEDS_CONTEXT, cuFuncSetSharedMemConfig, check);
FAKE_AS(NEEDS_CONTEXT, cuOccupancyMaxActiveBlocksPerMultiprocessor, kernel_occupancy);
FAKE_AS(NEEDS_CONTEXT, cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, kernel_occupancy);
