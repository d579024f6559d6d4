summary: "CUDA fails to start for no stated reason, as after a suspend"
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 999, nvml: 0, nvidia-smi: 0}
