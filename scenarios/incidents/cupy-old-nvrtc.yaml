# NVRTC 12.6 ends at sm_90. CuPy builds that, which Blackwell cannot load.
name: CuPy builds a kernel that the GPU can load
matrix:
  include:
    - in: cupy-13.4
      gpu: rtx-5090
      xfail:
        reason: https://github.com/cupy/cupy/issues/9121
        match: "CUDADriverError: CUDA_ERROR_NO_BINARY_FOR_GPU"
    - {in: cupy-13.4, gpu: h100}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: [cupy-cuda12x==13.4.1, nvidia-cuda-nvrtc-cu12==12.6.77]
env:
  CUPY_CACHE_IN_MEMORY: 1
setup: |
  import ctypes, nvidia.cuda_nvrtc
  for name in "libnvrtc-builtins.so.12.6", "libnvrtc.so.12":  # CuPy 13 does not look in wheels.
      ctypes.CDLL(f"{nvidia.cuda_nvrtc.__path__[0]}/lib/{name}")
  import cupy
steps:
  - python: cupy.arange(5).shape
    returns: [5]
    calls: {cuLaunchKernel*: 1}
