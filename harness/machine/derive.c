/* Completes a profile from its architecture. Frameworks divide by these figures, so none that a
 * real GPU reports may stay zero. */
#include "harness/machine/profile.h"
#include "shims/world/amdgpu.h"

#define FILL(name, value) fill(profile, PROP_##name, value)
#define GET(name) (profile->device.property[PROP_##name])

enum { POSIX_HANDLE = 1, FABRIC_HANDLE = 8 };

/* From libcu++'s arch_traits.h and CUDA 13.0's cuda_occupancy.h; of Kepler, all but the blocks is
 * unsourced. A later capability takes the last row before it. The ratio is of single to double
 * precision throughput. */
static const struct nvidia_limits {
    int cc, threads, blocks, shared, shared_optin, registers, ratio;
} nvidia_limits[] = {
    {30, 2048, 16, 49152, 49152, 65536, 24},    {35, 2048, 16, 49152, 49152, 65536, 3},
    {37, 2048, 16, 114688, 49152, 65536, 3},    {50, 2048, 32, 65536, 49152, 65536, 32},
    {52, 2048, 32, 98304, 49152, 65536, 32},    {53, 2048, 32, 65536, 49152, 32768, 32},
    {60, 2048, 32, 65536, 49152, 65536, 2},     {61, 2048, 32, 98304, 49152, 65536, 32},
    {62, 2048, 32, 65536, 49152, 32768, 32},    {70, 2048, 32, 98304, 98304, 65536, 2},
    {72, 2048, 32, 98304, 98304, 65536, 32},    {75, 1024, 16, 65536, 65536, 65536, 32},
    {80, 2048, 32, 167936, 166912, 65536, 2},   {86, 1536, 16, 102400, 101376, 65536, 64},
    {87, 1536, 16, 167936, 166912, 65536, 64},  {88, 1536, 16, 102400, 101376, 65536, 64},
    {89, 1536, 24, 102400, 101376, 65536, 64},  {90, 2048, 32, 233472, 232448, 65536, 2},
    {100, 2048, 32, 233472, 232448, 65536, 2},  {101, 1536, 24, 233472, 232448, 65536, 64},
    {103, 2048, 32, 233472, 232448, 65536, 64}, {110, 1536, 24, 233472, 232448, 65536, 64},
    {120, 1536, 24, 102400, 101376, 65536, 64},
};

/* clang-format off */

/* What no architecture tells: a modest GPU. */
static const int64_t any_vendor[PROP_COUNT] = {
    [PROP_totalGlobalMem] = 16LL << 30, [PROP_multiProcessorCount] = 40,
    [PROP_clockRate] = 1500000, [PROP_memoryClockRate] = 1500000, [PROP_memoryBusWidth] = 256,
    [PROP_l2CacheSize] = 4 << 20, [PROP_pciBusID] = 1,
    [PROP_memPitch] = G_MAXINT32, [PROP_maxThreadsPerBlock] = 1024,
    [PROP_deviceOverlap] = 1, [PROP_canMapHostMemory] = 1,
    [PROP_concurrentKernels] = 1, [PROP_streamPrioritiesSupported] = 1,
    [PROP_globalL1CacheSupported] = 1, [PROP_localL1CacheSupported] = 1, [PROP_managedMemory] = 1,
    [PROP_hostRegisterSupported] = 1, [PROP_memoryPoolsSupported] = 1, [PROP_ipcEventSupported] = 1,
    [PROP_virtualMemoryManagementSupported] = 1,
};

