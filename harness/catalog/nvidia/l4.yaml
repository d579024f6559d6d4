version: 1
name: NVIDIA L4
vendor: nvidia
cc: "8.9"
memory: 23570219008
driver: "13.0"
source:
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/L4_deviceQuery.py
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/L4_smi.py
properties:
  multiProcessorCount: 58
  clockRate: 2040000
  memoryClockRate: 6251000
  memoryBusWidth: 192
  l2CacheSize: 50331648
  warpSize: 32
  maxThreadsPerMultiProcessor: 1536
  sharedMemPerMultiprocessor: 102400
  integrated: 0
  asyncEngineCount: 2
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 1
  pciBusID: 1
  gpuPciDeviceID: 0x27b810de
  gpuPciSubsystemID: 0x16ca10de
  nvmlTotalMem: 23034MiB
  maxClockRate: 2040000
  powerLimit: 72000
