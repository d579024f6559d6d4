name: CuPy says whether it is available, and says it again
matrix:
  include:
    - in: cupy-13.4
      cupy: cupy-cuda12x==13.4.1
      fault: no-driver
      want: false
      xfail:
        reason: https://github.com/cupy/cupy/issues/9091
        match: "CUDARuntimeError: cudaErrorInsufficientDriver"
    - {in: cupy-13.4, cupy: cupy-cuda12x==13.4.1, fault: none, want: true}
    - {in: torch, cupy: cupy-cuda13x==14.2.0, fault: no-driver, want: false}
gpu: t4
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: ${{ matrix.cupy }}
setup: import cupy
steps:
  - python: cupy.is_available(), cupy.is_available()
    returns: ["${{ matrix.want }}", "${{ matrix.want }}"]
