summary: "With :library=NAME or :symbol=NAME, that library or symbol does not exist"
example: missing:library=libnvidia-ml.so.1
shows: {cudart: 0, nvml: null, nvidia-smi: 12}
