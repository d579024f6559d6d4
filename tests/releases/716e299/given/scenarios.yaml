# Every key of version 1, and every outcome.
version: 1
name: starts
matrix:
  gpu: [t4, thor]
  fault: [none, no-nvml]
  want: [true]
  exclude: [{gpu: thor, fault: no-nvml}]
  include:
    - {gpu: h100, fault: no-driver, want: false}
    - {gpu: h100, fault: [no-nvml, "cuInit:error=CUDA_ERROR_UNKNOWN"], want: false}
    - {gpu: h100, fault: "missing:library=libcuda.so.1", want: false}
library: ${{ env.PROBE || './libprobe.so' }}
declare: [bool starts(void), "int sum(const int *numbers, int count)"]
steps:
  - {call: starts, returns: "${{ matrix.want }}"}
  - {call: sum, args: [[1, 2, 3], 3], returns: 6}
---
name: the runtime
gpu: h100:count=2+t4:memory=2GiB
driver: "13.1"
cudart: "13.0"
current_device: 1
env: {CUDA_DEVICE_ORDER: PCI_BUS_ID, CUDA_VISIBLE_DEVICES: null}
fault: ["cudaMalloc:error=2:when=2:device=1", "cudaMemset:delay=1ms"]
allow: [unfired-rule, pending-error]
timeout: 30
library: libcudart.so.13
declare:
  - cudaError_t cudaGetDevice(int *)
  - cudaError_t cudaDriverGetVersion(int *)
  - cudaError_t cudaMalloc(void **, size_t)
  - cudaError_t cudaFree(void *)
  - cudaError_t cudaDeviceGetPCIBusId(char *, int, int)
  - const char *cudaGetErrorName(cudaError_t)
steps:
  - {call: cudaGetDevice, args: [{out: device}], outputs: {device: 1}}
  - {call: cudaDriverGetVersion, args: [{out: version}], outputs: {version: 13010}}
  - {call: cudaMalloc, args: [{out: block}, 1024], outputs: {block: {not: null}}}
  - {call: cudaFree, args: [{ref: block}], returns: cudaSuccess, calls: {"cuda*": 1..3}}
  - {call: cudaMalloc, args: [{out: other}, 1024], returns: cudaErrorMemoryAllocation, save: error}
  - {call: cudaGetErrorName, args: [{ref: error}], returns: cudaErrorMemoryAllocation}
  - {call: cudaDeviceGetPCIBusId, args: [{out: id, size: 16}, 16, 0], outputs: {id: {match: ':00\.0$'}}}
---
name: python
gpu: mi300x
hip: "6.3"
interpreter: python3
requires: [sh, ctypes]
setup: import ctypes
steps:
  - python: |
      version = ctypes.c_int()
      ctypes.CDLL("libamdhip64.so.6").hipRuntimeGetVersion(ctypes.byref(version))
      divmod(version.value // 100000, 100)
    returns: [6, 3]
  - {python: "ctypes.CDLL('libcuda.so.1')", raises: OSError, match: cannot open}
---
name: programs
gpu: a100:mig=1g.10gb
steps:
  - {run: [nvidia-smi, -L], stdout: MIG 1g.10gb}
  - fault: driver-mismatch
  - {run: [nvidia-smi], exit: 18}
  - {run: [nvptx-arch], exit: [1, SIGABRT], stderr: CUDA error}
---
name: swept
gpu: t4
sweep: true
library: ./libprobe.so
declare: bool starts(void)
steps: [{call: starts, returns: true, on_fault: {returns: false}}]
---
name: ends badly
gpu: t4
matrix:
  include:
    - {function: starts, fault: no-gpu}
    - {function: starts, fault: no-gpu, xfail: {reason: no GPU, match: got false}}
    - {function: starts, fault: "cuInit:hang", timeout: 1}
    - {function: starts, fault: "cuMemAlloc:error=2"}
    - {function: starts, requires: absent-program}
library: ./libprobe.so
declare: bool starts(void)
steps: [{call: "${{ matrix.function }}", returns: true}]
---
name: crashes
library: ./libprobe.so
declare: void aborts(void)
steps: [call: aborts]