/* From a probe of every attribute of a B300, as cited in catalog/nvidia/b300.yaml. */
static const int64_t nvidia[PROP_COUNT] = {
    [PROP_warpSize] = 32, [PROP_sharedMemPerBlock] = 49152, [PROP_totalConstMem] = 65536,
    [PROP_maxThreadsDim] = 1024, 1024, 64,
    [PROP_maxGridSize] = G_MAXINT32, 65535, 65535,
    [PROP_textureAlignment] = 512, [PROP_texturePitchAlignment] = 32, [PROP_surfaceAlignment] = 512,
    [PROP_maxTexture1D] = 131072, [PROP_maxTexture1DMipmap] = 32768,
    [PROP_maxTexture1DLinear] = 1 << 28,
    [PROP_maxTexture2D] = 131072, 65536,
    [PROP_maxTexture2DMipmap] = 32768, 32768,
    [PROP_maxTexture2DLinear] = 131072, 65000, 2097120,
    [PROP_maxTexture2DGather] = 32768, 32768,
    [PROP_maxTexture3D] = 16384, 16384, 16384,
    [PROP_maxTexture3DAlt] = 8192, 8192, 32768,
    [PROP_maxTextureCubemap] = 32768,
    [PROP_maxTexture1DLayered] = 32768, 2048,
    [PROP_maxTexture2DLayered] = 32768, 32768, 2048,
    [PROP_maxTextureCubemapLayered] = 32768, 2046,
    [PROP_maxSurface1D] = 32768,
    [PROP_maxSurface2D] = 131072, 65536,
    [PROP_maxSurface3D] = 16384, 16384, 16384,
    [PROP_maxSurface1DLayered] = 32768, 2048,
    [PROP_maxSurface2DLayered] = 32768, 32768, 2048,
    [PROP_maxSurfaceCubemap] = 32768,
    [PROP_maxSurfaceCubemapLayered] = 32768, 2046,
    [PROP_canTex2dGather] = 1, [PROP_unifiedAddressing] = 1, [PROP_deviceNumaId] = -1,
    [PROP_sparseCudaArraySupported] = 1, [PROP_timelineSemaphoreInteropSupported] = 1,
    [PROP_deferredMappingCudaArraySupported] = 1, [PROP_gpuDirectRDMAFlushWritesOptions] = 1,
    [PROP_handleTypePosixFileDescriptorSupported] = 1, [PROP_canUse64BitStreamMemOps] = 1,
};

/* From ROCm's clr (hipamd/src/hip_device.cpp) and hipInfo's output. */
static const int64_t amd[PROP_COUNT] = {
    [PROP_totalConstMem] = G_MAXINT32, [PROP_regsPerBlock] = 65536,
    [PROP_regsPerMultiprocessor] = 65536,
    [PROP_maxThreadsDim] = 1024, 1024, 1024,
    [PROP_maxGridSize] = G_MAXINT32, 65536, 65536,
    [PROP_textureAlignment] = 256, [PROP_texturePitchAlignment] = 256, [PROP_surfaceAlignment] = 256,
    [PROP_maxTexture1D] = 16384, [PROP_maxTexture1DMipmap] = G_MAXINT32,
    [PROP_maxTexture1DLinear] = G_MAXINT32,
    [PROP_maxTexture2D] = 16384, 16384,
    [PROP_maxTexture3D] = 16384, 16384, 8192,
    [PROP_maxTexture1DLayered] = 16384, 8192,
    [PROP_maxTexture2DLayered] = 16384, 16384, 8192,
    [PROP_maxSurface1D] = 16384,
    [PROP_maxSurface2D] = 16384, 16384,
    [PROP_maxSurface3D] = 16384, 16384, 8192,
    [PROP_maxSurface1DLayered] = 16384, 8192,
    [PROP_maxSurface2DLayered] = 16384, 16384, 8192,
    [PROP_asyncEngineCount] = 8, [PROP_concurrentManagedAccess] = 1,
    [PROP_clockInstructionRate] = 1000000, [PROP_wallClockRate] = 100000, [PROP_isLargeBar] = 1,
    [PROP_canUseStreamWaitValue] = 1, [PROP_fineGrainSupport] = 1,
    /* All but funnel shifts, extended barriers, surfaces and dynamic parallelism. */
    [PROP_arch] = 0x97ff,
};

