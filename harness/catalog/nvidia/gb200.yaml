version: 1
name: NVIDIA GB200
vendor: nvidia
cc: "10.0"
memory: 188730MiB
driver: "13.0"
source:
  - https://github.com/ROCm/xla/blob/183fa00cb5d82384463a1a7aed1ab06bc9026974/xla/backends/gpu/target_config/specs/gb200.txtpb
properties:
  multiProcessorCount: 152
  clockRate: 2062000
  memoryClockRate: 3996000
  l2CacheSize: 135528448
  warpSize: 32
  maxThreadsPerMultiProcessor: 2048
  sharedMemPerMultiprocessor: 233472
  sharedMemPerBlockOptin: 232448
  memoryBusWidth: 7936
  powerLimit: 1200000
  nvLinkCount: 18
  gpuPciDeviceID: 0x294110de
  hostNativeAtomicSupported: 1
  pageableMemoryAccess: 1
  pageableMemoryAccessUsesHostPageTables: 1
  directManagedMemAccessFromHost: 1
derived:
  - memoryBusWidth
  - powerLimit
  - nvLinkCount
  - gpuPciDeviceID
  - hostNativeAtomicSupported
  - pageableMemoryAccess
  - pageableMemoryAccessUsesHostPageTables
  - directManagedMemAccessFromHost
