version: 1
name: 'NVIDIA A100-SXM4-80GB'
vendor: nvidia
cc: '8.0'
memory: 85100068864
driver: '13.0'
count: 2
mig:
  - 1g.10gb
source:
  - 'https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/A100SXMx4_deviceQuery.py'
  - 'https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/A100SXMx4_smi.py'
properties:
  warpSize: 32
  clockRate: 1410000
  multiProcessorCount: 108
  kernelExecTimeoutEnabled: 0
  integrated: 0
  ECCEnabled: 1
  pciBusID: 104
  asyncEngineCount: 3
  memoryClockRate: 1593000
  memoryBusWidth: 5120
  l2CacheSize: 41943040
  maxThreadsPerMultiProcessor: 2048
  sharedMemPerMultiprocessor: 167936
  gpuPciDeviceID: 0x20b210de
  gpuPciSubsystemID: 0x147f10de
  powerLimit: 500000
  nvmlTotalMem: 85899345920
  maxClockRate: 1410000
  luidDeviceNodeMask: 0
  sharedMemPerBlock: 49152
  regsPerBlock: 65536
  memPitch: 2147483647
  maxThreadsPerBlock: 1024
  maxThreadsDim: [1024, 1024, 64]
  maxGridSize: [2147483647, 65535, 65535]
  totalConstMem: 65536
  textureAlignment: 512
  texturePitchAlignment: 32
  deviceOverlap: 1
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
  pciDeviceID: 0
  pciDomainID: 0
  tccDriver: 0
  unifiedAddressing: 1
  persistingL2CacheMaxSize: 26214400
  streamPrioritiesSupported: 1
  globalL1CacheSupported: 1
  localL1CacheSupported: 1
  regsPerMultiprocessor: 65536
  managedMemory: 1
  isMultiGpuBoard: 0
  multiGpuBoardGroupID: 0
  hostNativeAtomicSupported: 0
  singleToDoublePrecisionPerfRatio: 2
  pageableMemoryAccess: 0
  concurrentManagedAccess: 1
  computePreemptionSupported: 1
  canUseHostPointerForRegisteredMem: 1
  cooperativeLaunch: 1
  cooperativeMultiDeviceLaunch: 1
  sharedMemPerBlockOptin: 166912
  pageableMemoryAccessUsesHostPageTables: 0
  directManagedMemAccessFromHost: 0
  maxBlocksPerMultiProcessor: 32
  accessPolicyMaxWindowSize: 134217728
  reservedSharedMemPerBlock: 1024
  hostRegisterSupported: 1
  sparseCudaArraySupported: 1
  hostRegisterReadOnlySupported: 1
  timelineSemaphoreInteropSupported: 1
  memoryPoolsSupported: 1
  gpuDirectRDMASupported: 1
  gpuDirectRDMAFlushWritesOptions: 1
  gpuDirectRDMAWritesOrdering: 100
  memoryPoolSupportedHandleTypes: 1
  deferredMappingCudaArraySupported: 1
  ipcEventSupported: 1
  clusterLaunch: 0
  unifiedFunctionPointers: 0
  deviceNumaConfig: 0
  deviceNumaId: -1
  mpsEnabled: 0
  hostNumaId: 0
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
  gpuDirectRdmaWithCudaVmmSupported: 1
  canUse64BitStreamMemOps: 1
  canUseStreamWaitValueNor: 1
  dmaBufSupported: 0
  memSyncDomainCount: 1
  tensorMapAccessSupported: 0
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
  nvLinkCount: 12
