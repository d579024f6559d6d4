name: Ray starts on a sound GPU beside a lost one
matrix:
  include:
    - fault: gpu-lost:device=0
      xfail:
        reason: it asks for the name of NVML's GPU 0, visible or not
        match: NVMLError_GpuIsLost
    - fault: gpu-lost:device=2
gpu: h100:count=3
env: {CUDA_VISIBLE_DEVICES: 1, RAY_USAGE_STATS_ENABLED: 0}
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: ray>=2.61.0
setup: |
  import sys
  sys.modules["amdsmi"] = None  # See ray-amdsmi.yaml.
  from ray._private.accelerators import NvidiaGPUAcceleratorManager as manager
steps:
  - python: manager.get_current_node_accelerator_type()
    returns: H100
