name: a value that a kernel would refuse is a device-side assert
requires: torch
gpu: h100
compute: true
matrix:
  include:
    - {what: index, code: "x[seven]"}
    - {what: embedding, code: "F.embedding(seven, x[:, None])"}
    - {what: scatter, code: "x.scatter(0, seven, 1)"}
    - {what: class, code: "F.cross_entropy(x[None], seven)"}
    - {what: one-hot, code: "F.one_hot(seven, 3)"}
    - {what: probability, code: "F.binary_cross_entropy(x * 2, x)"}
    - {what: sample, code: "torch.multinomial(-x, 1)"}
    - {what: assert, code: "torch._assert_async(x[0] == 2)"}
setup: |
  import torch
  import torch.nn.functional as F
steps:
  - python: x, seven = torch.ones(4, device=0), torch.tensor([7], device=0)
  - python: ${{ matrix.code }}; torch.cuda.synchronize()
    raises: RuntimeError
    match: device-side assert triggered
  - python: x + 1
    raises: RuntimeError
    match: device-side assert triggered
---
name: the machine's faults still happen
requires: torch
compute: true
matrix:
  include:
    - {gpu: thor, fault: none, why: no kernel image}
    - {gpu: h100, fault: no-driver, why: Found no NVIDIA driver}
    - {gpu: h100, fault: out-of-memory, why: out of memory}
    - {gpu: "h100:memory=1GiB", fault: none, why: out of memory}
    - {gpu: h100, fault: "cudaLaunchKernel*:error=cudaErrorLaunchFailure:when=2", why: launch failure}
    - {gpu: h100, fault: "cublas*emm*:error=CUBLAS_STATUS_EXECUTION_FAILED", why: EXECUTION_FAILED}
setup: |
  import torch
  import torch.nn.functional as F
steps:
  - python: |
      x = torch.ones(4, 4, device=0) + 1
      (x @ x).sum().item(), torch.empty(1 << 30, device=0)
    raises: RuntimeError
    match: ${{ matrix.why }}
---
name: an operator that failed leaves the next one working
requires: torch
gpu: h100
compute: true
fault: "cublas*emm*:error=CUBLAS_STATUS_EXECUTION_FAILED:when=1"
setup: |
  import torch
  import torch.nn.functional as F
steps:
  - python: x = torch.ones(2, 2, device=0); x @ x
    raises: RuntimeError
  - python: x @ x
    returns: [[2, 2], [2, 2]]
---
name: a fault after the real code has read a count is not taken for a wrong guess
requires: torch
gpu: h100
compute: true
fault: "cudaStreamSynchronize:error=cudaErrorLaunchFailure:when=1"
setup: import torch
steps:
  - python: torch.ones(4, device=0).nonzero()
    raises: RuntimeError
    match: launch failure
