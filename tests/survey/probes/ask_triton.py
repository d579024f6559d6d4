"""The target that Triton would compile for."""

import torch
import triton

if torch.cuda.is_available():
    print(torch.cuda.device_count(), "GPUs:", triton.runtime.driver.active.get_current_target())
else:
    print("0 GPUs")
