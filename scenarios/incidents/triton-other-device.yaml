# As with a model that is spread over two GPUs. Triton launches on the current one.
name: Triton launches a kernel on a tensor of the second GPU
matrix:
  include:
    - in: torch-2.4
      triton: 3.0.0
      current: 0
      xfail:
        reason: https://github.com/triton-lang/triton/issues/5205
        match: 'Pointer argument \(at 0\) cannot be accessed from Triton \(cpu tensor\?\)'
    - {in: torch-2.4, triton: 3.0.0, current: 1}
gpu: a100:count=2
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: ["triton==${{ matrix.triton }}", gcc]
setup: |
  import torch
  from triton_kernel import store_one
steps:
  - python: |
      tensors = [torch.empty(1, dtype=torch.int32, device=index) for index in (0, 1)]
      torch.cuda.set_device(${{ matrix.current }})
      store_one[(1,)](tensors[1])
    calls: {cuLaunchKernel*: 1}
