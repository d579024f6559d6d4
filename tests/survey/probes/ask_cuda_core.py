"""cuda.core's list of devices. Its way to say "no" is an exception of CUDA's or of the loader's."""

from cuda.core import Device
from cuda.core._utils.cuda_utils import CUDAError

try:
    devices = Device.get_all_devices()
except (CUDAError, RuntimeError) as error:
    print("0 GPUs:", type(error).__name__)
else:
    print(len(devices), "GPUs:", *sorted({device.arch for device in devices}))
