/* Holds a kernel and its launch against the device's limits. */
#include "shims/model/kernel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "shims/model/process.h"

/* Only a cubin tells its register count. At this many, no device limits a block for it. */
enum { ASSUMED_REGISTERS = 32 };

enum { PORTABLE_CLUSTER = 8, LARGEST_CLUSTER = 16 };

/* Each device has its own: a program that opts in on one GPU alone fails on the next. */
struct kernel_settings {
    unsigned is_set; /* a bit for each attribute */
    int values[KERNEL_ATTRIBUTE_COUNT];
};

static const int64_t *limits(void)
{
    return context_device(this_thread.admitted)->property;
}

int kernel_attributes(const struct symbol *kernel, int values[KERNEL_ATTRIBUTE_COUNT])
{
    const struct context *context = this_thread.admitted;
    const int64_t *limit = limits();
    struct image image;
    struct image_symbol found;

    if (!handle_is(kernel, HANDLE_SYMBOL) ||
        (kernel->module->context && kernel->module->context != context))
        return STATUS_INVALID_HANDLE;
    int error = module_image(kernel->module, context->vendor, context->ordinal, &image);
    if (error)
        return error;
    image_find(&image, kernel->name, true, &found);

    /* Registers are handed to whole warps, eight for each thread at a time. */
    int registers = found.registers > 0 ? MIN(found.registers, 255) : ASSUMED_REGISTERS;
    int64_t warp = MAX(limit[PROP_warpSize], 1);
    int64_t threads = limit[PROP_regsPerBlock] / roundup(registers, 8) / warp * warp;
    PROCESS_LOCKED;
    memset(values, 0, sizeof(int) * KERNEL_ATTRIBUTE_COUNT);
    values[KERNEL_MAX_THREADS] = (int)MIN(limit[PROP_maxThreadsPerBlock], threads);
    values[KERNEL_STATIC_SHARED] = (int)found.size;
    values[KERNEL_REGISTERS] = registers;
    values[KERNEL_PTX_VERSION] = image.ptx_version;
    values[KERNEL_BINARY_VERSION] = image.binary_version;
    values[KERNEL_MAX_DYNAMIC_SHARED] = (int)(limit[PROP_sharedMemPerBlock] - found.size);
    values[KERNEL_CARVEOUT] = -1;
    for (int i = 0; kernel->settings && i < KERNEL_ATTRIBUTE_COUNT; i++)
        if (kernel->settings[context->ordinal].is_set & 1U << i)
            values[i] = kernel->settings[context->ordinal].values[i];
    return STATUS_SUCCESS;
}

int kernel_get_attribute(int *value, int attribute, const struct symbol *kernel)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = kernel_attributes(kernel, values);

    if (error || !value || attribute < 0 || attribute >= KERNEL_ATTRIBUTE_COUNT)
        return error ?: STATUS_INVALID_VALUE;
    *value = values[attribute];
    return STATUS_SUCCESS;
}

static bool can_be_set(int attribute, int value, int static_shared)
{
    int64_t most = MAX(limits()[PROP_sharedMemPerBlockOptin], limits()[PROP_sharedMemPerBlock]);

    if (attribute == KERNEL_MAX_DYNAMIC_SHARED)
        return value >= 0 && value <= most - static_shared;
    if (attribute == KERNEL_CARVEOUT)
        return value >= -1 && value <= 100;
    return attribute >= KERNEL_CLUSTER_MUST_BE_SET && attribute < KERNEL_ATTRIBUTE_COUNT &&
           value >= 0;
}

int kernel_set_attribute(struct symbol *kernel, int attribute, int value)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = kernel_attributes(kernel, values);
    PROCESS_LOCKED;

    if (error || !can_be_set(attribute, value, values[KERNEL_STATIC_SHARED]))
        return error ?: STATUS_INVALID_VALUE;
    if (!kernel->settings)
        kernel->settings = calloc(WORLD_MAX_DEVICES, sizeof *kernel->settings);
    if (!kernel->settings)
        return STATUS_OUT_OF_MEMORY;
    struct kernel_settings *settings = &kernel->settings[this_thread.admitted->ordinal];
    settings->is_set |= 1U << attribute;
    settings->values[attribute] = value;
    return STATUS_SUCCESS;
}

