/* What each tool prints. No pattern depends on indentation or on a line of its own, as pasting
 * loses both, and none accepts a value that the end of the text may have cut short. */
#include "harness/import/dump.h"

/* clang-format off */
#define UNCUT "(?!\\.?\\x20?[KMG]?H?\\z)"
#define INT "(\\d{1,19}+)" UNCUT
#define DIGITS "-?\\d{1,19}+(?:,\\d{3}){0,6}+(?:\\.\\d{1,9})?+"
#define NUMBER "(" DIGITS ")" UNCUT
#define WITH(unit) "(" DIGITS " " unit ")"
#define YES "(Yes|No|Enabled|Disabled)\\b"
#define THREE "\\( " INT " , " INT " , " INT " \\)"
#define XYZ(name) name "[0] " name "[1] " name "[2]"
#define HSA INT "\\(0x[0-9a-f]{1,16}\\)"
#define GFX "(gfx[0-9a-f]{3,4}+(?::[a-z]{1,9}[+-]){0,3}+)(?!(?::[a-z]{0,9})?\\z)"
/* A name ends with its line, or where the next label starts. */
#define NAME_BEFORE(next) "\\x20?([^\\n]{0,255}?)(?:\\n|\\x20?" next ")"
/* On to the next label, past whatever a log puts before each line. */
#define THEN "(?:[^\\n]{0,100}+\\n)?[^\\n]{0,100}?"
#define BUS "([0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2})\\.\\d"

/* NVIDIA's deviceQuery and deviceQueryDrv samples, from CUDA 4 on. */
static const struct dump_rule device_query[] = {
    {"Detected " INT " CUDA Capable device", "@count"},
    {"\\bDevice (\\d{1,3}) : \"([^\"\\n]{0,255})\"(?!\\w)", "@start @id @name"},
    {"CUDA Driver Version(?: / Runtime Version)? :? (\\d{1,2}\\.\\d)", "@release"},
    {"CUDA Capability Major ?/ ?Minor version number :? (\\d{1,2})\\.(\\d)", "@open major minor"},
    {"amount of global memory :? " DIGITS " MBytes \\( " NUMBER " bytes", "totalGlobalMem"},
    {"amount of global memory :? " WITH("[MG]?i?B(?:ytes)?") "\\b", "totalGlobalMem"},
    {"\\( " INT " \\) Multiprocessors", "multiProcessorCount"},
    {"GPU(?: Max)? Clock (?:rate|Speed) :? " WITH("[MG]Hz"), "clockRate"},
    {"Memory Clock rate :? " WITH("[MG]Hz"), "memoryClockRate"},
    {"Memory Bus Width :? " NUMBER "-bit", "memoryBusWidth"},
    {"L2 Cache Size :? " WITH("(?:bytes|[KM]B)"), "l2CacheSize"},
    {"Texture Dimension Sizes?(?: \\(x,y,z\\))? 1D=\\(" INT "\\),? 2D=\\(" INT ", " INT "\\),? 3D=" THREE,
     "maxTexture1D maxTexture2D[0] maxTexture2D[1] " XYZ("maxTexture3D")},
    {"\\(num\\) layers 1D=\\(" INT "\\), " INT " layers", "maxTexture1DLayered[0] maxTexture1DLayered[1]"},
    {"\\(num\\) layers 2D=\\(" INT ", " INT "\\), " INT " layers", XYZ("maxTexture2DLayered")},
    {"amount of constant memory :? " NUMBER " bytes", "totalConstMem"},
    {"amount of shared memory per block :? " NUMBER " bytes", "sharedMemPerBlock"},
    {"shared memory per multiprocessor :? " NUMBER " bytes", "sharedMemPerMultiprocessor"},
    {"registers available per block :? " NUMBER, "regsPerBlock"},
    {"Warp size : " INT, "warpSize"},
    {"number of threads per multiprocessor :? " NUMBER, "maxThreadsPerMultiProcessor"},
    {"number of threads per block :? " NUMBER, "maxThreadsPerBlock"},
    {"size of a thread block \\(x,y,z\\) :? " THREE, XYZ("maxThreadsDim")},
    {"size of a grid size \\(x,y,z\\) :? " THREE, XYZ("maxGridSize")},
    {"each dimension of a block :? " INT " x " INT " x " INT, XYZ("maxThreadsDim")},
    {"each dimension of a grid :? " INT " x " INT " x " INT, XYZ("maxGridSize")},
    {"Maximum memory pitch :? " NUMBER " bytes", "memPitch"},
    {"Texture alignment :? " NUMBER " bytes", "textureAlignment"},
    {"Concurrent copy and(?: kernel)? execution :? " YES " with " INT, "deviceOverlap asyncEngineCount"},
    {"Run time limit on kernels :? " YES, "kernelExecTimeoutEnabled"},
    {"Integrated GPU sharing Host Memory :? " YES, "integrated"},
    {"page-locked memory mapping :? " YES, "canMapHostMemory"},
    {"Device has ECC support(?: enabled)? : " YES, "ECCEnabled"},
    {"Unified Addressing \\(UVA\\) :? " YES, "unifiedAddressing"},
    {"supports Managed Memory :? " YES, "managedMemory"},
    {"supports Compute Preemption :? " YES, "computePreemptionSupported"},
    {"Supports Cooperative Kernel Launch :? " YES, "cooperativeLaunch"},
    {"MultiDevice Co-op Kernel Launch :? " YES, "cooperativeMultiDeviceLaunch"},
    {"PCI Domain ID / Bus ID / location ID :? " INT " / " INT " / " INT, "pciDomainID pciBusID pciDeviceID"},
    {"PCI Bus ID / PCI location ID :? " INT " / " INT, "pciBusID pciDeviceID"},
    {"Compute Mode :" THEN "< Default", "computeMode=0"},
    {"Compute Mode :" THEN "< Prohibited", "computeMode=2"},
    {"Compute Mode :" THEN "< Exclusive Process", "computeMode=3"},
    {0},
};

