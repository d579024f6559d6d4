/* HIP's own functions on kernels. */
#include "shims/libs/shared/runtime_api/runtime.h"

struct function_attributes {
    int binary_version, cache_mode;
    size_t constant_bytes, local_bytes;
    int max_dynamic_shared, max_threads, registers, carveout, ptx_version;
    size_t static_shared;
};

FAKE(NEEDS_CONTEXT, hipFuncGetAttributes, struct function_attributes *out, const void *function)
{
    struct symbol *kernel;
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = runtime_kernel(&kernel, function) ?: kernel_attributes(kernel, values);

    if (error || !out)
        return error ?: STATUS_INVALID_VALUE;
    *out = (struct function_attributes){.max_dynamic_shared = values[KERNEL_MAX_DYNAMIC_SHARED],
                                        .max_threads = values[KERNEL_MAX_THREADS],
                                        .registers = values[KERNEL_REGISTERS],
                                        .static_shared = values[KERNEL_STATIC_SHARED]};
    return STATUS_SUCCESS;
}

/* These two count the grid in threads. */
FAKE(NEEDS_CONTEXT, hipExtModuleLaunchKernel, const struct symbol *kernel, unsigned all_x,
     unsigned all_y, unsigned all_z, unsigned x, unsigned y, unsigned z, size_t shared,
     const struct stream *stream)
{
    if (!x || !y || !z || !all_x || !all_y || !all_z)
        return STATUS_INVALID_VALUE;
    struct dim3 grid = {(all_x - 1) / x + 1, (all_y - 1) / y + 1, (all_z - 1) / z + 1};
    return kernel_launch(kernel, &(struct launch){grid, {x, y, z}, shared, stream, false, {0}});
}

FAKE_ALIAS(hipHccModuleLaunchKernel, hipExtModuleLaunchKernel);
FAKE_AS(NEEDS_CONTEXT, hipExtLaunchKernel, runtime_launch_kernel);
FAKE_AS(NEEDS_CONTEXT, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, kernel_occupancy);
FAKE_AS(NEEDS_CONTEXT, hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
        kernel_occupancy);
FAKE_AS(NEEDS_CONTEXT, hipModuleOccupancyMaxPotentialBlockSize, kernel_best_block_size);

FAKE(NEEDS_CONTEXT, hipOccupancyMaxPotentialBlockSize, int *grid, int *block_size,
     const void *function, size_t shared, int limit)
{
    struct symbol *kernel;

    return runtime_kernel(&kernel, function)
               ?: kernel_best_block_size(grid, block_size, kernel, shared, limit);
}

FAKE_AS(NEEDS_CONTEXT, hipModuleOccupancyMaxPotentialBlockSizeWithFlags, kernel_best_block_size);
