/* A program's own kernels: how compiler-generated code registers and launches them. */
#include "shims/libs/shared/runtime_api/runtime.h"

FAKE(NEEDS_NOTHING, RUNTIMES(__cudaRegisterFatBinary, __hipRegisterFatBinary), const void *wrapper)
{
    return module_register(wrapper);
}

FAKE(NEEDS_NOTHING, RUNTIMES(__cudaUnregisterFatBinary, __hipUnregisterFatBinary),
     struct module *module)
{
    module_unload(module);
}

FAKE(NEEDS_NOTHING, RUNTIMES(__cudaRegisterFunction, __hipRegisterFunction), struct module *module,
     const void *host, UNUSED const char *symbol, const char *name, UNUSED int thread_limit,
     UNUSED void *thread, UNUSED void *block, UNUSED void *block_size, UNUSED void *grid_size,
     UNUSED int *warp_size)
{
    module_register_kernel(module, host, name);
}

/* What <<<…>>> holds while the arguments are evaluated, which may launch kernels themselves. */
enum { DEEPEST_LAUNCH = 8 };
static __thread struct pending {
    unsigned depth;
    struct launch launches[DEEPEST_LAUNCH];
} pending __attribute__((tls_model("global-dynamic")));

FAKE(NEEDS_NOTHING, RUNTIMES(__cudaPushCallConfiguration, __hipPushCallConfiguration),
     struct dim3 grid, struct dim3 block, size_t shared, const struct stream *stream)
{
    if (pending.depth == DEEPEST_LAUNCH)
        return STATUS_OUT_OF_MEMORY;
    pending.launches[pending.depth++] =
        (struct launch){.grid = grid, .block = block, .shared = shared, .stream = stream};
    return STATUS_SUCCESS;
}

FAKE(NEEDS_NOTHING, RUNTIMES(__cudaPopCallConfiguration, __hipPopCallConfiguration),
     struct dim3 *grid, struct dim3 *block, size_t *shared, const struct stream **stream)
{
    if (!pending.depth)
        return STATUS_MISSING_CONFIGURATION;
    const struct launch *launch = &pending.launches[--pending.depth];
    *grid = launch->grid;
    *block = launch->block;
    *shared = launch->shared;
    *stream = launch->stream;
    return STATUS_SUCCESS;
}

int runtime_kernel(struct symbol **kernel, const void *function)
{
    *kernel = module_registered(function, true);
    if (!*kernel && (uintptr_t)function % sizeof(void *) == 0 && handle_is(function, HANDLE_SYMBOL))
        *kernel = (struct symbol *)function;
    return *kernel ? STATUS_SUCCESS : STATUS_INVALID_DEVICE_FUNCTION;
}

int runtime_launch(const void *function, const struct launch *launch)
{
    struct symbol *kernel;
    int error = runtime_kernel(&kernel, function) ?: work_launch(kernel, launch);

    return error == STATUS_NO_IMAGE ? runtime_no_image_error() : error;
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaLaunchKernel, hipLaunchKernel), const void *function,
     struct dim3 grid, struct dim3 block, UNUSED void **arguments, size_t shared,
     const struct stream *stream)
{
    return runtime_launch(function, &(struct launch){grid, block, shared, stream, false, {0}});
}

/* HIP alone takes the shared memory as 32 bits. */
FAKE(NEEDS_CONTEXT, RUNTIMES(cudaLaunchCooperativeKernel, hipLaunchCooperativeKernel),
     const void *function, struct dim3 grid, struct dim3 block, UNUSED void **arguments,
     RUNTIMES(size_t, unsigned) shared, const struct stream *stream)
{
    return runtime_launch(function, &(struct launch){grid, block, shared, stream, true, {0}});
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaLaunchKernelExC, hipLaunchKernelExC),
     const struct launch_config *config, const void *function, UNUSED void **arguments)
{
    struct launch launch;

    return kernel_read_config(&launch, config, KERNEL_RUNTIME_CONFIG)
               ?: runtime_launch(function, &launch);
}

#ifdef FRONT_CUDART
FAKE(NEEDS_CONTEXT, cudaOccupancyMaxActiveClusters, int *clusters, const void *function,
     const struct launch_config *config)
{
    struct launch launch;
    struct symbol *kernel;

    return kernel_read_config(&launch, config, KERNEL_RUNTIME_CONFIG) ?: runtime_kernel(&kernel, function)
        ?: kernel_cluster_occupancy(clusters, kernel, &launch);
}

FAKE(NEEDS_CONTEXT, cudaOccupancyMaxPotentialClusterSize, int *size, const void *function,
     UNUSED const struct launch_config *config)
{
    struct symbol *kernel;

    return runtime_kernel(&kernel, function) ?: kernel_largest_cluster(size, kernel);
}
#endif

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaFuncSetAttribute, hipFuncSetAttribute), const void *function,
     int attribute, int value)
{
    struct symbol *kernel;

    return runtime_kernel(&kernel, function) ?: kernel_set_attribute(kernel, attribute, value);
}

static int accept_setting(const void *function)
{
    struct symbol *kernel;
    int values[KERNEL_ATTRIBUTE_COUNT];

    return runtime_kernel(&kernel, function) ?: kernel_attributes(kernel, values);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaFuncSetCacheConfig, hipFuncSetCacheConfig), const void *function,
     UNUSED int config)
{
    return accept_setting(function);
}

FAKE_ALIAS(RUNTIMES(cudaFuncSetSharedMemConfig, hipFuncSetSharedMemConfig),
           RUNTIMES(cudaFuncSetCacheConfig, hipFuncSetCacheConfig));

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaGetFuncBySymbol, hipGetFuncBySymbol), struct symbol **kernel,
     const void *function)
{
    if (!kernel)
        return STATUS_INVALID_VALUE;
    return accept_setting(function) ?: runtime_kernel(kernel, function);
}

static int occupancy(int *blocks, const void *function, int block_size, size_t shared)
{
    struct symbol *kernel;

    return runtime_kernel(&kernel, function)
               ?: kernel_occupancy(blocks, kernel, block_size, shared);
}

FAKE(NEEDS_CONTEXT,
     RUNTIMES(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
              hipOccupancyMaxActiveBlocksPerMultiprocessor),
     int *blocks, const void *function, int block_size, size_t shared)
{
    return occupancy(blocks, function, block_size, shared);
}

FAKE(NEEDS_CONTEXT,
     RUNTIMES(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
              hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags),
     int *blocks, const void *function, int block_size, size_t shared, UNUSED unsigned flags)
{
    return occupancy(blocks, function, block_size, shared);
}
