# Every scheduler and worker makes this monitor, whether or not it will use a GPU.
name: Dask starts with the GPUs hidden
matrix:
  include:
    - visible: "-1"
      xfail:
        reason: it passes -1 to NVML as an index
        match: NVMLError_InvalidArgument
    - visible: ""
gpu: h100
env:
  CUDA_VISIBLE_DEVICES: ${{ matrix.visible }}
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: [distributed>=2026.11.0, nvidia-ml-py]
setup: from distributed.system_monitor import SystemMonitor
steps:
  - python: SystemMonitor().count
    returns: 1
