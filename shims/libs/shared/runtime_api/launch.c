/* A program's own kernels: how compiler-generated code registers and launches them. */
#include "shims/libs/shared/runtime_api/runtime.h"

REGISTRATION(struct module *, RegisterFatBinary, const void *wrapper)
{
    return module_register(wrapper);
}

REGISTRATION(void, UnregisterFatBinary, struct module *module)
{
    module_unload(module);
}

REGISTRATION(void, RegisterFunction, struct module *module, const void *host, void *device,
             const char *name)
{
    (void)device;
    module_register_kernel(module, host, name);
}

/* What <<<…>>> holds while the arguments are evaluated, which may launch kernels themselves. */
enum { DEEPEST_LAUNCH = 8 };
static __thread struct pending {
    unsigned depth;
    struct launch launches[DEEPEST_LAUNCH];
} pending __attribute__((tls_model("global-dynamic")));

REGISTRATION(int, PushCallConfiguration, struct dim3 grid, struct dim3 block, size_t shared,
             const struct stream *stream)
{
    if (pending.depth == DEEPEST_LAUNCH)
        return STATUS_OUT_OF_MEMORY;
    pending.launches[pending.depth++] =
        (struct launch){.grid = grid, .block = block, .shared = shared, .stream = stream};
    return STATUS_SUCCESS;
}

REGISTRATION(int, PopCallConfiguration, struct dim3 *grid, struct dim3 *block, size_t *shared,
             const struct stream **stream)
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

static int check_launch(const void *function, const struct launch *launch)
{
    struct symbol *kernel;
    int error = runtime_kernel(&kernel, function) ?: kernel_launch(kernel, launch);

    return error == STATUS_NO_IMAGE ? runtime_no_image_error() : error;
}

int runtime_launch_kernel(const void *function, struct dim3 grid, struct dim3 block,
                          void **arguments, size_t shared, const struct stream *stream)
{
    (void)arguments;
    return check_launch(function, &(struct launch){grid, block, shared, stream, false, {0}});
}

RUNTIME_AS(NEEDS_CONTEXT, LaunchKernel, runtime_launch_kernel);

RUNTIME(NEEDS_CONTEXT, LaunchCooperativeKernel, const void *function, struct dim3 grid,
        struct dim3 block, void **arguments, size_t shared, const struct stream *stream)
{
    (void)arguments;
    return check_launch(function, &(struct launch){grid, block, shared, stream, true, {0}});
}

RUNTIME(NEEDS_CONTEXT, LaunchKernelExC, const struct launch_config *config, const void *function)
{
    struct launch launch;

    return kernel_read_config(&launch, config, KERNEL_RUNTIME_CONFIG)
               ?: check_launch(function, &launch);
}

RUNTIME(NEEDS_CONTEXT, OccupancyMaxActiveClusters, int *clusters, const void *function,
        const struct launch_config *config)
{
    struct launch launch;
    struct symbol *kernel;

    return kernel_read_config(&launch, config, KERNEL_RUNTIME_CONFIG) ?: runtime_kernel(&kernel, function)
        ?: kernel_cluster_occupancy(clusters, kernel, &launch);
}

RUNTIME(NEEDS_CONTEXT, OccupancyMaxPotentialClusterSize, int *size, const void *function)
{
    struct symbol *kernel;

    return runtime_kernel(&kernel, function) ?: kernel_largest_cluster(size, kernel);
}

RUNTIME(NEEDS_CONTEXT, FuncSetAttribute, const void *function, int attribute, int value)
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

RUNTIME_AS(NEEDS_CONTEXT, FuncSetCacheConfig, accept_setting);
RUNTIME_AS(NEEDS_CONTEXT, FuncSetSharedMemConfig, accept_setting);

RUNTIME(NEEDS_CONTEXT, GetFuncBySymbol, struct symbol **kernel, const void *function)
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

RUNTIME_AS(NEEDS_CONTEXT, OccupancyMaxActiveBlocksPerMultiprocessor, occupancy);
RUNTIME_AS(NEEDS_CONTEXT, OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, occupancy);
