# To word the error PyTorch asks NVML for the GPU's processes, which Jetson and MIG do not list.
name: PyTorch raises OutOfMemoryError when an allocation fails
matrix:
  include:
    - in: torch-2.4
      torch: 2.4.0
      gpu: orin
      xfail:
        reason: https://github.com/pytorch/pytorch/issues/185240
        match: &assert NVML_SUCCESS == r INTERNAL ASSERT FAILED.*CUDACachingAllocator
    - in: torch-2.11
      torch: 2.11.0
      gpu: &mig "a100:mig=3g.40gb"
      xfail: {reason: "https://github.com/pytorch/pytorch/issues/197312", match: *assert}
    - {in: torch-2.4, torch: 2.4.0, gpu: a100}
    - {in: torch-2.11, torch: 2.11.0, gpu: a100}
    - {in: torch, torch: 2.15.0, gpu: orin}
    - {in: torch, torch: 2.15.0, gpu: *mig}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: torch==${{ matrix.torch }}
setup: import torch
steps:
  - python: torch.empty(1 << 40, dtype=torch.uint8, device="cuda")
    raises: torch.OutOfMemoryError
