# The fakes' Radeon is idle, and its fan stands still. The rule turns it, as any load would.
name: ClearML reads a Radeon
matrix:
  include:
    - fault: rsmi_dev_fan_speed_get:value=80
      xfail:
        reason: once the fan turns, it compares a ctypes object with 0
        match: "TypeError: '<=' not supported between instances of 'c_long' and 'int'"
    - fault: none
gpu: rx-7900-xtx
env: {CLEARML_OFFLINE_MODE: 1}
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: clearml>=2.1.12
setup: from clearml.utilities.gpu import gpustat
steps:
  - python: len(gpustat.new_query().gpus)
    returns: 1