int kernel_name(const char **name, const struct symbol *kernel)
{
    if (!name || !handle_is(kernel, HANDLE_SYMBOL))
        return name ? STATUS_INVALID_HANDLE : STATUS_INVALID_VALUE;
    *name = kernel->name;
    return STATUS_SUCCESS;
}

static int resident_blocks(const int values[KERNEL_ATTRIBUTE_COUNT], int64_t threads, size_t shared)
{
    const int64_t *limit = limits();
    int64_t room =
        limit[this_thread.admitted->vendor == WORLD_AMD ? PROP_maxSharedMemoryPerMultiProcessor
                                                        : PROP_sharedMemPerMultiprocessor];

    if (threads > values[KERNEL_MAX_THREADS] || shared > (size_t)values[KERNEL_MAX_DYNAMIC_SHARED])
        return 0;
    threads = roundup(threads, MAX(limit[PROP_warpSize], 1));
    int64_t blocks = limit[PROP_maxThreadsPerMultiProcessor] / threads;
    int64_t bytes = shared + values[KERNEL_STATIC_SHARED] + limit[PROP_reservedSharedMemPerBlock];
    if (bytes)
        blocks = MIN(blocks, room / bytes);
    if (this_thread.admitted->vendor == WORLD_AMD)
        return (int)blocks;
    blocks = MIN(blocks, limit[PROP_regsPerMultiprocessor] /
                             (roundup(values[KERNEL_REGISTERS], 8) * threads));
    return (int)MIN(blocks, limit[PROP_maxBlocksPerMultiProcessor]);
}

int kernel_occupancy(int *blocks, const struct symbol *kernel, int block_size, size_t shared)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = kernel_attributes(kernel, values);

    if (error || !blocks || block_size <= 0)
        return error ?: STATUS_INVALID_VALUE;
    *blocks = resident_blocks(values, block_size, shared);
    return STATUS_SUCCESS;
}

int kernel_best_block_size(int *grid, int *block_size, const struct symbol *kernel, size_t shared,
                           int limit)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = kernel_attributes(kernel, values), warp = (int)MAX(limits()[PROP_warpSize], 1);
    int best_size = 0, best_blocks = 0;

    if (error || !grid || !block_size || limit < 0)
        return error ?: STATUS_INVALID_VALUE;
    for (int size = MIN(limit ?: INT32_MAX, values[KERNEL_MAX_THREADS]); size > 0;
         size = (size - 1) / warp * warp) {
        int blocks = resident_blocks(values, size, shared);

        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    *grid = best_blocks * (int)limits()[PROP_multiProcessorCount];
    *block_size = best_size;
    return STATUS_SUCCESS;
}

static void read_attributes(struct launch *launch, const void *attributes, unsigned count)
{
    enum { COOPERATIVE = 2, CLUSTER_DIMENSION = 4 };
    const struct {
        int id, padding;
        union {
            int flag;
            struct dim3 dimensions;
            char bytes[64];
        };
    } *attribute = attributes;

    for (; attribute && count--; attribute++) {
        if (attribute->id == COOPERATIVE)
            launch->cooperative = attribute->flag;
        else if (attribute->id == CLUSTER_DIMENSION)
            launch->cluster = attribute->dimensions;
    }
}

int kernel_read_config(struct launch *launch, const struct launch_config *config,
                       enum kernel_config form)
{
    if (!config)
        return STATUS_INVALID_VALUE;
    size_t shared =
        form == KERNEL_DRIVER_CONFIG ? config->shared.of_driver : config->shared.of_runtime;
    *launch = (struct launch){config->grid, config->block, shared, config->stream, false, {0}};
    read_attributes(launch, config->attributes, config->attribute_count);
    return STATUS_SUCCESS;
}

static bool fits(struct dim3 size, const int64_t most[3])
{
    return size.x && size.y && size.z && size.x <= most[0] && size.y <= most[1] &&
           size.z <= most[2];
}

