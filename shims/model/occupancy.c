/* NVIDIA's occupancy, whose figures are those of cuda_occupancy.h. A test holds it to that header
 * on every GPU in the catalog. */
#include "shims/model/occupancy.h"

#include <sys/param.h>

enum { KIB = 1024, LAST_FLAG = 1 };

static int architecture(const int64_t *limit)
{
    return (int)(10 * limit[PROP_major] + MIN(limit[PROP_minor], 9));
}

static int64_t warp_size(const int64_t *limit)
{
    return MAX(limit[PROP_warpSize], 1);
}

static int64_t shared_unit(const int64_t *limit)
{
    return limit[PROP_major] < 8 ? 256 : 128;
}

/* From 7.0 on, shared memory is carved out of the L1 cache in steps. */
static int64_t carved(const int64_t *limit, int64_t wanted)
{
    static const int64_t steps[] = {0, 8, 16, 32, 64, 100, 132, 164, 196, 228};
    int64_t all = limit[PROP_sharedMemPerMultiprocessor];

    if (architecture(limit) == 75)
        wanted = MAX(wanted, INT64_C(32) * KIB);
    for (size_t i = 0; limit[PROP_major] >= 7 && i < sizeof steps / sizeof *steps; i++)
        if (wanted <= steps[i] * KIB)
            return MIN(steps[i] * KIB, all);
    return all;
}

/* The shared memory of a multiprocessor, if the kernel gets what it prefers. */
static int64_t preferred_shared(const struct kernel_facts *facts)
{
    static const int percent_for[] = {[KERNEL_NO_PREFERENCE] = 100,
                                      [KERNEL_PREFER_SHARED] = 100,
                                      [KERNEL_PREFER_L1] = 0,
                                      [KERNEL_PREFER_EQUAL] = 50};
    const int64_t *limit = facts->device->property;
    int64_t all = limit[PROP_sharedMemPerMultiprocessor];
    int percent = facts->values[KERNEL_CARVEOUT];

    /* Kepler leaves its cache 16, 32 or 48 KiB. */
    if (limit[PROP_major] == 3)
        return all - (100 - percent_for[facts->cache]) * 32 * KIB / 100;
    return carved(limit, all * (percent < 0 ? percent_for[facts->cache] : percent) / 100);
}

static int64_t blocks_by_shared(const struct kernel_facts *facts, int64_t dynamic)
{
    const int64_t *limit = facts->device->property;
    int64_t fixed = facts->values[KERNEL_STATIC_SHARED] + limit[PROP_reservedSharedMemPerBlock];
    int64_t bytes = roundup(fixed + dynamic, shared_unit(limit)), room = preferred_shared(facts);

    return bytes ? (room >= bytes ? room : carved(limit, bytes)) / bytes : INT64_MAX;
}

/* From 9.0 on, a multiprocessor has one or two named barriers for each block that it can hold. */
static int64_t blocks_by_barriers(const struct kernel_facts *facts)
{
    const int64_t *limit = facts->device->property;
    int arch = architecture(limit);
    /* CUDA 13.3 changed the figure for 10.3. */
    bool has_two = arch <= 100 || (arch == 103 && platform_cuda_driver() < 13030) ||
                   (arch > 110 && arch < 120);

    if (arch < 90 || !facts->code.barriers)
        return INT64_MAX;
    return limit[PROP_maxBlocksPerMultiProcessor] * (1 + has_two) / facts->code.barriers;
}

/* Launch bounds play no part, as they do not in NVIDIA's calculator. */
static int64_t blocks_of(const struct kernel_facts *facts, int64_t threads, size_t shared)
{
    const int64_t *limit = facts->device->property;
    int64_t warps = howmany(threads, warp_size(limit));
    int parts = architecture(limit) == 60 ? 2 : KERNEL_SUB_PARTITIONS;

    if (threads > limit[PROP_maxThreadsPerBlock])
        return 0;
    if (facts->device->vendor == WORLD_AMD)
        return occupancy_amd(facts, threads, shared).blocks;
    if (threads > kernel_register_threads(facts) ||
        shared > (size_t)facts->values[KERNEL_MAX_DYNAMIC_SHARED])
        return 0;
    int64_t blocks = MIN(limit[PROP_maxThreadsPerMultiProcessor] / warp_size(limit),
                         kernel_warps_in(facts, limit[PROP_regsPerMultiprocessor], parts)) /
                     warps;
    blocks = MIN(blocks, blocks_by_shared(facts, (int64_t)shared));
    blocks = MIN(blocks, blocks_by_barriers(facts));
    return MIN(blocks, limit[PROP_maxBlocksPerMultiProcessor]);
}

