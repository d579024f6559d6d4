/* Modules that a program loads itself, and launches of their kernels. */
#include "shims/libs/shared/driver_api/driver.h"
#include "shims/model/kernel.h"

COMMON_AS(NEEDS_CONTEXT, ModuleLoad, module_load_file);
COMMON_AS(NEEDS_CONTEXT, ModuleLoadData, module_load);
COMMON_AS(NEEDS_CONTEXT, ModuleLoadDataEx, module_load);
COMMON_AS(NEEDS_CONTEXT, ModuleLoadFatBinary, module_load);
COMMON_AS(NEEDS_DRIVER, ModuleUnload, module_unload);
DRIVER_AS(NEEDS_CONTEXT, ModuleGetGlobal, _v2, module_global);
COMMON_AS(NEEDS_CONTEXT, FuncGetAttribute, kernel_get_attribute);

COMMON(NEEDS_CONTEXT, ModuleGetFunction, struct symbol **kernel, struct module *module,
       const char *name)
{
    return module_kernel(COMMON_VENDOR, kernel, module, name);
}

static int check_launch(const struct symbol *kernel, const struct launch *launch)
{
    int error = kernel_launch(kernel, launch);

    return error == STATUS_INVALID_CONFIGURATION ? STATUS_INVALID_VALUE : error;
}

#define LAUNCH(name, cooperative)                                                                  \
    static int name(const struct symbol *kernel, unsigned grid_x, unsigned grid_y,                 \
                    unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared,          \
                    const struct stream *stream)                                                   \
    {                                                                                              \
        const struct launch launch = {                                                             \
            {grid_x, grid_y, grid_z}, {x, y, z}, shared, stream, cooperative, {0}};                \
        return check_launch(kernel, &launch);                                                      \
    }

LAUNCH(launch_plain, false)
LAUNCH(launch_cooperative, true)

static int launch_extended(const struct launch_config *config, const struct symbol *kernel)
{
    struct launch launch;

    return kernel_read_config(&launch, config, KERNEL_DRIVER_CONFIG)
               ?: check_launch(kernel, &launch);
}

#ifdef FRONT_HIP
FAKE_AS(NEEDS_CONTEXT, hipModuleLaunchKernel, launch_plain);
FAKE_AS(NEEDS_CONTEXT, hipModuleLaunchCooperativeKernel, launch_cooperative);
FAKE_AS(NEEDS_CONTEXT, hipDrvLaunchKernelEx, launch_extended);
#else
FAKE_AS(NEEDS_CONTEXT, cuLaunchKernel, launch_plain);
FAKE_AS(NEEDS_CONTEXT, cuLaunchCooperativeKernel, launch_cooperative);
FAKE_AS(NEEDS_CONTEXT, cuLaunchKernelEx, launch_extended);

FAKE(NEEDS_CONTEXT, cuOccupancyMaxActiveClusters, int *clusters, const struct symbol *kernel,
     const struct launch_config *config)
{
    struct launch launch;

    return kernel_read_config(&launch, config, KERNEL_DRIVER_CONFIG)
               ?: kernel_cluster_occupancy(clusters, kernel, &launch);
}
#endif
