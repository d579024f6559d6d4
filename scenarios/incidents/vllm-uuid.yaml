name: vLLM accepts each way that CUDA has to name a device
matrix:
  include:
    - in: torch-2.11
      vllm: 0.20.1
      by: MIG-
      xfail:
        reason: https://github.com/vllm-project/vllm/issues/41848
        match: "ValueError: invalid literal for int\\(\\) with base 10: 'MIG-"
    - {in: torch-2.11, vllm: 0.20.1, by: "0"}
    - {in: torch-2.13, vllm: 0.28.0, by: MIG-}
gpu: h100:mig=2g.20gb:mig=1g.10gb
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: vllm==${{ matrix.vllm }}
setup: import os, re, subprocess, torch
steps:
  - python: |
      listing = subprocess.check_output(["nvidia-smi", "-L"], text=True)
      os.environ["CUDA_VISIBLE_DEVICES"] = re.search(r"\b${{ matrix.by }}[-\w]*", listing)[0]
      from vllm.platforms import current_platform
      current_platform.get_device_capability()
    returns: [9, 0]
