name: torchruntime installs PyTorch for the GPU
matrix:
  include:
    - platform: wsl2
      xfail:
        reason: it asks only lspci, where WSL shows a device of Microsoft's
        match: expected 'cu128', got 'cpu'
    - platform: native
gpu: rtx-4090
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: [torchruntime>=2.24.0, lspci]
setup: |
  from torchruntime.device_db import get_gpus
  from torchruntime.platform_detection import get_torch_platform
steps:
  - python: get_torch_platform(get_gpus())
    returns: cu128
