# The 32 GB module. Clocks and bus width are as CUDA reports them, not as on the data sheet.
version: 1
name: Orin
aliases: [jetson-agx-orin, jetson-orin, agx-orin]
vendor: nvidia
cc: "8.7"
memory: 32110190592
driver: "13.0"
source:
  - https://github.com/star-whale/docs/blob/4d8f6fd35ed490e80a17acc16e5a44f4be3fe6c8/docs/evaluation/heterogeneous/node-able.md
properties:
  multiProcessorCount: 16
  clockRate: 1300000
  memoryClockRate: 1300000
  memoryBusWidth: 128
  l2CacheSize: 4194304
  warpSize: 32
  maxThreadsPerMultiProcessor: 1536
  sharedMemPerMultiprocessor: 167936
  integrated: 1
  asyncEngineCount: 2
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 0
  pciBusID: 0
