summary: "The driver is installed, and finds no GPU"
order: 10
absent: [gpus]
init: {cuda: CUDA_ERROR_NO_DEVICE, hip: hipErrorNoDevice}
rank: 50
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 100, nvml: 0, nvidia-smi: 6}
