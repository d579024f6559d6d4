"""The build of PyTorch that torchruntime would install, which it picks by the PCI bus."""

from torchruntime.device_db import get_gpus
from torchruntime.platform_detection import get_torch_platform

gpus = get_gpus()
platform = get_torch_platform(gpus)
print(len(gpus) if platform != "cpu" else 0, "GPUs:", platform)
