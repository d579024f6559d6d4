summary: "The toolkit's stub libraries stand where the driver should be"
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 34, nvml: 9, nvidia-smi: null}
