# One of the two dies of a module, which HIP lists as two GPUs.
version: 1
name: AMD Instinct MI250X
aliases: [mi250]
vendor: amd
gfx: "gfx90a:sramecc+:xnack-"
memory: 65520MiB
source:
  - https://github.com/ROCm/xla/blob/183fa00cb5d82384463a1a7aed1ab06bc9026974/xla/backends/gpu/target_config/specs/mi200.txtpb
properties:
  multiProcessorCount: 110
  clockRate: 1700000
  l2CacheSize: 8388608
  warpSize: 64
  maxThreadsPerMultiProcessor: 2048
  maxSharedMemoryPerMultiProcessor: 65536
  sharedMemPerBlockOptin: 65536
  memoryClockRate: 1600000
  memoryBusWidth: 4096
  pciChipId: 0x7408
derived:
  - memoryClockRate
  - memoryBusWidth
  - pciChipId
