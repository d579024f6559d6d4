version: 1
name: AMD Instinct MI355X
vendor: amd
gfx: "gfx950:sramecc+:xnack-"
memory: 294896MiB
source:
  - https://github.com/ROCm/rocm-libraries/issues/9055
  - https://github.com/unslothai/unsloth/pull/4051
properties:
  multiProcessorCount: 256
  clockRate: 2400000
  l2CacheSize: 4194304
  warpSize: 64
  pciChipId: 0x75a3
  asicRevision: 0
  memoryClockRate: 2000000
  memoryBusWidth: 8192
derived:
  - memory
  - memoryClockRate
  - memoryBusWidth
