# One environment for a cluster with both vendors' GPUs has amdsmi, which Ray needs for AMD's.
name: Ray can be imported where amdsmi is installed
matrix:
  include:
    - gpu: h100
      xfail:
        reason: without ROCm, importing amdsmi raises KeyError, and Ray expects ImportError
        match: "KeyError: 'libamd_smi.so'"
    - gpu: mi300x
env: {RAY_USAGE_STATS_ENABLED: 0}
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: [ray>=2.61.0, amdsmi]
steps:
  - python: import ray
