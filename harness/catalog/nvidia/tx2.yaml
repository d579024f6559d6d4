version: 1
name: NVIDIA Tegra X2
aliases: [jetson-tx2]
vendor: nvidia
cc: "6.2"
memory: 8223334400
driver: "10.2"
source:
  - https://github.com/kozyilmaz/nvidia-jetson-rt/blob/87c91b1b02d18964ddec86bc1785987b6fd17e12/docs/README.05-results.md
properties:
  multiProcessorCount: 2
  clockRate: 1301000
  memoryClockRate: 1600000
  memoryBusWidth: 128
  l2CacheSize: 524288
  warpSize: 32
  maxThreadsPerMultiProcessor: 2048
  integrated: 1
  asyncEngineCount: 1
  kernelExecTimeoutEnabled: 0
  ECCEnabled: 0
  pciBusID: 0
