# Its defaults for the prefill's chunks, the CUDA graphs and the memory to take follow this figure.
name: SGLang takes the memory of the GPU that it may use
matrix:
  include:
    - gpu: h100+T400 4GB
      xfail:
        reason: it takes the least that nvidia-smi lists, visible or not
        match: expected 80, got 4
    - gpu: h100:count=2
env: {CUDA_VISIBLE_DEVICES: 0, CUDA_DEVICE_ORDER: PCI_BUS_ID, DO_NOT_TRACK: 1, HF_HUB_OFFLINE: 1}
interpreter: ${{ env.ENVS || 'envs' }}/survey-sglang/bin/python
requires: sglang>=1.0.1
setup: import torch
steps:
  - python: |
      from sglang.srt.utils.device import get_device_memory_capacity
      round(get_device_memory_capacity("cuda") / 1024)
    returns: 80
