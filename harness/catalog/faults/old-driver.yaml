summary: "The driver is R470 (CUDA 11.4), too old for CUDA 12 and 13"
order: 40
driver: "11.4"
init: {hip: hipErrorNoDevice}
rank: 80
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 35, nvml: 0, nvidia-smi: 0}
