summary: "No driver is installed: libcuda, NVML and nvidia-smi are absent"
order: 20
absent: [driver, module]
init: {cuda: cudaErrorInsufficientDriver, hip: hipErrorNoDevice}
rank: 10
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 35, nvml: null, nvidia-smi: null}
