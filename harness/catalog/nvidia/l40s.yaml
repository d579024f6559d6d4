version: 1
name: NVIDIA L40S
vendor: nvidia
cc: "8.9"
memory: 47803596800
driver: "13.0"
source:
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/L40S_deviceQuery.py
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/L40S_smi.py
properties:
  multiProcessorCount: 142
  clockRate: 2520000
  memoryClockRate: 9001000
  memoryBusWidth: 384
  l2CacheSize: 100663296
  warpSize: 32
  maxThreadsPerMultiProcessor: 1536
  sharedMemPerMultiprocessor: 102400
  integrated: 0
  asyncEngineCount: 2
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 1
  pciBusID: 161
  gpuPciDeviceID: 0x26b910de
  gpuPciSubsystemID: 0x185110de
  nvmlTotalMem: 46068MiB
  maxClockRate: 2520000
  powerLimit: 350000