/* hipInfo, and any list of the vendors' own field or attribute names. */
static const struct dump_rule hip_info[] = {
    {"(?<!peers:\\s)\\bdevice#\\s(\\d{1,3})\\b", "@start @id"},
    {"\\bName :" THEN "pciBusID :", "@open"},
    {"(?<![a-z]\\x20)\\b(?-i:Name) :" NAME_BEFORE("pciBusID"), "@name"},
    {"\\bgcnArchName : " GFX, "@open @gfx"},
    {"\\bgcnArch : (\\d{3,4}+)" UNCUT, "@gfx"},
    {"\\bisIntegrated : " INT, "integrated"},
    {"\\bmemInfo\\.total", "@amd"},
    {"\\b([a-z]\\w{3,63}+(?:\\.[a-z]{1,6}+)?+) : (" DIGITS "(?:\\x20?(?:[KMG]i?B|[KMG]Hz)\\b)?+)(?:(?<=[Bz])|" UNCUT ")",
     "@named"},
    {0},
};

/* A listing of hipDeviceProp_t that puts each value before its description. */
#define DESCRIBED(text) "\\] " NUMBER ": " text
static const struct dump_rule hip_listing[] = {
    {"\\[GPU (\\d{1,3})\\]\\x20([^\\n:]{1,255})\\n" THEN "\\[GPU \\d{1,3}\\] " GFX,
     "@start @id @name @gfx"},
    {DESCRIBED("Max clock frequency"), "clockRate*1000"},
    {DESCRIBED("Number of multi-processors"), "multiProcessorCount"},
    {DESCRIBED("Max global memory clock frequency in GHz"), "memoryClockRate*1000000"},
    {DESCRIBED("Global memory bus width"), "memoryBusWidth"},
    {DESCRIBED("Total Global Memory \\(MB\\)"), "totalGlobalMem*1048576"},
    {DESCRIBED("Shared Memory / Block \\(kB\\)"), "sharedMemPerBlock*1024"},
    {DESCRIBED("Registers / Block"), "regsPerBlock"},
    {DESCRIBED("Warp size"), "warpSize"},
    {DESCRIBED("maxThreads/Block"), "maxThreadsPerBlock"},
    {DESCRIBED("Device has ECC support"), "ECCEnabled"},
    {DESCRIBED("PCI Bus ID"), "pciBusID"},
    {DESCRIBED("PCI Device ID"), "pciDeviceID"},
    {DESCRIBED("PCI Domain ID"), "pciDomainID"},
    {DESCRIBED("Number of async engines"), "asyncEngineCount"},
    {DESCRIBED("L2 cache size"), "l2CacheSize"},
    {DESCRIBED("Maximum resident threads"), "maxThreadsPerMultiProcessor"},
    {DESCRIBED("Maximum Shared Memory per multi"), "maxSharedMemoryPerMultiProcessor"},
    {DESCRIBED("Revision of the GPU"), "asicRevision"},
    {0},
};

