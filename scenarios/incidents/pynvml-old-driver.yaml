name: pynvml lists a GPU's processes
matrix:
  include:
    - in: pynvml-11.0
      driver: "430.64"
      xfail:
        reason: https://github.com/wookayin/gpustat/issues/105
        match: "(?s)undefined symbol: nvmlDeviceGetGraphicsRunningProcesses_v2.*NVMLError_FunctionNotFound"
    - {in: pynvml-11.0, driver: "470.57"}
gpu: v100
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: pynvml==11.0.0
setup: import pynvml
steps:
  - python: |
      pynvml.nvmlInit()
      pynvml.nvmlDeviceGetGraphicsRunningProcesses(pynvml.nvmlDeviceGetHandleByIndex(0))
    returns: []
