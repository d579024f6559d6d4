"""The device that Ultralytics takes by default, and for `device=-1`, the idlest GPU."""

from ultralytics.utils.torch_utils import select_device

default, idlest = (select_device(device, verbose=False) for device in ("", "-1"))
print(int(default.type == "cuda"), "GPUs:", default, idlest)
