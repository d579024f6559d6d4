"""What SGLang's server asks as it works out its defaults."""

import torch
from sglang.srt.utils import device

if device.is_cuda():
    answers = device.get_device_sm(), device.get_device_memory_capacity("cuda")
    print(torch.cuda.device_count(), "GPUs:", *answers)
else:
    print("0 GPUs")