/* Floating, since three dimensions can overflow any integer. */
static double volume(struct dim3 size)
{
    return (double)size.x * size.y * size.z;
}

static struct dim3 required_cluster(const int values[KERNEL_ATTRIBUTE_COUNT])
{
    return (struct dim3){values[KERNEL_CLUSTER_WIDTH], values[KERNEL_CLUSTER_HEIGHT],
                         values[KERNEL_CLUSTER_DEPTH]};
}

static struct dim3 cluster_of(const int values[KERNEL_ATTRIBUTE_COUNT], const struct launch *launch)
{
    return volume(launch->cluster) > 0 ? launch->cluster : required_cluster(values);
}

static int largest_cluster(const int values[KERNEL_ATTRIBUTE_COUNT])
{
    if (!limits()[PROP_clusterLaunch])
        return 1;
    return values[KERNEL_NON_PORTABLE_CLUSTER] ? LARGEST_CLUSTER : PORTABLE_CLUSTER;
}

static int check_cluster(const int values[KERNEL_ATTRIBUTE_COUNT], const struct launch *launch)
{
    struct dim3 grid = launch->grid, cluster = cluster_of(values, launch);

    if (!cluster.x || !cluster.y || !cluster.z)
        return STATUS_SUCCESS;
    if (volume(cluster) > largest_cluster(values) || grid.x % cluster.x || grid.y % cluster.y ||
        grid.z % cluster.z)
        return STATUS_INVALID_CLUSTER_SIZE;
    return STATUS_SUCCESS;
}

int kernel_largest_cluster(int *size, const struct symbol *kernel)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = size ? kernel_attributes(kernel, values) : STATUS_INVALID_VALUE;

    if (!error)
        *size =
            (int)MIN(volume(required_cluster(values)), LARGEST_CLUSTER) ?: largest_cluster(values);
    return error;
}

/* An upper bound: a real cluster must also lie within one group of multiprocessors. */
int kernel_cluster_occupancy(int *clusters, const struct symbol *kernel,
                             const struct launch *launch)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = kernel_attributes(kernel, values);

    if (error || !clusters || !fits(launch->block, &limits()[PROP_maxThreadsDim]))
        return error ?: STATUS_INVALID_VALUE;
    if ((error = check_cluster(values, launch)))
        return error;
    int blocks =
        resident_blocks(values, (int64_t)MIN(volume(launch->block), INT32_MAX), launch->shared);
    *clusters = (int)(blocks * limits()[PROP_multiProcessorCount] /
                      (int)MAX(volume(cluster_of(values, launch)), 1));
    return STATUS_SUCCESS;
}

static int check_launch(const int values[KERNEL_ATTRIBUTE_COUNT], const struct launch *launch)
{
    const int64_t *limit = limits();
    double threads = volume(launch->block);

    if (!fits(launch->grid, &limit[PROP_maxGridSize]) ||
        !fits(launch->block, &limit[PROP_maxThreadsDim]) ||
        threads > (double)limit[PROP_maxThreadsPerBlock])
        return STATUS_INVALID_CONFIGURATION;
    if (threads > values[KERNEL_MAX_THREADS])
        return STATUS_OUT_OF_RESOURCES;
    if (launch->shared > (size_t)values[KERNEL_MAX_DYNAMIC_SHARED])
        return STATUS_INVALID_VALUE;
    if (launch->cooperative && !limit[PROP_cooperativeLaunch])
        return STATUS_NOT_SUPPORTED;
    if (launch->cooperative &&
        volume(launch->grid) > (double)(resident_blocks(values, (int64_t)threads, launch->shared) *
                                        limit[PROP_multiProcessorCount]))
        return STATUS_COOPERATIVE_TOO_LARGE;
    return check_cluster(values, launch);
}

int kernel_check_launch(const struct symbol *kernel, const struct launch *launch)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    struct context *context;
    int error = stream_context(launch->stream, &context) ?: kernel_attributes(kernel, values);

    if (error || context != this_thread.admitted)
        return error ?: STATUS_INVALID_HANDLE;
    return check_launch(values, launch);
}
