# Every server counts the machine's resources as it starts, whether or not it will use a GPU.
name: BentoML does without a driver that is broken
matrix:
  include:
    - fault: driver-mismatch
      xfail:
        reason: it expects only a missing library or driver from NVML
        match: NVMLError_LibRmVersionMismatch
    - fault: no-driver
gpu: h100
env: {BENTOML_DO_NOT_TRACK: "true"}
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: bentoml>=1.4.40
setup: from bentoml._internal.resource import system_resources
steps:
  - python: system_resources()["nvidia.com/gpu"]
    returns: []
