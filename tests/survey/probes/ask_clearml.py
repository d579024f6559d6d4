"""What ClearML's resource monitor asks. On any exception, it stops watching the GPUs."""

from clearml.utilities.gpu import gpustat

try:
    gpus = gpustat.new_query(per_process_stats=True).gpus
except Exception as error:
    print("0 GPUs:", repr(error))
else:
    print(len(gpus), "GPUs")
