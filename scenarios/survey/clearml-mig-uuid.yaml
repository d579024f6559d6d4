# Its monitor finds a job's instance by this UUID.
name: ClearML tells MIG instances apart
matrix:
  include:
    - gpu: a100:count=2:mig=3g.40gb
      xfail:
        reason: it caches UUIDs by the instance's index, which starts at 0 on each GPU
        match: expected 2, got 1
    - gpu: a100:mig=2x3g.40gb
env: {CLEARML_OFFLINE_MODE: 1}
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: clearml>=2.1.12
setup: from clearml.utilities.gpu import gpustat
steps:
  - python: len({gpu.mig_uuid for gpu in gpustat.new_query().gpus})
    returns: 2
