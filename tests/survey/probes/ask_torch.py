"""PyTorch's test for a GPU, and what programs ask next."""

import torch

count = torch.cuda.device_count() if torch.cuda.is_available() else 0
capabilities = sorted({torch.cuda.get_device_capability(n) for n in range(count)})
print(count, "GPUs:", *capabilities, torch.cuda.is_bf16_supported(including_emulation=False))
