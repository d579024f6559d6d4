/* Kernels: their attributes and occupancy, and the checks of a launch.
 * Functions return an enum status, and work in the admitted context. */
#pragma once

#include "shims/model/module.h"
#include "shims/model/stream.h"

struct launch {
    struct dim3 grid, block;
    size_t shared;
    const struct stream *stream;
    bool cooperative;
    struct dim3 cluster; /* all zero for none */
};

/* As the CUDA driver, the CUDA runtime and HIP all number them. */
enum kernel_attribute {
    KERNEL_MAX_THREADS,
    KERNEL_STATIC_SHARED,
    KERNEL_CONSTANT_BYTES,
    KERNEL_LOCAL_BYTES,
    KERNEL_REGISTERS,
    KERNEL_PTX_VERSION,
    KERNEL_BINARY_VERSION,
    KERNEL_CACHE_MODE,
    KERNEL_MAX_DYNAMIC_SHARED,
    KERNEL_CARVEOUT,
    KERNEL_CLUSTER_MUST_BE_SET,
    KERNEL_CLUSTER_WIDTH,
    KERNEL_CLUSTER_HEIGHT,
    KERNEL_CLUSTER_DEPTH,
    KERNEL_NON_PORTABLE_CLUSTER,
    KERNEL_CLUSTER_POLICY,
    KERNEL_ATTRIBUTE_COUNT,
};

CORE_EXPORT int kernel_attributes(const struct symbol *kernel, int values[KERNEL_ATTRIBUTE_COUNT]);
CORE_EXPORT int kernel_get_attribute(int *value, int attribute, const struct symbol *kernel);
CORE_EXPORT int kernel_set_attribute(struct symbol *kernel, int attribute, int value);

/* How many blocks fit on one multiprocessor at a time. */
CORE_EXPORT int kernel_occupancy(int *blocks, const struct symbol *kernel, int block_size,
                                 size_t shared);
CORE_EXPORT int kernel_best_block_size(int *grid, int *block_size, const struct symbol *kernel,
                                       size_t shared, int limit);

/* How many of a launch's clusters fit on the device at a time, and the most blocks in one. */
CORE_EXPORT int kernel_cluster_occupancy(int *clusters, const struct symbol *kernel,
                                         const struct launch *launch);
CORE_EXPORT int kernel_largest_cluster(int *size, const struct symbol *kernel);

CORE_EXPORT int kernel_name(const char **name, const struct symbol *kernel);

/* An extended launch. The APIs lay it out alike, but for the width of `shared`. */
struct launch_config {
    struct dim3 grid, block;
    union {
        size_t of_runtime;
        unsigned of_driver;
    } shared;
    const struct stream *stream;
    const void *attributes;
    unsigned attribute_count;
};

enum kernel_config { KERNEL_RUNTIME_CONFIG, KERNEL_DRIVER_CONFIG };

CORE_EXPORT int kernel_read_config(struct launch *launch, const struct launch_config *config,
                                   enum kernel_config form);

/* For the model itself. */
int kernel_check_launch(const struct symbol *kernel, const struct launch *launch);
