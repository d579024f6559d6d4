# An APU: its memory varies with the machine.
version: 1
name: Radeon 8060S Graphics
aliases: [radeon-8060s]
vendor: amd
gfx: "gfx1151"
memory: 67149672448
source:
  - https://github.com/ROCm/ROCm/issues/5807
  - https://github.com/datawhalechina/hello-rocm/blob/059d0bee5fc38179eed29439713c6bf335fd93db/docs/en/02-fine-tune/index.md
properties:
  multiProcessorCount: 20
  clockRate: 2900000
  memoryClockRate: 800000
  memoryBusWidth: 512
  l2CacheSize: 2097152
  warpSize: 32
  maxThreadsPerMultiProcessor: 2048
  maxSharedMemoryPerMultiProcessor: 65536
  pciChipId: 0x1586
  integrated: 1
derived:
  - integrated
