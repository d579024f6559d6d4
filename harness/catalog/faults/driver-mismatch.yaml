summary: "The libraries were upgraded and the kernel module was not"
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 803, nvml: 18, nvidia-smi: 18}
