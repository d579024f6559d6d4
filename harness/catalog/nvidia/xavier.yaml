version: 1
name: Xavier
aliases: [jetson-agx-xavier, jetson-xavier]
vendor: nvidia
cc: "7.2"
memory: 32496091136
driver: "11.4"
source:
  - https://github.com/OE4T/meta-tegra/pull/1282
properties:
  multiProcessorCount: 8
  clockRate: 1377000
  memoryClockRate: 675000
  memoryBusWidth: 256
  l2CacheSize: 524288
  warpSize: 32
  maxThreadsPerMultiProcessor: 2048
  sharedMemPerMultiprocessor: 98304
  integrated: 1
  asyncEngineCount: 1
