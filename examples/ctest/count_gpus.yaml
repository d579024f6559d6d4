name: a broken machine has no GPUs
matrix: {gpu: [thor, h100], fault: [no-gpu, no-driver, stub-driver]}
steps:
  - run: ["${{ env.COUNT_GPUS }}"]
    stdout: ^0 GPUs