int64_t occupancy_resident(const struct kernel_facts *facts, int64_t threads, size_t shared)
{
    if (facts->device->vendor == WORLD_AMD)
        return occupancy_amd(facts, threads, shared).grid;
    return blocks_of(facts, threads, shared) * facts->device->property[PROP_multiProcessorCount];
}

int occupancy_blocks(int *blocks, const struct symbol *kernel, int block_size, size_t shared,
                     unsigned flags)
{
    struct kernel_facts facts;
    int error = kernel_read(&facts, kernel);

    if (error || !blocks || block_size <= 0 || flags > LAST_FLAG)
        return error ?: STATUS_INVALID_VALUE;
    *blocks = (int)blocks_of(&facts, block_size, shared);
    return STATUS_SUCCESS;
}

/* The largest of the blocks that keep the most threads resident. */
static void search_blocks(int *grid, int *block_size, const struct kernel_facts *facts,
                          size_t (*shared_for)(int), size_t shared, int64_t largest)
{
    const int64_t *limit = facts->device->property;
    int64_t warp = warp_size(limit), best_size = 0, best_blocks = 0;

    for (int64_t size = largest;
         size > 0 && best_blocks * best_size < limit[PROP_maxThreadsPerMultiProcessor];
         size = (size - 1) / warp * warp) {
        int64_t blocks = blocks_of(facts, size, shared_for ? shared_for((int)size) : shared);

        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    *grid = (int)(best_blocks * limit[PROP_multiProcessorCount]);
    *block_size = (int)best_size;
}

int occupancy_best_block(int *grid, int *block_size, const struct symbol *kernel,
                         size_t (*shared_for)(int), size_t shared, int limit, unsigned flags)
{
    struct kernel_facts facts;
    int error = kernel_read(&facts, kernel);

    if (error || !grid || !block_size || flags > LAST_FLAG)
        return error ?: STATUS_INVALID_VALUE;
    /* HIP searches nothing, and overlooks the kernel's launch bounds. */
    if (facts.device->vendor == WORLD_AMD) {
        int64_t most = facts.device->property[PROP_maxThreadsPerBlock];
        struct occupancy_amd best =
            occupancy_amd(&facts, limit > 0 ? MIN(limit, most) : most, shared);

        *grid = (int)best.grid;
        *block_size = (int)best.block_size;
        return STATUS_SUCCESS;
    }
    if (limit < 0)
        return STATUS_INVALID_VALUE;
    search_blocks(grid, block_size, &facts, shared_for, shared,
                  MIN(limit ?: INT32_MAX, facts.values[KERNEL_MAX_THREADS]));
    return STATUS_SUCCESS;
}

int occupancy_spare_shared(size_t *bytes, const struct symbol *kernel, int blocks, int block_size)
{
    struct kernel_facts facts;
    int error = kernel_read(&facts, kernel);

    if (error || !bytes || blocks <= 0 || block_size <= 0 ||
        blocks > blocks_of(&facts, block_size, 0))
        return error ?: STATUS_INVALID_VALUE;
    const int64_t *limit = facts.device->property;
    int64_t reserved = limit[PROP_reservedSharedMemPerBlock], unit = shared_unit(limit);
    int64_t most =
        MAX(limit[PROP_sharedMemPerBlockOptin], limit[PROP_sharedMemPerBlock]) + reserved;
    /* One block alone gets more than the kernel prefers. */
    int64_t room = blocks == 1 ? most : preferred_shared(&facts) ?: carved(limit, 1);
    /* The calculator takes off what the system reserves only from CUDA 13.1 on. */
    int64_t spare = MIN(room / blocks / unit * unit, most) - facts.values[KERNEL_STATIC_SHARED] -
                    (platform_cuda_driver() >= 13010 ? reserved : 0);
    *bytes = MIN(MAX(spare, 0), facts.values[KERNEL_MAX_DYNAMIC_SHARED]);
    return STATUS_SUCCESS;
}
