version: 1
name: AMD Instinct MI60 / MI50
vendor: amd
gfx: "gfx906:sramecc+:xnack-"
memory: 32752MiB
source:
  - https://github.com/ROCm/ROCm/issues/5924
  - https://github.com/gpustack/gpustack/issues/3509
  - https://github.com/ROCm/clr/blob/f9f995c6d0aecec28debd3db0f41df0c15ec003d/rocclr/device/device.cpp
properties:
  multiProcessorCount: 60
  clockRate: 1725000
  memoryClockRate: 1000000
  memoryBusWidth: 4096
  l2CacheSize: 8388608
  warpSize: 64
  maxThreadsPerMultiProcessor: 2560
  maxSharedMemoryPerMultiProcessor: 65536
  pciChipId: 0x66a1
  asicRevision: 1
