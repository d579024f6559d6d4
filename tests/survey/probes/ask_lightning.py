"""Lightning's choice of accelerator, and the peak speed against which it measures throughput."""

import torch
from lightning.fabric import Fabric
from lightning.fabric.utilities.throughput import get_available_flops

fabric = Fabric(accelerator="auto", devices=1)
fabric.launch()
count = fabric.accelerator.auto_device_count() if fabric.device.type == "cuda" else 0
print(count, "GPUs:", get_available_flops(fabric.device, torch.float16))