static const struct dump_rule rocminfo[] = {
    {"\\bAgent\\x20\\d", "@end"},
    {"\\bName : (gfx[0-9a-f]{3,4}+)(?!\\z)", "@start @gfx"},
    {"amdgcn-amd-amdhsa-{1,2}" GFX "(?!-)", "@gfx"},
    {"Marketing Name :" NAME_BEFORE("Vendor Name"), "@name"},
    {"\\bNode : " INT, "@id"},
    {"\\bL2 : " HSA " KB", "l2CacheSize*1024"},
    {"Chip ID : " HSA, "pciChipId"},
    {"ASIC Revision : " HSA, "asicRevision"},
    {"Max Clock Freq(?:\\.|uency) \\(MHz\\) : " INT, "clockRate*1000"},
    {"BDFID : " INT, "@bdf"},
    {"Compute Unit : " INT, "@units"},
    {"Memory Properties : APU", "integrated=1"},
    {"Wavefront Size : " INT, "warpSize"},
    {"Workgroup Max Size : " INT, "maxThreadsPerBlock"},
    {"Max Work-item Per CU : " INT, "@items"},
    {"Segment : GLOBAL" THEN "Size : " HSA " KB", "totalGlobalMem*1024"},
    {"Segment : GROUP" THEN "Size : " HSA " KB", "maxSharedMemoryPerMultiProcessor*1024"},
    {0},
};

static const struct dump_rule torch[] = {
    {"(?:\\bdevice(\\d{1,2})\\x20_Cuda)?DeviceProperties\\( name=['\"]([^'\"]{0,255})['\"]", "@start @id @name"},
    {"['\"], major=" INT ", minor=" INT, "major minor"},
    {"\\bgcnArchName=['\"]" GFX, "@gfx"},
    {"\\btotal_memory=" WITH("MB"), "totalGlobalMem"},
    {"\\bmulti_processor_count=" INT, "multiProcessorCount"},
    {"\\buuid=([0-9a-f-]{36})", "@id"},
    {"\\bpci_bus_id=" INT, "pciBusID"},
    {"\\bpci_device_id=" INT, "pciDeviceID"},
    {"\\bpci_domain_id=" INT, "pciDomainID"},
    {"\\bL2_cache_size=" WITH("MB"), "l2CacheSize"},
    {0},
};

