name: Triton's own ptxas knows the GPU
matrix:
  include:
    - in: torch-2.11
      triton: 3.6.0
      gpu: thor
      xfail:
        reason: https://github.com/triton-inference-server/server/issues/8632
        match: Value 'sm_110a' is not defined for option 'gpu-name'
    - in: torch-2.9
      triton: 3.5.1
      gpu: gb10
      xfail:
        reason: https://github.com/triton-lang/triton/issues/8539
        match: Value 'sm_121a' is not defined for option 'gpu-name'
    - {in: torch-2.11, triton: 3.6.0, gpu: b200}
    - {in: torch-2.9, triton: 3.5.1, gpu: rtx-5090}
    - {in: torch-2.11, triton: 3.6.0, gpu: gb10}
    - {in: torch, triton: 3.9.0, gpu: thor}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: ["triton==${{ matrix.triton }}", gcc]
env: {TRITON_ALWAYS_COMPILE: 1, TRITON_PTXAS_PATH: null}
setup: |
  import torch
  from triton_kernel import store_one
steps:
  - python: store_one.warmup(torch.int32, grid=(1,)).asm["cubin"][1:4].decode()
    returns: ELF
