"""DeepSpeed's choice of accelerator, and what ZeRO's optimizer asks of it as it is made."""

from deepspeed.accelerator import get_accelerator

accelerator = get_accelerator()
accelerator.available_memory()
name = accelerator.device_name()
print(accelerator.device_count() if name == "cuda" else 0, "GPUs:", name)
