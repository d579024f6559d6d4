# Before driver R570, CUDA shows a process one MIG instance, while NVML counts both GPUs.
name: PyTorch starts on two GPUs in MIG mode
matrix:
  include:
    - in: torch-2.4
      torch: 2.4.0
      gpu: &mig "a100:count=2:mig=3g.40gb"
      xfail: &bug
        reason: https://github.com/pytorch/pytorch/issues/130181
        match: device >= 0 && device < num_gpus INTERNAL ASSERT FAILED
    - {in: torch-2.4, torch: 2.4.0, gpu: "a100:count=2"}
    # Later wheels need R580, so a rule gives them the count of the older driver.
    - {in: torch-2.11, torch: 2.11.0, gpu: *mig, driver: "13.0", fault: &one "cudaGetDeviceCount:value=1", xfail: *bug}
    - {in: torch-2.13, torch: 2.13.0, gpu: *mig, driver: "13.0", fault: *one}
driver: "550.54"
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: torch==${{ matrix.torch }}
setup: import torch
steps:
  - python: str(torch.empty(1, device="cuda").device)
    returns: cuda:0
