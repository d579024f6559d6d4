name: torch's device_ok admits only the listed majors
requires: [torch==2.15.0]
matrix:
  include:
    - {gpu: h100, want: true}
    - {gpu: b200, want: true}
    - {gpu: gb10, want: true}
    - {gpu: thor, want: false}
    - {gpu: a100, want: false}
setup: |
  import torch
  from torch._native.utils.capability import device_ok, is_traced, on_current_device
steps:
  - python: |
      tensor = torch.empty(1, device="cuda")
      device_ok(tensor, (9, 10, 12)), on_current_device(tensor), is_traced(tensor)
    returns: ["${{ matrix.want }}", true, false]
---
name: torch's predicates follow the tensor's device on a mixed machine
requires: [torch==2.15.0]
gpu: t4+h100
setup: |
  import torch
  from torch._native.utils.capability import device_ok, is_traced, on_current_device
steps:
  - python: |
      tensors = [torch.empty(1, device=f"cuda:{i}") for i in range(2)]
      [(device_ok(tensor, (9,)), on_current_device(tensor)) for tensor in tensors]
    returns: [[true, true], [false, false]]
---
name: torch's predicates decline a traced tensor on every broken machine
requires: [torch==2.15.0]
gpu: h100
matrix:
  fault: [no-gpu, no-driver, stub-driver, old-driver, driver-mismatch, system-not-ready,
          unknown-error, gpu-lost]
setup: |
  import torch
  from torch._native.utils.capability import device_ok, is_traced, on_current_device
steps:
  - python: |
      with torch._subclasses.FakeTensorMode():
          tensor = torch.empty(1, device="cuda:0")
      device_ok(tensor, (9, 10, 12)), on_current_device(tensor), is_traced(tensor)
    returns: [false, false, true]
---
name: get_device_tflops knows or estimates a GPU, and gives 0 without one
requires: [torch==2.15.0]
matrix:
  include:
    - {gpu: h100, positive: true}
    - {gpu: t4+h100, positive: true}
    - {gpu: h100, fault: no-gpu, positive: false}
    - {gpu: h100, fault: no-driver, positive: false}
    - {gpu: h100, fault: driver-mismatch, positive: false}
setup: |
  import torch
  from torch._inductor.utils import get_device_tflops
steps:
  - python: get_device_tflops(torch.float16) > 0
    returns: ${{ matrix.positive }}
---
name: get_device_tflops does without NVML's clock
requires: [torch==2.15.0]
matrix:
  include:
    - {gpu: thor}
    - {gpu: h100, fault: no-nvml}
setup: |
  import torch
  from torch._inductor.utils import get_device_tflops
steps:
  - python: get_device_tflops(torch.float16) >= 0
    returns: true
