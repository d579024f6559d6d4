summary: "Another process has taken all of a GPU's memory"
order: 110
gpu: {full: true}
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 2, nvml: 0, nvidia-smi: 0}
