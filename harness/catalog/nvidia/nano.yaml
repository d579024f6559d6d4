# CUDA really reports a memory clock of 13 MHz.
version: 1
name: NVIDIA Tegra X1
aliases: [jetson-nano]
vendor: nvidia
cc: "5.3"
memory: 4148756480
driver: "10.2"
source:
  - https://github.com/NTNU-HPC-Lab/LS-CAT/blob/5169c64f829e93d5645e51a61f555e7617718f01/data/kernels/6430/0/cuda_hello.cu
properties:
  multiProcessorCount: 1
  clockRate: 922000
  memoryClockRate: 13000
  memoryBusWidth: 64
  l2CacheSize: 262144
  warpSize: 32
  maxThreadsPerMultiProcessor: 2048
  integrated: 1
