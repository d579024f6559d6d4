version: 1
name: NVIDIA A10
vendor: nvidia
cc: "8.6"
memory: 23595909120
driver: "13.0"
source:
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/A10_deviceQuery.py
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/A10_smi.py
properties:
  multiProcessorCount: 72
  clockRate: 1695000
  memoryClockRate: 6251000
  memoryBusWidth: 384
  l2CacheSize: 6291456
  warpSize: 32
  maxThreadsPerMultiProcessor: 1536
  sharedMemPerMultiprocessor: 102400
  integrated: 0
  asyncEngineCount: 2
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 1
  pciBusID: 8
  gpuPciDeviceID: 0x223610de
  gpuPciSubsystemID: 0x148210de
  nvmlTotalMem: 23028MiB
  maxClockRate: 1695000
  powerLimit: 150000
