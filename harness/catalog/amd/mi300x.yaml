# ROCm 6.2.4 reports 4 MiB of L2 instead.
version: 1
name: AMD Instinct MI300X
aliases: [mi300]
vendor: amd
gfx: "gfx942:sramecc+:xnack-"
memory: 196592MiB
source:
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/MI300X_deviceQuery.py
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/MI300X_x4_rocminfo.py
  - https://github.com/ROCm/ROCm/issues/4203
properties:
  multiProcessorCount: 304
  clockRate: 2100000
  memoryClockRate: 1300000
  memoryBusWidth: 8192
  l2CacheSize: 33554432
  warpSize: 64
  maxThreadsPerMultiProcessor: 2048
  maxSharedMemoryPerMultiProcessor: 65536
  pciChipId: 0x74a1
  asicRevision: 1
  asyncEngineCount: 8
  pciBusID: 5
  isLargeBar: 1
