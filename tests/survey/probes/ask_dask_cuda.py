"""What LocalCUDACluster asks before it starts a worker for each GPU."""

import os

import pynvml
from dask_cuda import utils

try:
    count = utils.get_n_gpus()
except pynvml.NVMLError:
    count = 0
visible = os.environ.get("CUDA_VISIBLE_DEVICES", list(range(count)))
for worker in range(count):
    device = utils.nvml_device_index(worker, visible)
    utils.parse_device_memory_limit("default", device_index=device)
    utils.get_cpu_affinity(device)
print(count, "GPUs")