/* clang-format on */

static void fill(struct profile *profile, unsigned slot, gint64 value)
{
    if (profile->origin[slot] == PROFILE_UNSET)
        profile_put(profile, slot, value, PROFILE_DERIVED);
}

static void fill_from(struct profile *profile, const int64_t values[PROP_COUNT])
{
    for (unsigned slot = 0; slot < PROP_COUNT; slot++)
        if (values[slot])
            fill(profile, slot, values[slot]);
}

static void fill_nvidia_limits(struct profile *profile, gint64 cc)
{
    const struct nvidia_limits *limits = nvidia_limits;

    while (limits + 1 < nvidia_limits + G_N_ELEMENTS(nvidia_limits) && limits[1].cc <= cc)
        limits++;
    FILL(maxThreadsPerMultiProcessor, limits->threads);
    FILL(maxBlocksPerMultiProcessor, limits->blocks);
    FILL(sharedMemPerMultiprocessor, limits->shared);
    FILL(sharedMemPerBlockOptin, limits->shared_optin);
    FILL(regsPerBlock, limits->registers);
    FILL(regsPerMultiprocessor, cc == 37 ? 131072 : 65536);
    FILL(singleToDoublePrecisionPerfRatio, limits->ratio);
    FILL(reservedSharedMemPerBlock, cc >= 80 ? 1024 : 0);
    FILL(persistingL2CacheMaxSize, cc >= 80 ? GET(l2CacheSize) / 8 * 5 : 0);
    FILL(accessPolicyMaxWindowSize, cc >= 80 ? 128 << 20 : 0);
}

static void fill_nvidia(struct profile *profile)
{
    enum { VENDOR_ID = 0x10de, OWNER_ORDERING = 100 };
    int cc = world_capability(&profile->device);
    gboolean tegra = cc == 53 || cc == 62 || cc == 72 || cc == 87 || cc == 101 || cc == 110;
    gboolean data_centre = cc == 60 || cc == 70 || cc == 80 || cc == 90 || cc == 100 || cc == 103;

    FILL(integrated, tegra || cc == 121);
    gboolean integrated = GET(integrated) != 0, coherent = integrated && cc >= 100;

    FILL(asyncEngineCount, integrated ? 1 : data_centre ? 3 : 2);
    fill_from(profile, nvidia);
    fill_nvidia_limits(profile, cc);
    FILL(ECCEnabled, data_centre);
    FILL(concurrentManagedAccess, integrated ? coherent : cc >= 60);
    FILL(pageableMemoryAccess, coherent);
    FILL(pageableMemoryAccessUsesHostPageTables, coherent);
    FILL(hostNativeAtomicSupported, coherent);
    FILL(hostRegisterReadOnlySupported, !integrated);
    FILL(hostNumaMemoryPoolsSupported, !integrated);
    FILL(hostMemoryPoolsSupported, !integrated);
    FILL(computePreemptionSupported, cc >= 60);
    FILL(canUseHostPointerForRegisteredMem, cc >= 60);
    FILL(cooperativeLaunch, cc >= 60);
    FILL(cooperativeMultiDeviceLaunch, cc >= 60);
    FILL(canUseStreamWaitValueNor, cc >= 70);
    FILL(genericCompressionSupported, cc >= 80);
    FILL(clusterLaunch, cc >= 90);
    FILL(unifiedFunctionPointers, cc >= 90);
    FILL(tensorMapAccessSupported, cc >= 90);
    FILL(memSyncDomainCount, cc >= 90 ? 4 : 1);
    FILL(gpuDirectRDMASupported, data_centre);
    FILL(gpuDirectRdmaWithCudaVmmSupported, data_centre);
    FILL(gpuDirectRDMAWritesOrdering, data_centre && cc >= 80 ? OWNER_ORDERING : 0);
    FILL(memoryPoolSupportedHandleTypes,
         POSIX_HANDLE | (data_centre && cc >= 90 ? FABRIC_HANDLE : 0));
    FILL(gpuPciDeviceID, VENDOR_ID);
    if (integrated) {
        profile->device.flags =
            (profile->device.flags & profile->given_flags) |
            ((WORLD_NO_NVML_MEMORY | (cc < 120 ? WORLD_TEGRA : 0)) & ~profile->given_flags);
        if (profile->device.flags)
            return;
    }
    FILL(nvmlTotalMem, GET(totalGlobalMem));
    FILL(maxClockRate, GET(clockRate));
    FILL(powerLimit, 300000);
}

