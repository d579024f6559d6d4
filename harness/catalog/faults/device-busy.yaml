summary: "Another process holds a GPU in exclusive mode"
order: 100
gpu: {held: true}
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 46, nvml: 0, nvidia-smi: 0}
