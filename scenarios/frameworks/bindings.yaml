name: cuda-bindings' runtime and driver see one machine
requires: [cuda-bindings==13.5.1]
matrix:
  include:
    - {gpu: thor, majors: [11]}
    - {gpu: h100, majors: [9]}
    - {gpu: t4+h100, majors: [9, 7]}
    - {gpu: h100, fault: no-nvml, majors: [9]}
setup: from cuda.bindings import driver, nvrtc, runtime
steps:
  - python: |
      devices = range(runtime.cudaGetDeviceCount()[1])
      [runtime.cudaGetDeviceProperties(device)[1].major for device in devices]
    returns: ${{ matrix.majors }}
  - python: |
      major = driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
      [driver.cuDeviceGetAttribute(major, device)[1] for device in devices]
    returns: ${{ matrix.majors }}
  - python: |
      _, memory = runtime.cudaMalloc(3)
      text = bytearray(3)
      driver.cuMemcpyHtoD(memory, b"abc", 3)
      runtime.cudaMemcpy(text, memory, 3, runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost)
      text.decode()
    returns: abc
---
name: a cubin from the real NVRTC loads only on its own GPU
requires: [cuda-bindings==13.5.1]
matrix:
  include:
    - {gpu: thor, want: CUDA_SUCCESS}
    - {gpu: h100, want: CUDA_ERROR_NO_BINARY_FOR_GPU}
setup: from cuda.bindings import driver, nvrtc, runtime
steps:
  - python: |
      _, program = nvrtc.nvrtcCreateProgram(b"__global__ void work() {}", b"work.cu", 0, [], [])
      nvrtc.nvrtcCompileProgram(program, 1, [b"-arch=sm_110"])
      cubin = bytearray(nvrtc.nvrtcGetCUBINSize(program)[1])
      nvrtc.nvrtcGetCUBIN(program, cubin)
      runtime.cudaFree(0)
      driver.cuModuleLoadData(cubin)[0].name
    returns: ${{ matrix.want }}
---
name: cuda-bindings names each fault
requires: [cuda-bindings==13.5.1]
gpu: h100
matrix:
  include:
    - {fault: no-gpu, want: cudaErrorNoDevice}
    - {fault: no-driver, want: cudaErrorInsufficientDriver}
    - {fault: stub-driver, want: cudaErrorStubLibrary}
    - {fault: old-driver, want: cudaErrorInsufficientDriver}
    - {fault: driver-mismatch, want: cudaErrorSystemDriverMismatch}
    - {fault: system-not-ready, want: cudaErrorSystemNotReady}
    - {fault: unknown-error, want: cudaErrorUnknown}
    - {fault: gpu-lost, want: cudaErrorUnknown}
    - {fault: device-busy, want: cudaErrorDevicesUnavailable}
    - {fault: ecc-error, want: cudaErrorECCUncorrectable}
    - {fault: out-of-memory, want: cudaErrorMemoryAllocation}
setup: from cuda.bindings import runtime
steps:
  - python: runtime.cudaMalloc(1)[0].name
    returns: ${{ matrix.want }}
