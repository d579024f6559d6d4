version: 1
name: NVIDIA GeForce RTX 3090
aliases: ["3090"]
vendor: nvidia
cc: "8.6"
memory: 25327697920
driver: "13.0"
source:
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/RTX3090_deviceQuery.py
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/RTX3090_smi.py
properties:
  multiProcessorCount: 82
  clockRate: 1695000
  memoryClockRate: 9751000
  memoryBusWidth: 384
  l2CacheSize: 6291456
  warpSize: 32
  maxThreadsPerMultiProcessor: 1536
  sharedMemPerMultiprocessor: 102400
  integrated: 0
  asyncEngineCount: 2
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 0
  pciBusID: 65
  gpuPciDeviceID: 0x220410de
  gpuPciSubsystemID: 0x403b1458
  nvmlTotalMem: 24576MiB
  maxClockRate: 2100000
  powerLimit: 350000
