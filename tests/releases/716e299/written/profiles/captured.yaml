version: 1
name: 'NVIDIA Thor'
vendor: nvidia
cc: '11.0'
memory: 131881680896
driver: '13.0'
source:
  - 'captured from the GPU'
properties:
  sharedMemPerBlock: 49152
  regsPerBlock: 65536
  warpSize: 32
  memPitch: 2147483647
  maxThreadsPerBlock: 1024
  maxThreadsDim: [1024, 1024, 64]
  maxGridSize: [2147483647, 65535, 65535]
  clockRate: 1049000
  totalConstMem: 65536
  textureAlignment: 512
  texturePitchAlignment: 32
  deviceOverlap: 1
  multiProcessorCount: 20
  kernelExecTimeoutEnabled: 1
  integrated: 1
  canMapHostMemory: 1
  computeMode: 0
  maxTexture1D: 131072
  maxTexture1DMipmap: 32768
  maxTexture1DLinear: 268435456
  maxTexture2D: [131072, 65536]
  maxTexture2DMipmap: [32768, 32768]
  maxTexture2DLinear: [131072, 65000, 2097120]
  maxTexture2DGather: [32768, 32768]
  maxTexture3D: [16384, 16384, 16384]
  maxTexture3DAlt: [8192, 8192, 32768]
  maxTextureCubemap: 32768
  maxTexture1DLayered: [32768, 2048]
  maxTexture2DLayered: [32768, 32768, 2048]
  maxTextureCubemapLayered: [32768, 2046]
  maxSurface1D: 32768
  maxSurface2D: [131072, 65536]
  maxSurface3D: [16384, 16384, 16384]
  maxSurface1DLayered: [32768, 2048]
  maxSurface2DLayered: [32768, 32768, 2048]
  maxSurfaceCubemap: 32768
  maxSurfaceCubemapLayered: [32768, 2046]
  surfaceAlignment: 512
  concurrentKernels: 1
  ECCEnabled: 0
  pciBusID: 1
  pciDeviceID: 0
  pciDomainID: 0
  tccDriver: 0
  asyncEngineCount: 1
  unifiedAddressing: 1
  memoryClockRate: 0
  memoryBusWidth: 0
  l2CacheSize: 33554432
  persistingL2CacheMaxSize: 20971520
  maxThreadsPerMultiProcessor: 1536
  streamPrioritiesSupported: 1
  globalL1CacheSupported: 1
  localL1CacheSupported: 1
  sharedMemPerMultiprocessor: 233472
  regsPerMultiprocessor: 65536
  managedMemory: 1
  isMultiGpuBoard: 0
  multiGpuBoardGroupID: 0
  hostNativeAtomicSupported: 1
  singleToDoublePrecisionPerfRatio: 64
  pageableMemoryAccess: 1
  concurrentManagedAccess: 1
  computePreemptionSupported: 1
  canUseHostPointerForRegisteredMem: 1
  cooperativeLaunch: 1
  cooperativeMultiDeviceLaunch: 1
  sharedMemPerBlockOptin: 232448
  pageableMemoryAccessUsesHostPageTables: 1
  directManagedMemAccessFromHost: 0
  maxBlocksPerMultiProcessor: 24
  accessPolicyMaxWindowSize: 134217728
  reservedSharedMemPerBlock: 1024
  hostRegisterSupported: 1
  sparseCudaArraySupported: 1
  hostRegisterReadOnlySupported: 0
  timelineSemaphoreInteropSupported: 1
  memoryPoolsSupported: 1
  gpuDirectRDMASupported: 0
  gpuDirectRDMAFlushWritesOptions: 1
  gpuDirectRDMAWritesOrdering: 0
  memoryPoolSupportedHandleTypes: 1
  deferredMappingCudaArraySupported: 1
  ipcEventSupported: 1
  clusterLaunch: 1
  unifiedFunctionPointers: 1
  deviceNumaConfig: 0
  deviceNumaId: -1
  mpsEnabled: 0
  hostNumaId: 0
  gpuPciDeviceID: 0x000010de
  gpuPciSubsystemID: 0x00000000
  hostNumaMultinodeIpcSupported: 0
  canTex2dGather: 1
  canUseStreamMemOpsV1: 0
  canUse64BitStreamMemOpsV1: 0
  canUseStreamWaitValueNorV1: 0
  canFlushRemoteWrites: 0
  virtualMemoryManagementSupported: 1
  handleTypePosixFileDescriptorSupported: 1
  handleTypeWin32HandleSupported: 0
  handleTypeWin32KmtHandleSupported: 0
  genericCompressionSupported: 1
  gpuDirectRdmaWithCudaVmmSupported: 0
  canUse64BitStreamMemOps: 1
  canUseStreamWaitValueNor: 1
  dmaBufSupported: 0
  memSyncDomainCount: 4
  tensorMapAccessSupported: 1
  handleTypeFabricSupported: 0
  multicastSupported: 0
  d3d12CigSupported: 0
  memDecompressAlgorithmMask: 0
  memDecompressMaximumLength: 0
  vulkanCigSupported: 0
  hostNumaVirtualMemoryManagementSupported: 0
  hostNumaMemoryPoolsSupported: 0
  hostMemoryPoolsSupported: 0
  hostVirtualMemoryManagementSupported: 0
  hostAllocDmaBufSupported: 0
  onlyPartialHostNativeAtomicSupported: 0
  luidDeviceNodeMask: 0
# No source gives these: they follow from the architecture or the product.
derived: [
  luidDeviceNodeMask]
