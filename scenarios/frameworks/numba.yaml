name: numba-cuda sees each machine, copies, compiles and launches
requires: [numba-cuda==0.30.4]
matrix:
  include:
    - {gpu: thor, want: [[11, 0]]}
    - {gpu: h100, want: [[9, 0]]}
    - {gpu: t4+h100, want: [[9, 0], [7, 5]]}
    - {gpu: h100, fault: no-nvml, want: [[9, 0]]}
timeout: 300
setup: |
  import numpy
  from numba import cuda
steps:
  - python: '[tuple(device.compute_capability) for device in cuda.list_devices()]'
    returns: ${{ matrix.want }}
  - python: |
      array = cuda.to_device(numpy.arange(3))
      array.copy_to_host().tolist()
    returns: [0, 1, 2]
  - python: |
      @cuda.jit
      def store_one(out):
          out[0] = 1

      store_one[1, 1](array)
    calls: {cuLaunchKernel*: 1}
---
name: numba-cuda is unavailable on a broken machine
requires: [numba-cuda==0.30.4]
gpu: h100
matrix:
  fault: [no-gpu, no-driver, driver-mismatch, system-not-ready, unknown-error, gpu-lost]
setup: from numba import cuda
steps:
  - python: cuda.is_available()
    returns: false
---
name: numba-cuda is unavailable with the stub driver
requires: [numba-cuda==0.30.4]
gpu: h100
fault: stub-driver
xfail: {reason: is_available() raises with the real stub too, match: FunctionNotFoundError}
setup: from numba import cuda
steps:
  - python: cuda.is_available()
    returns: false
---
name: numba-cuda cannot allocate on a troubled GPU
requires: [numba-cuda==0.30.4]
gpu: h100
matrix:
  include:
    - {fault: device-busy, why: DEVICE_UNAVAILABLE}
    - {fault: out-of-memory, why: OUT_OF_MEMORY}
    - {fault: ecc-error, why: ECC_UNCORRECTABLE}
    - {fault: old-driver, why: "(?i)driver|cuGetProcAddress"}
setup: from numba import cuda
steps:
  - python: cuda.device_array(1)
    raises: Exception
    match: ${{ matrix.why }}
