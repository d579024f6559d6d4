summary: "A GPU has an uncorrectable ECC error"
order: 120
gpu: {ecc_errors: 1, work_error: CUDA_ERROR_ECC_UNCORRECTABLE}
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 214, nvml: 0, nvidia-smi: 0}
