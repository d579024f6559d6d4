summary: "Compute capability 12.2, which runs the cubins of 12.0"
gpu: rtx-pro-6000:cc=12.2:name=NVIDIA Made-Up Next Minor:gpuPciDeviceID=0x7f0110de
