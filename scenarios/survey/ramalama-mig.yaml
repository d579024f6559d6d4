name: RamaLama uses the device in CUDA_VISIBLE_DEVICES
matrix:
  include:
    - gpu: a100:mig=3g.40gb
      xfail:
        reason: it knows only whole GPUs' UUIDs, and falls back to the CPU
        match: MIG-[-\w]+ not found
    - gpu: a100
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: ramalama>=0.25.0
setup: import os, re, subprocess
steps:
  - python: |
      from ramalama import common
      listing = subprocess.check_output(["nvidia-smi", "-L"], text=True)
      os.environ["CUDA_VISIBLE_DEVICES"] = uuid = re.findall(r"UUID: ([-\w]+)", listing)[-1]
      # What the container toolkit would have written.
      common.load_cdi_config = lambda folders: {"devices": [{"name": "all"}, {"name": uuid}]}
      common.get_accel()
    returns: cuda
