/* Prints, as JSON, what each way of asking says about device 0. Built with the vendors' headers:
 * CUDA's struct, runtime attribute and driver attribute, or with -DHIP, HIP's struct and attribute.
 */
#include <stdio.h>
#include <stdlib.h>

#ifdef HIP
#include <hip/hip_runtime_api.h>
#else
#include <cuda.h>
#include <cuda_runtime_api.h>
#endif

#define CHECK(call)                                                                                \
    if ((call) != 0)                                                                               \
    exit(fprintf(stderr, "%s failed\n", #call) > 0)

/* clang-format off */
#define SHARED(X) \
    X(major, ComputeCapabilityMajor, COMPUTE_CAPABILITY_MAJOR) \
    X(minor, ComputeCapabilityMinor, COMPUTE_CAPABILITY_MINOR) \
    X(warpSize, WarpSize, WARP_SIZE) \
    X(l2CacheSize, L2CacheSize, L2_CACHE_SIZE) \
    X(integrated, Integrated, INTEGRATED) \
    X(ECCEnabled, EccEnabled, ECC_ENABLED) \
    X(pciBusID, PciBusId, PCI_BUS_ID) \
    X(regsPerBlock, MaxRegistersPerBlock, MAX_REGISTERS_PER_BLOCK) \
    X(sharedMemPerBlock, MaxSharedMemoryPerBlock, MAX_SHARED_MEMORY_PER_BLOCK) \
    X(maxThreadsPerBlock, MaxThreadsPerBlock, MAX_THREADS_PER_BLOCK) \
    X(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, MAX_THREADS_PER_MULTIPROCESSOR) \
    X(maxThreadsDim[2], MaxBlockDimZ, MAX_BLOCK_DIM_Z) \
    X(maxGridSize[1], MaxGridDimY, MAX_GRID_DIM_Y) \
    X(maxTexture3D[2], MaxTexture3DDepth, MAXIMUM_TEXTURE3D_DEPTH) \
    X(textureAlignment, TextureAlignment, TEXTURE_ALIGNMENT) \
    X(cooperativeLaunch, CooperativeLaunch, COOPERATIVE_LAUNCH) \
    X(managedMemory, ManagedMemory, MANAGED_MEMORY)
/* clang-format on */

#ifdef HIP

static void print_figure(const char *name, long long field, hipDeviceAttribute_t attribute)
{
    int value;

    CHECK(hipDeviceGetAttribute(&value, attribute, 0));
    printf("\"%s\": [%lld, %d],\n", name, field, value);
}

int main(void)
{
    hipDeviceProp_t device;
    size_t memory;
    char name[256];

    CHECK(hipGetDeviceProperties(&device, 0));
    CHECK(hipDeviceTotalMem(&memory, 0));
    CHECK(hipDeviceGetName(name, sizeof name, 0));
    puts("{");
#define FIGURE(field, attribute, ...)                                                              \
    print_figure(#field, device.field, hipDeviceAttribute##attribute);
    SHARED(FIGURE)
    FIGURE(multiProcessorCount, MultiprocessorCount)
    FIGURE(clockRate, ClockRate)
    FIGURE(memoryBusWidth, MemoryBusWidth)
    FIGURE(maxSharedMemoryPerMultiProcessor, MaxSharedMemoryPerMultiprocessor)
    printf("\"memory\": [%zu, %zu], \"name\": [\"%s\", \"%s\"], \"gfx\": [\"%s\"]}\n",
           device.totalGlobalMem, memory, device.name, name, device.gcnArchName);
    return 0;
}

#else

static void print_figure(const char *name, long long field, enum cudaDeviceAttr runtime,
                         CUdevice_attribute driver)
{
    int by_runtime, by_driver;

    CHECK(cudaDeviceGetAttribute(&by_runtime, runtime, 0));
    CHECK(cuDeviceGetAttribute(&by_driver, driver, 0));
    printf("\"%s\": [%lld, %d, %d],\n", name, field, by_runtime, by_driver);
}

static void print_uuid(const char *bytes, const char *after)
{
    printf("\"GPU");
    for (int i = 0; i < 16; i++)
        printf(i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x", bytes[i] & 0xff);
    printf("\"%s", after);
}

int main(void)
{
    struct cudaDeviceProp device;
    size_t memory;
    char name[256];
    CUuuid uuid;
    int clock;

    CHECK(cudaGetDeviceProperties(&device, 0));
    CHECK(cuDeviceTotalMem(&memory, 0));
    CHECK(cuDeviceGetName(name, sizeof name, 0));
    CHECK(cuDeviceGetUuid(&uuid, 0));
    CHECK(cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0));
    puts("{");
#define FIGURE(field, runtime, driver)                                                             \
    print_figure(#field, device.field, cudaDevAttr##runtime, CU_DEVICE_ATTRIBUTE_##driver);
    SHARED(FIGURE)
    FIGURE(multiProcessorCount, MultiProcessorCount, MULTIPROCESSOR_COUNT)
    FIGURE(memoryBusWidth, GlobalMemoryBusWidth, GLOBAL_MEMORY_BUS_WIDTH)
    FIGURE(asyncEngineCount, AsyncEngineCount, ASYNC_ENGINE_COUNT)
    FIGURE(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
    FIGURE(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor,
           MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)
    print_figure("clockRate", clock, cudaDevAttrClockRate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    printf("\"uuid\": [");
    print_uuid(device.uuid.bytes, ", ");
    print_uuid(uuid.bytes, "],\n");
    printf("\"memory\": [%zu, %zu], \"name\": [\"%s\", \"%s\"]}\n", device.totalGlobalMem, memory,
           device.name, name);
    return 0;
}

#endif
