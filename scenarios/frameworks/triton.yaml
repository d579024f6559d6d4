name: Triton compiles with the real ptxas for the current GPU, and launches
requires: [triton==3.9.0, torch==2.15.0, gcc]
matrix:
  include:
    - {gpu: thor, arch: 110}
    - {gpu: h100, arch: 90}
    - {gpu: a100+h100, current_device: 1, arch: 80}
    - {gpu: h100, fault: no-nvml, arch: 90}
timeout: 300
setup: |
  import os, tempfile
  import torch
  from triton_kernel import store_one
steps:
  - python: |
      with tempfile.TemporaryDirectory() as os.environ["TRITON_CACHE_DIR"]:
          compiled = store_one[(1,)](torch.empty(1, dtype=torch.int32, device="cuda"))
      compiled.metadata.target.arch
    returns: ${{ matrix.arch }}
    calls: {cuLaunchKernel*: 1}
---
name: Triton finds no driver on a broken machine
requires: [triton==3.9.0, torch==2.15.0]
gpu: h100
matrix:
  fault: [no-gpu, no-driver, stub-driver, old-driver, driver-mismatch, system-not-ready,
          unknown-error, gpu-lost]
setup: import torch, triton
steps:
  - python: triton.runtime.driver.active.get_current_target()
    raises: RuntimeError
---
name: Triton cannot launch on a GPU that turns bad
requires: [triton==3.9.0, torch==2.15.0, gcc]
gpu: h100
matrix: {trouble: [ecc-error, gpu-lost]}
timeout: 300
setup: |
  import os, tempfile
  import torch
  from triton_kernel import store_one
steps:
  - python: out = torch.empty(1, dtype=torch.int32, device="cuda")
  - fault: ${{ matrix.trouble }}
  - python: |
      with tempfile.TemporaryDirectory() as os.environ["TRITON_CACHE_DIR"]:
          store_one[(1,)](out)
    raises: RuntimeError
    match: ECC|unknown error