/* An XCC has 38 compute units on MI300A and MI300X, and 20 on MI308X. */
static gint64 count_xccs(gint64 units)
{
    return units == 80 ? 4 : units > 0 && units < 304 && units % 38 == 0 ? units / 38 : 8;
}

static void fill_amd(struct profile *profile)
{
    int isa = (int)amdgpu_isa(&profile->device), version[] = {isa >> 8, isa >> 4 & 15, isa & 15};
    const struct amdgpu_chip *chip = amdgpu_chip(&profile->device);
    gboolean rdna = version[0] >= 10, cdna2 = !rdna && isa >= 0x90a && isa != 0x90c;
    gboolean cdna3 = !rdna && isa >= 0x940;

    FILL(integrated, (chip->isa == isa && !chip->watts) || isa >> 4 == 0xb5);
    FILL(pciChipId, chip->device_id);
    fill_from(profile, amd);
    FILL(warpSize, rdna ? 32 : 64);
    FILL(maxThreadsPerMultiProcessor, rdna || cdna2 ? 2048 : 2560);
    FILL(maxBlocksPerMultiProcessor, GET(maxThreadsPerMultiProcessor) / 1024);
    FILL(maxSharedMemoryPerMultiProcessor, isa == 0x950 ? 160 << 10 : 64 << 10);
    FILL(sharedMemPerBlock, GET(maxSharedMemoryPerMultiProcessor));
    FILL(sharedMemPerBlockOptin, GET(maxSharedMemoryPerMultiProcessor));
    /* Unlike CUDA's, this is the sum over the whole GPU. */
    FILL(sharedMemPerMultiprocessor,
         CLAMP(GET(maxSharedMemoryPerMultiProcessor) * GET(multiProcessorCount), 0, G_MAXINT32));
    FILL(persistingL2CacheMaxSize, GET(l2CacheSize));
    FILL(physicalMultiProcessorCount, GET(multiProcessorCount));
    FILL(cooperativeLaunch, !rdna);
    FILL(cooperativeMultiDeviceLaunch, !rdna);
    for (unsigned slot = PROP_cooperativeMultiDeviceUnmatchedFunc;
         slot <= PROP_cooperativeMultiDeviceUnmatchedSharedMem; slot++)
        fill(profile, slot, !rdna);
    FILL(memoryPoolSupportedHandleTypes, POSIX_HANDLE);
    FILL(imageSupport, !cdna3);
    FILL(numberOfXccs, cdna3 ? count_xccs(GET(multiProcessorCount)) : 1);
    FILL(maxAvailableVgprsPerThread, cdna2 ? 512 : 256);
    FILL(gcnArch, version[0] * 100 + version[1] * 10 + version[2]);
}

void profile_complete(struct profile *profile)
{
    fill_from(profile, any_vendor);
    if (profile->device.vendor == WORLD_AMD) {
        fill_amd(profile);
        return;
    }
    fill_nvidia(profile);
    if (!profile->driver[0]) {
        gboolean turing = world_capability(&profile->device) >= 75; /* CUDA 13 dropped the rest */
        g_strlcpy(profile->driver, turing ? "13.0" : "12.9", sizeof profile->driver);
        profile->driver_derived = TRUE;
    }
}
