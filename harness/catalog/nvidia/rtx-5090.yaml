version: 1
name: NVIDIA GeForce RTX 5090
aliases: ["5090"]
vendor: nvidia
cc: "12.0"
memory: 33680457728
driver: "13.0"
source:
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/RTX5090_deviceQuery.py
  - https://github.com/thamada/gls/blob/e20f22d0eec076b6eeed628fdb1312d84a6fb663/gls/RTX5090_smi.py
properties:
  multiProcessorCount: 170
  clockRate: 2407000
  memoryClockRate: 14001000
  memoryBusWidth: 512
  l2CacheSize: 100663296
  warpSize: 32
  maxThreadsPerMultiProcessor: 1536
  sharedMemPerMultiprocessor: 102400
  integrated: 0
  asyncEngineCount: 2
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 0
  pciBusID: 2
  gpuPciDeviceID: 0x2b8510de
  gpuPciSubsystemID: 0xf3181569
  nvmlTotalMem: 32607MiB
  maxClockRate: 3090000
  powerLimit: 575000
