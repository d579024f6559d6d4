summary: "Compute capability 13.0, for which no program has a cubin"
gpu: b200:cc=13.0:name=NVIDIA Made-Up Next Major:gpuPciDeviceID=0x7f0010de
