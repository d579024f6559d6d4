version: 1
name: NVIDIA GeForce RTX 4090
aliases: ["4090"]
vendor: nvidia
cc: "8.9"
memory: 25386352640
driver: "13.0"
source:
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/RTX4090_deviceQuery.py
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/RTX4090_smi.py
properties:
  multiProcessorCount: 128
  clockRate: 2520000
  memoryClockRate: 10501000
  memoryBusWidth: 384
  l2CacheSize: 75497472
  warpSize: 32
  maxThreadsPerMultiProcessor: 1536
  sharedMemPerMultiprocessor: 102400
  integrated: 0
  asyncEngineCount: 2
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 0
  pciBusID: 1
  gpuPciDeviceID: 0x268410de
  gpuPciSubsystemID: 0xf29710b0
  nvmlTotalMem: 24564MiB
  maxClockRate: 3105000
  powerLimit: 450000
