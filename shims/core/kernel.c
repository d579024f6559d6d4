/* Holds a kernel and its launch against the device's limits. */
#include "shims/core/kernel.h"

#include <string.h>
#include <sys/param.h>

#include "shims/core/process.h"
#include "shims/core/skipped.h"

/* Only a cubin tells its register count. At this many, no device limits a block for it. */
enum { ASSUMED_REGISTERS = 32 };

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
    values[KERNEL_MAX_DYNAMIC_SHARED] = kernel->has_shared_limit
                                            ? kernel->shared_limit
                                            : (int)(limit[PROP_sharedMemPerBlock] - found.size);
    values[KERNEL_CARVEOUT] = (int)kernel->carveout;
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

int kernel_set_attribute(struct symbol *kernel, int attribute, int value)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    int error = kernel_attributes(kernel, values);
    int64_t most = MAX(limits()[PROP_sharedMemPerBlockOptin], limits()[PROP_sharedMemPerBlock]);
    PROCESS_LOCKED;

    if (error)
        return error;
    if (attribute == KERNEL_MAX_DYNAMIC_SHARED && value >= 0 &&
        value <= most - values[KERNEL_STATIC_SHARED]) {
        kernel->has_shared_limit = true;
        kernel->shared_limit = value;
    } else if (attribute == KERNEL_CARVEOUT && value >= -1 && value <= 100) {
        kernel->carveout = (int8_t)value;
    } else if (attribute < KERNEL_FIRST_CLUSTER_ATTRIBUTE || attribute >= KERNEL_ATTRIBUTE_COUNT) {
        return STATUS_INVALID_VALUE;
    }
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

void kernel_read_launch_attributes(struct launch *launch, const void *attributes, unsigned count)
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

static int check_cluster(const struct launch *launch)
{
    enum { LARGEST_CLUSTER = 16 };
    struct dim3 grid = launch->grid, cluster = launch->cluster;

    if (volume(cluster) <= 1)
        return STATUS_SUCCESS;
    if (!limits()[PROP_clusterLaunch] || volume(cluster) > LARGEST_CLUSTER || grid.x % cluster.x ||
        grid.y % cluster.y || grid.z % cluster.z)
        return STATUS_INVALID_CLUSTER_SIZE;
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
    return check_cluster(launch);
}

int kernel_launch(const struct symbol *kernel, const struct launch *launch)
{
    int values[KERNEL_ATTRIBUTE_COUNT];
    struct context *context;
    int error = stream_context(launch->stream, &context) ?: kernel_attributes(kernel, values);

    if (error || context != this_thread.admitted)
        return error ?: STATUS_INVALID_HANDLE;
    if ((error = check_launch(values, launch)))
        return error;
    PROCESS_LOCKED;
    skipped_launch(kernel->name);
    return STATUS_SUCCESS;
}
