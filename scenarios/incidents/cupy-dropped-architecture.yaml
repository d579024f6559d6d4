# NVRTC 13 starts at sm_75. CuPy asks it for sm_61 and passes on a complaint about an option.
name: CuPy asks NVRTC only for an architecture that it has
matrix:
  include:
    - in: cupy-13.6
      gpu: gtx-1080-ti
      xfail:
        reason: https://github.com/cupy/cupy/issues/9475
        match: "nvrtc: error: invalid value for --gpu-architecture"
    - {in: cupy-13.6, gpu: t4}
driver: "13.0"
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: [cupy-cuda13x==13.6.0, nvidia-cuda-nvrtc==13.0.88]
env:
  CUPY_CACHE_IN_MEMORY: 1
setup: |
  import ctypes, nvidia.cu13
  for name in "libnvrtc-builtins.so.13.0", "libnvrtc.so.13":  # CuPy 13 does not look in wheels.
      ctypes.CDLL(f"{nvidia.cu13.__path__[0]}/lib/{name}")
  import cupy
steps:
  - python: cupy.arange(5).shape
    returns: [5]
    calls: {cuLaunchKernel*: 1}
