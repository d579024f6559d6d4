version: 1
name: AMD Radeon RX 6900 XT
aliases: [6900xt]
vendor: amd
gfx: "gfx1030"
memory: 16368MiB
source:
  - https://github.com/ROCm/ROCm/issues/4452
  - https://github.com/ROCm/clr/blob/f9f995c6d0aecec28debd3db0f41df0c15ec003d/rocclr/device/device.cpp
properties:
  multiProcessorCount: 40
  clockRate: 2660000
  l2CacheSize: 4194304
  warpSize: 32
  maxSharedMemoryPerMultiProcessor: 65536
  memoryClockRate: 1000000
  memoryBusWidth: 256
  pciChipId: 0x73bf
derived:
  - memoryClockRate
  - memoryBusWidth
  - pciChipId
