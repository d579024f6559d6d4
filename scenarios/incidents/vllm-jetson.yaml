name: vLLM sees CUDA on a Jetson
matrix:
  include:
    - in: torch-2.4
      vllm: 0.6.3.post1
      gpu: orin
      fault: no-nvml
      xfail:
        reason: https://github.com/vllm-project/vllm/issues/9728
        match: "UnboundLocalError: cannot access local variable 'mem'"
      module: vllm.utils
    - {in: torch-2.4, vllm: 0.6.3.post1, gpu: a100, module: vllm.utils}
    - {in: torch-2.11, vllm: 0.20.1, gpu: orin, fault: no-nvml, module: vllm.utils.mem_utils}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: vllm==${{ matrix.vllm }}
setup: import torch
steps:
  - python: |
      from ${{ matrix.module }} import DeviceMemoryProfiler
      DeviceMemoryProfiler().current_memory_usage()
    returns: 0
