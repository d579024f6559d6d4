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
     const struct stream *stream, UNUSED void **arguments, UNUSED void **extra,
     UNUSED struct event *start, UNUSED struct event *stop, UNUSED unsigned flags)
{
    if (!x || !y || !z || !all_x || !all_y || !all_z)
        return STATUS_INVALID_VALUE;
    struct dim3 grid = {(all_x - 1) / x + 1, (all_y - 1) / y + 1, (all_z - 1) / z + 1};
    return work_launch(kernel, &(struct launch){grid, {x, y, z}, shared, stream, false, {0}});
}

FAKE(NEEDS_CONTEXT, hipHccModuleLaunchKernel, const struct symbol *kernel, unsigned all_x,
     unsigned all_y, unsigned all_z, unsigned x, unsigned y, unsigned z, size_t shared,
     const struct stream *stream, void **arguments, void **extra, struct event *start,
     struct event *stop)
{
    return fake_hipExtModuleLaunchKernel(kernel, all_x, all_y, all_z, x, y, z, shared, stream,
                                         arguments, extra, start, stop, 0);
}

FAKE(NEEDS_CONTEXT, hipExtLaunchKernel, const void *function, struct dim3 grid, struct dim3 block,
     UNUSED void **arguments, size_t shared, const struct stream *stream,
     UNUSED struct event *start, UNUSED struct event *stop, UNUSED int flags)
{
    return runtime_launch(function, &(struct launch){grid, block, shared, stream, false, {0}});
}

FAKE(NEEDS_CONTEXT, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks,
     const struct symbol *kernel, int block_size, size_t shared)
{
    return kernel_occupancy(blocks, kernel, block_size, shared);
}

FAKE(NEEDS_CONTEXT, hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks,
     const struct symbol *kernel, int block_size, size_t shared, UNUSED unsigned flags)
{
    return kernel_occupancy(blocks, kernel, block_size, shared);
}

FAKE(NEEDS_CONTEXT, hipModuleOccupancyMaxPotentialBlockSize, int *grid, int *block_size,
     const struct symbol *kernel, size_t shared, int limit)
{
    return kernel_best_block_size(grid, block_size, kernel, shared, limit);
}

FAKE(NEEDS_CONTEXT, hipOccupancyMaxPotentialBlockSize, int *grid, int *block_size,
     const void *function, size_t shared, int limit)
{
    struct symbol *kernel;

    return runtime_kernel(&kernel, function)
               ?: kernel_best_block_size(grid, block_size, kernel, shared, limit);
}

FAKE(NEEDS_CONTEXT, hipModuleOccupancyMaxPotentialBlockSizeWithFlags, int *grid, int *block_size,
     const struct symbol *kernel, size_t shared, int limit, UNUSED unsigned flags)
{
    return kernel_best_block_size(grid, block_size, kernel, shared, limit);
}
