name: Dask-CUDA does without a GPU's CPU affinity
matrix:
  include:
    - by: uuid
      xfail:
        reason: its warning formats the UUID with %d
        match: "TypeError: %d format"
    - by: index
gpu: rtx-4090
platform: wsl2
interpreter: ${{ env.ENVS || 'envs' }}/survey-cuda/bin/python
requires: dask-cuda>=26.10.0
setup: import os, subprocess
steps:
  - python: |
      from dask_cuda.utils import get_cpu_affinity, nvml_device_index
      query = ["nvidia-smi", "--query-gpu=${{ matrix.by }}", "--format=csv,noheader"]
      visible = subprocess.check_output(query, text=True).strip()
      len(get_cpu_affinity(nvml_device_index(0, visible))) > 0
    returns: true
