# A DGX Station: a display card comes first on the bus, and CUDA puts the faster GB300 first.
name: vLLM and PyTorch mean the same GPU by device 0
matrix:
  include:
    - in: torch-2.13
      gpu: rtx-pro-6000:multiProcessorCount=70+gb300
      xfail:
        reason: https://github.com/vllm-project/vllm/pull/53834
        match: got DeviceCapability\(major=12, minor=0\)
    - {in: torch-2.13, gpu: gb300}
env: {CUDA_DEVICE_ORDER: null}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: vllm==0.28.0
setup: import torch
steps:
  - python: torch.cuda.get_device_capability(0)
    returns: [10, 3]
  - python: |
      from vllm.platforms import current_platform
      current_platform.get_device_capability()
    returns: [10, 3]
