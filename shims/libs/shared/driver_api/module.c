/* Modules that a program loads itself, and launches of their kernels. */
#include "shims/libs/shared/names.h"
#include "shims/model/work.h"

FAKE(NEEDS_CONTEXT, DRIVERS(cuModuleLoad, hipModuleLoad), struct module **module, const char *path)
{
    return module_load_file(module, path);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuModuleLoadData, hipModuleLoadData), struct module **module,
     const void *image)
{
    return module_load(module, image);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuModuleLoadDataEx, hipModuleLoadDataEx), struct module **module,
     const void *image, UNUSED unsigned count, UNUSED void *options, UNUSED void *values)
{
    return module_load(module, image);
}

FAKE_ALIAS(DRIVERS(cuModuleLoadFatBinary, hipModuleLoadFatBinary),
           DRIVERS(cuModuleLoadData, hipModuleLoadData));

FAKE(NEEDS_DRIVER, DRIVERS(cuModuleUnload, hipModuleUnload), struct module *module)
{
    return module_unload(module);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuModuleGetGlobal_v2, hipModuleGetGlobal), void **address, size_t *size,
     struct module *module, const char *name)
{
    return module_global(address, size, module, name);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuFuncGetAttribute, hipFuncGetAttribute), int *value, int attribute,
     const struct symbol *kernel)
{
    return kernel_get_attribute(value, attribute, kernel);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuModuleGetFunction, hipModuleGetFunction), struct symbol **kernel,
     struct module *module, const char *name)
{
    return module_kernel(FRONT_VENDOR, kernel, module, name);
}

static int check_launch(const struct symbol *kernel, const struct launch *launch)
{
    int error = work_launch(kernel, launch);

    return error == STATUS_INVALID_CONFIGURATION ? STATUS_INVALID_VALUE : error;
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuLaunchKernel, hipModuleLaunchKernel), const struct symbol *kernel,
     unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y, unsigned z,
     unsigned shared, const struct stream *stream, UNUSED void **arguments, UNUSED void **extra)
{
    return check_launch(
        kernel, &(struct launch){{grid_x, grid_y, grid_z}, {x, y, z}, shared, stream, false, {0}});
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuLaunchCooperativeKernel, hipModuleLaunchCooperativeKernel),
     const struct symbol *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
     unsigned y, unsigned z, unsigned shared, const struct stream *stream, UNUSED void **arguments)
{
    return check_launch(
        kernel, &(struct launch){{grid_x, grid_y, grid_z}, {x, y, z}, shared, stream, true, {0}});
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuLaunchKernelEx, hipDrvLaunchKernelEx),
     const struct launch_config *config, const struct symbol *kernel, UNUSED void **arguments,
     UNUSED void **extra)
{
    struct launch launch;

    return kernel_read_config(&launch, config, KERNEL_DRIVER_CONFIG)
               ?: check_launch(kernel, &launch);
}

#ifdef FRONT_CUDA
FAKE(NEEDS_CONTEXT, cuOccupancyMaxActiveClusters, int *clusters, const struct symbol *kernel,
     const struct launch_config *config)
{
    struct launch launch;

    return kernel_read_config(&launch, config, KERNEL_DRIVER_CONFIG)
               ?: kernel_cluster_occupancy(clusters, kernel, &launch);
}
#endif
