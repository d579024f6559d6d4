summary: "Compute capability 12.10, which is neither 12.1 nor 130"
gpu: rtx-pro-6000:cc=12.10:name=NVIDIA Made-Up Tenth Minor:gpuPciDeviceID=0x7f0210de
