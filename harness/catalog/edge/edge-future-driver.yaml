summary: "An H100 under a driver for CUDA 14.0"
gpu: h100:driver=14.0
