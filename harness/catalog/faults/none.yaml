summary: "A healthy machine; as a step, lifts the earlier faults"
order: 0
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 0, nvml: 0, nvidia-smi: 0}
