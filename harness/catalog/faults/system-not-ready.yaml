summary: "An NVSwitch machine whose fabric manager is not running"
order: 60
absent: [fabric]
init: {cuda: CUDA_ERROR_SYSTEM_NOT_READY, hip: hipErrorNoDevice}
rank: 60
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 802, nvml: 0, nvidia-smi: 0}