# No source gives these: they follow from the architecture or the product.
derived: [
  luidDeviceNodeMask, sharedMemPerBlock, regsPerBlock, memPitch, maxThreadsPerBlock, maxThreadsDim,
  maxGridSize, totalConstMem, textureAlignment, texturePitchAlignment, deviceOverlap,
  canMapHostMemory, computeMode, maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear, maxTexture2D,
  maxTexture2DMipmap, maxTexture2DLinear, maxTexture2DGather, maxTexture3D, maxTexture3DAlt,
  maxTextureCubemap, maxTexture1DLayered, maxTexture2DLayered, maxTextureCubemapLayered,
  maxSurface1D, maxSurface2D, maxSurface3D, maxSurface1DLayered, maxSurface2DLayered,
  maxSurfaceCubemap, maxSurfaceCubemapLayered, surfaceAlignment, concurrentKernels, pciDeviceID,
  pciDomainID, tccDriver, unifiedAddressing, persistingL2CacheMaxSize, streamPrioritiesSupported,
  globalL1CacheSupported, localL1CacheSupported, regsPerMultiprocessor, managedMemory,
  isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported,
  singleToDoublePrecisionPerfRatio, pageableMemoryAccess, concurrentManagedAccess,
  computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunch,
  cooperativeMultiDeviceLaunch, sharedMemPerBlockOptin, pageableMemoryAccessUsesHostPageTables,
  directManagedMemAccessFromHost, maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize,
  reservedSharedMemPerBlock, hostRegisterSupported, sparseCudaArraySupported,
  hostRegisterReadOnlySupported, timelineSemaphoreInteropSupported, memoryPoolsSupported,
  gpuDirectRDMASupported, gpuDirectRDMAFlushWritesOptions, gpuDirectRDMAWritesOrdering,
  memoryPoolSupportedHandleTypes, deferredMappingCudaArraySupported, ipcEventSupported,
  clusterLaunch, unifiedFunctionPointers, deviceNumaConfig, deviceNumaId, mpsEnabled, hostNumaId,
  hostNumaMultinodeIpcSupported, canTex2dGather, canUseStreamMemOpsV1, canUse64BitStreamMemOpsV1,
  canUseStreamWaitValueNorV1, canFlushRemoteWrites, virtualMemoryManagementSupported,
  handleTypePosixFileDescriptorSupported, handleTypeWin32HandleSupported,
  handleTypeWin32KmtHandleSupported, genericCompressionSupported, gpuDirectRdmaWithCudaVmmSupported,
  canUse64BitStreamMemOps, canUseStreamWaitValueNor, dmaBufSupported, memSyncDomainCount,
  tensorMapAccessSupported, handleTypeFabricSupported, multicastSupported, d3d12CigSupported,
  memDecompressAlgorithmMask, memDecompressMaximumLength, vulkanCigSupported,
  hostNumaVirtualMemoryManagementSupported, hostNumaMemoryPoolsSupported, hostMemoryPoolsSupported,
  hostVirtualMemoryManagementSupported, hostAllocDmaBufSupported,
  onlyPartialHostNativeAtomicSupported, nvLinkCount]
---
version: 1
name: 'AMD Instinct MI210'
vendor: amd
gfx: 'gfx90a:sramecc+:xnack-'
memory: 68702699520
source:
  - 'https://github.com/ROCm/ROCm/issues/5924'
  - 'https://github.com/ROCm/clr/blob/f9f995c6d0aecec28debd3db0f41df0c15ec003d/rocclr/device/device.cpp'
properties:
  warpSize: 64
  clockRate: 1700000
  multiProcessorCount: 104
  memoryClockRate: 1600000
  l2CacheSize: 8388608
  maxThreadsPerMultiProcessor: 2048
  maxSharedMemoryPerMultiProcessor: 65536
  asicRevision: 1
  pciChipId: 29711
  luidDeviceNodeMask: 0
  sharedMemPerBlock: 65536
  regsPerBlock: 65536
  memPitch: 2147483647
  maxThreadsPerBlock: 1024
  maxThreadsDim: [1024, 1024, 1024]
  maxGridSize: [2147483647, 65536, 65536]
  totalConstMem: 2147483647
  textureAlignment: 256
  texturePitchAlignment: 256
  deviceOverlap: 1
  kernelExecTimeoutEnabled: 0
  integrated: 0
  canMapHostMemory: 1
  computeMode: 0
  maxTexture1D: 16384
  maxTexture1DMipmap: 2147483647
  maxTexture1DLinear: 2147483647
  maxTexture2D: [16384, 16384]
  maxTexture2DMipmap: [0, 0]
  maxTexture2DLinear: [0, 0, 0]
  maxTexture2DGather: [0, 0]
  maxTexture3D: [16384, 16384, 8192]
  maxTexture3DAlt: [0, 0, 0]
  maxTextureCubemap: 0
  maxTexture1DLayered: [16384, 8192]
  maxTexture2DLayered: [16384, 16384, 8192]
  maxTextureCubemapLayered: [0, 0]
  maxSurface1D: 16384
  maxSurface2D: [16384, 16384]
  maxSurface3D: [16384, 16384, 8192]
  maxSurface1DLayered: [16384, 8192]
  maxSurface2DLayered: [16384, 16384, 8192]
  maxSurfaceCubemap: 0
  maxSurfaceCubemapLayered: [0, 0]
  surfaceAlignment: 256
  concurrentKernels: 1
  ECCEnabled: 0
  pciBusID: 1
  pciDeviceID: 0
  pciDomainID: 0
  tccDriver: 0
  asyncEngineCount: 8
  unifiedAddressing: 0
  memoryBusWidth: 4096
  persistingL2CacheMaxSize: 8388608
  streamPrioritiesSupported: 1
  globalL1CacheSupported: 1
  localL1CacheSupported: 1
  sharedMemPerMultiprocessor: 6815744
  regsPerMultiprocessor: 65536
  managedMemory: 1
  isMultiGpuBoard: 0
  multiGpuBoardGroupID: 0
  hostNativeAtomicSupported: 0
  singleToDoublePrecisionPerfRatio: 0
  pageableMemoryAccess: 0
  concurrentManagedAccess: 1
  computePreemptionSupported: 0
  canUseHostPointerForRegisteredMem: 0
  cooperativeLaunch: 1
  cooperativeMultiDeviceLaunch: 1
  sharedMemPerBlockOptin: 65536
  pageableMemoryAccessUsesHostPageTables: 0
  directManagedMemAccessFromHost: 0
  maxBlocksPerMultiProcessor: 2
  accessPolicyMaxWindowSize: 0
  reservedSharedMemPerBlock: 0
  hostRegisterSupported: 1
  hostRegisterReadOnlySupported: 0
  timelineSemaphoreInteropSupported: 0
  memoryPoolsSupported: 1
  gpuDirectRDMASupported: 0
  gpuDirectRDMAFlushWritesOptions: 0
  gpuDirectRDMAWritesOrdering: 0
  memoryPoolSupportedHandleTypes: 0
  ipcEventSupported: 1
  clusterLaunch: 0
  unifiedFunctionPointers: 0
  sparseHipArraySupported: 0
  deferredMappingHipArraySupported: 0
  clockInstructionRate: 1000000
  arch: 38911
  cooperativeMultiDeviceUnmatchedFunc: 1
  cooperativeMultiDeviceUnmatchedGridDim: 1
  cooperativeMultiDeviceUnmatchedBlockDim: 1
  cooperativeMultiDeviceUnmatchedSharedMem: 1
  isLargeBar: 1
  gcnArch: 910
  virtualMemoryManagementSupported: 1
  canUseStreamWaitValue: 1
  imageSupport: 1
  physicalMultiProcessorCount: 104
  fineGrainSupport: 1
  wallClockRate: 100000
  numberOfXccs: 1
  maxAvailableVgprsPerThread: 512
