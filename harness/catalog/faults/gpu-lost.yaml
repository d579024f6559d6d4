summary: "A GPU has fallen off the bus"
order: 90
gpu: {lost: true}
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 999, nvml: 15, nvidia-smi: 15}
