"""What `device_map="auto"` and `Accelerator()` ask of Accelerate."""

from accelerate import PartialState
from accelerate.utils import get_max_memory

usable = [device for device in get_max_memory() if device != "cpu"]
print(len(usable), "GPUs:", PartialState().device)
