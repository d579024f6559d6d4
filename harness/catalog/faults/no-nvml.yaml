summary: "CUDA works, and NVML is absent, as in a container without the utility capability"
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 0, nvml: null, nvidia-smi: 12}
