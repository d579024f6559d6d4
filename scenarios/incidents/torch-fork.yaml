# This needs no special machine: a child cannot use CUDA once its parent has started the driver.
name: a child can use the GPU after its parent has counted the devices
matrix:
  include:
    - in: torch-2.13
      torch: 2.13.0
      module: get_device_module()
      xfail:
        reason: https://github.com/pytorch/pytorch/issues/190708
        match: "AcceleratorError: CUDA error: initialization error"
    - {in: torch-2.13, torch: 2.13.0, module: cuda}
    - {in: torch, torch: 2.15.0, module: get_device_module()}
gpu: h100:count=4
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: torch==${{ matrix.torch }}
setup: import multiprocessing, torch
steps:
  - python: torch.${{ matrix.module }}.device_count()
    returns: 4
  - python: |
      child = multiprocessing.get_context("fork").Process(target=lambda: torch.rand(3, device="cuda"))
      child.start()
      child.join()
      child.exitcode
    returns: 0
