"""Whether Scalene would profile the GPUs, and one sample."""

from scalene.scalene_nvidia_gpu import ScaleneNVIDIAGPU

gpus = ScaleneNVIDIAGPU()
print(gpus.get_num_cores() if gpus.has_gpu() else 0, "GPUs:", *gpus.get_stats())
