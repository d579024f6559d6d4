# CUDA_HOME names a folder without nvcc, so FlashInfer takes PyTorch's toolkit version, 12.8.
name: FlashInfer does not take a new GPU for one older than sm75
matrix:
  include:
    - in: torch-2.8
      flashinfer: 0.6.11.post2
      gpu: rtx-5090
      xfail:
        reason: https://github.com/flashinfer-ai/flashinfer/issues/3675
        match: FlashInfer requires GPUs with sm75 or higher
    - {in: torch-2.8, flashinfer: 0.6.11.post2, gpu: h100}
    - {in: torch-2.9, flashinfer: 0.7.8, gpu: rtx-5090}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: flashinfer-python==${{ matrix.flashinfer }}
env: {CUDA_HOME: ., FLASHINFER_CUDA_ARCH_LIST: null}
setup: import torch
steps:
  - python: |
      from flashinfer.jit.core import check_cuda_arch
      check_cuda_arch()
