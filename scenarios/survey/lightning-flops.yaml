# ThroughputMonitor divides by this figure to give the model's use of the GPU.
name: Lightning does not take one GPU's peak speed for another's
matrix:
  include:
    - gpu: RTX A1000
      other: a100
      xfail: &bug
        reason: 'it looks for "a100", "l4" and the rest anywhere in the name'
        match: expected False, got True
    - {gpu: l40s, other: l4, xfail: *bug}
    - {gpu: RTX A6000, other: a100}
interpreter: ${{ env.ENVS || 'envs' }}/survey-torch/bin/python
requires: lightning>=2.6.6
setup: import torch, torch._dynamo
steps:
  - python: |
      from lightning.fabric.utilities.throughput import _CUDA_FLOPS, get_available_flops
      get_available_flops(torch.device("cuda"), torch.half) == _CUDA_FLOPS["${{ matrix.other }}"][torch.half]
    returns: false
