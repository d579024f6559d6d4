summary: "No driver is installed: libcuda, NVML and nvidia-smi are absent"
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 35, nvml: null, nvidia-smi: null}
