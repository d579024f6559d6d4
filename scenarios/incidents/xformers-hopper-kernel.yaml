name: xFormers runs attention with a kernel that suits the GPU
matrix:
  include:
    - in: torch-2.8
      xformers: 0.0.32.post2
      gpu: rtx-5090
      xfail:
        reason: https://github.com/facebookresearch/xformers/issues/1323
        match: 'hopper/flash_fwd_launch_template.h:\d+\): invalid argument'
    - {in: torch-2.8, xformers: 0.0.32.post2, gpu: h100}
    - {in: torch-2.9, xformers: 0.0.33.post2, gpu: rtx-5090}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: xformers==${{ matrix.xformers }}
setup: import torch
steps:
  - python: |
      from xformers.ops import memory_efficient_attention
      a = torch.empty(4, 128, 8, 64, dtype=torch.half, device="cuda")
      memory_efficient_attention(a, a, a).shape
    returns: [4, 128, 8, 64]
