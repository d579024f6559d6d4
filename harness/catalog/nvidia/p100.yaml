version: 1
name: Tesla P100-SXM2-16GB
aliases: [p100-sxm2-16gb]
vendor: nvidia
cc: "6.0"
memory: 17066885120
driver: "12.9"
source:
  - https://github.com/ROCm/xla/blob/183fa00cb5d82384463a1a7aed1ab06bc9026974/xla/backends/gpu/target_config/specs/p100.txtpb
properties:
  multiProcessorCount: 56
  clockRate: 1480500
  memoryClockRate: 715000
  l2CacheSize: 4194304
  warpSize: 32
  maxThreadsPerMultiProcessor: 2048
  sharedMemPerMultiprocessor: 65536
  sharedMemPerBlockOptin: 49152
  memoryBusWidth: 4096
  powerLimit: 300000
  gpuPciDeviceID: 0x15f910de
derived:
  - memoryBusWidth
  - powerLimit
  - gpuPciDeviceID
