"""The GPUs that a Comet experiment records as it starts."""

from comet_ml.system.gpu import gpu_logging

gpus = gpu_logging.get_gpu_static_info() if gpu_logging.is_gpu_details_available() else []
print(len(gpus), "GPUs")