# No source gives these: they follow from the architecture or the product.
derived: [
  luidDeviceNodeMask, sharedMemPerBlock, regsPerBlock, memPitch, maxThreadsPerBlock, maxThreadsDim,
  maxGridSize, totalConstMem, textureAlignment, texturePitchAlignment, deviceOverlap,
  kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode, maxTexture1D,
  maxTexture1DMipmap, maxTexture1DLinear, maxTexture2D, maxTexture2DMipmap, maxTexture2DLinear,
  maxTexture2DGather, maxTexture3D, maxTexture3DAlt, maxTextureCubemap, maxTexture1DLayered,
  maxTexture2DLayered, maxTextureCubemapLayered, maxSurface1D, maxSurface2D, maxSurface3D,
  maxSurface1DLayered, maxSurface2DLayered, maxSurfaceCubemap, maxSurfaceCubemapLayered,
  surfaceAlignment, concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver,
  asyncEngineCount, unifiedAddressing, memoryBusWidth, persistingL2CacheMaxSize,
  streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported,
  sharedMemPerMultiprocessor, regsPerMultiprocessor, managedMemory, isMultiGpuBoard,
  multiGpuBoardGroupID, hostNativeAtomicSupported, singleToDoublePrecisionPerfRatio,
  pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported,
  canUseHostPointerForRegisteredMem, cooperativeLaunch, cooperativeMultiDeviceLaunch,
  sharedMemPerBlockOptin, pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
  maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize, reservedSharedMemPerBlock,
  hostRegisterSupported, hostRegisterReadOnlySupported, timelineSemaphoreInteropSupported,
  memoryPoolsSupported, gpuDirectRDMASupported, gpuDirectRDMAFlushWritesOptions,
  gpuDirectRDMAWritesOrdering, memoryPoolSupportedHandleTypes, ipcEventSupported, clusterLaunch,
  unifiedFunctionPointers, sparseHipArraySupported, deferredMappingHipArraySupported,
  clockInstructionRate, arch, cooperativeMultiDeviceUnmatchedFunc,
  cooperativeMultiDeviceUnmatchedGridDim, cooperativeMultiDeviceUnmatchedBlockDim,
  cooperativeMultiDeviceUnmatchedSharedMem, isLargeBar, gcnArch, virtualMemoryManagementSupported,
  canUseStreamWaitValue, imageSupport, physicalMultiProcessorCount, fineGrainSupport, wallClockRate,
  numberOfXccs, maxAvailableVgprsPerThread]
