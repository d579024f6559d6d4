summary: "The libraries were upgraded and the kernel module was not"
order: 50
module: "450.80.02"
init:
  cuda: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
  hip: hipErrorNoDevice
  nvml: NVML_ERROR_LIB_RM_VERSION_MISMATCH
rank: 40
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 803, nvml: 18, nvidia-smi: 18}
