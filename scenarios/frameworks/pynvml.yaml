name: nvidia-ml-py lists GPUs in bus order
requires: [nvidia-ml-py==13.615.71]
matrix:
  include:
    - {gpu: thor, want: [[11, 0]]}
    - {gpu: h100, want: [[9, 0]]}
    - {gpu: t4+h100, want: [[7, 5], [9, 0]]}
    - {gpu: h100, fault: no-gpu, want: []}
    - {gpu: h100, fault: old-driver, want: [[9, 0]]}
    - {gpu: h100, fault: system-not-ready, want: [[9, 0]]}
    - {gpu: h100, fault: device-busy, want: [[9, 0]]}
    - {gpu: h100, fault: ecc-error, want: [[9, 0]]}
setup: from pynvml import *
steps:
  - python: |
      nvmlInit()
      handles = map(nvmlDeviceGetHandleByIndex, range(nvmlDeviceGetCount()))
      [nvmlDeviceGetCudaComputeCapability(handle) for handle in handles]
    returns: ${{ matrix.want }}
---
name: nvidia-ml-py names each fault
requires: [nvidia-ml-py==13.615.71]
matrix:
  include:
    - {gpu: h100, fault: no-driver, why: Library Not Found}
    - {gpu: h100, fault: no-nvml, why: Library Not Found}
    - {gpu: h100, fault: stub-driver, why: Driver Not Loaded}
    - {gpu: h100, fault: driver-mismatch, why: version mismatch}
    - {gpu: h100, fault: unknown-error, why: Unknown Error}
    - {gpu: h100, fault: gpu-lost, why: GPU is lost}
    - {gpu: h100, fault: "missing:symbol=nvmlDeviceGetMemoryInfo", why: Function Not Found}
    - {gpu: thor, why: Not Supported}
setup: from pynvml import *
steps:
  - python: |
      nvmlInit()
      nvmlDeviceGetMemoryInfo(nvmlDeviceGetHandleByIndex(0))
    raises: pynvml.NVMLError
    match: ${{ matrix.why }}
---
name: nvidia-ml-py sees that a full GPU is full
requires: [nvidia-ml-py==13.615.71]
gpu: h100
fault: out-of-memory
setup: from pynvml import *
steps:
  - python: |
      nvmlInit()
      nvmlDeviceGetMemoryInfo(nvmlDeviceGetHandleByIndex(0)).free
    returns: 0