static const struct dump_rule smi_log[] = {
    {"\\b(?:Driver|KMD) Version : (\\d{3}(?:\\.\\d{1,3}+){1,2}+)" UNCUT, "@number"},
    {"\\bCUDA(?: UMD)? Version : (\\d{1,2}\\.\\d)", "@release"},
    {"Attached GPUs : " INT, "@count"},
    {"\\bGPU\\x20" BUS "(?!:)", "@start @address"},
    {"Product Name :" NAME_BEFORE("Product Brand"), "@open @name"},
    {"Product Architecture : ([a-z]{1,20})", "@architecture"},
    {"\\bBus Id : " BUS, "@address"},
    {"\\bDevice Id : (0x[0-9a-f]{8})", "gpuPciDeviceID"},
    {"Sub System Id : (0x[0-9a-f]{8})", "gpuPciSubsystemID"},
    {"FB Memory Usage" THEN "Total : " WITH("Mi?B"), "nvmlTotalMem"},
    {"FB Memory Usage" THEN "Total : \\d{1,9} MiB" THEN "Reserved : " WITH("MiB"), "@reserved"},
    {"Compute Mode : Default", "computeMode=0"},
    {"Compute Mode : Prohibited", "computeMode=2"},
    {"Compute Mode : Exclusive_Process", "computeMode=3"},
    {"ECC Mode" THEN "Current : " YES, "ECCEnabled"},
    {"ECC Mode" THEN "Current : N/A", "ECCEnabled=0"},
    {"Default Power Limit : " NUMBER " W", "powerLimit*1000"},
    {"Max Clocks" THEN "Graphics : \\d{1,9} MHz" THEN "SM : " WITH("MHz") THEN "Memory : " WITH("MHz"),
     "maxClockRate memoryClockRate"},
    {0},
};

/* The default table and -L, which tell little beyond the product. */
static const struct dump_rule smi_table[] = {
    {"\\b(?:Driver|KMD) Version: (\\d{3}(?:\\.\\d{1,3}+){1,2}+)" UNCUT, "@number"},
    {"\\bCUDA(?: UMD)? Version: (\\d{1,2}\\.\\d)", "@release"},
    {"\\|\\x20?(\\d{1,2})\\x20([^|\\n]{1,40}?)\\x20(?:On|Off|N/A|WDDM|TCC) \\| (?:" BUS "|N/A)", "@start @id @name @address"},
    {"\\| \\d{1,9}MiB / " WITH("MiB") " \\|", "nvmlTotalMem"},
    {"\\bGPU\\x20(\\d{1,2}):\\x20([^\\n]{1,255}?)\\x20\\(UUID: GPU-", "@start @id @name"},
    {0},
};

/* The summaries that bug templates ask for: PyTorch's and vLLM's collect_env, CuPy's show_config,
 * and llama.cpp's first lines. */
#define PRODUCT "((?:NVIDIA|GeForce|Tesla|Quadro|GRID|AMD|Radeon|Orin)\\b[^\\n:(]{0,100}?)"
#define SUMMARY_END "\\x20?(?=\\n|GPU\\x20\\d{1,2}:|Nvidia\\x20driver)"
static const struct dump_rule summary[] = {
    {"\\bGPU\\x20(\\d{1,2}) : " PRODUCT SUMMARY_END, "@start @id @name"},
    {"models and configuration : " PRODUCT SUMMARY_END, "@start @name"},
    {"models and configuration : " PRODUCT " \\(" GFX "\\)", "@start @name @gfx"},
    {"Nvidia driver version : (\\d{3}(?:\\.\\d{1,3}+){1,2}+)" UNCUT, "@number"},
    {"\\bDevice (\\d{1,2}) Name :" NAME_BEFORE("Device \\d"), "@start @id @name"},
    {"\\bDevice \\d{1,2} Compute Capability : (\\d{1,2})(\\d)(?!\\d)" UNCUT, "major minor"},
    {"\\bDevice \\d{1,2} PCI Bus ID : " BUS, "@address"},
    {"\\bDevice (\\d{1,2}): ([^\\n,\"]{1,100}), compute capability (\\d{1,2})\\.(\\d)", "@start @id @name major minor"},
    {"\\bDevice (\\d{1,2}): ([^\\n,\"]{1,100}), " GFX, "@start @id @name @gfx"},
    {0},
};
/* clang-format on */

const struct dump_format dump_formats[] = {
    {"deviceQuery", device_query},
    {"a list of properties", hip_info},
    {"a list of properties", hip_listing},
    {"rocminfo", rocminfo},
    {"PyTorch", torch},
    {"nvidia-smi -q", smi_log},
    {"nvidia-smi", smi_table},
    {"a summary of the environment", summary},
};
const unsigned dump_format_count = G_N_ELEMENTS(dump_formats);
