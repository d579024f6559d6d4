"""What the gpustat command does. It reports NVML's errors as its own."""

import io

import gpustat
import pynvml

try:
    gpus = gpustat.new_query()
except pynvml.NVMLError as error:
    print("0 GPUs:", error)
else:
    gpus.print_formatted(io.StringIO(), show_power=True, show_fan_speed=True)
    print(len(gpus), "GPUs")
