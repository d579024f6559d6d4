summary: "The driver fails to start and gives no reason"
order: 70
init: {cuda: CUDA_ERROR_UNKNOWN, hip: hipErrorUnknown, nvml: NVML_ERROR_UNKNOWN}
rank: 70
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 999, nvml: 999, nvidia-smi: 255}
