name: CuPy compiles for the GPU that is current, copies and launches
requires: [cupy-cuda13x==14.2.0]
matrix:
  include:
    - {gpu: thor, arch: 110}
    - {gpu: orin, arch: 87}
    - {gpu: h100, arch: 90}
    - {gpu: t4+h100, arch: 90}
    - {gpu: t4+h100, current_device: 1, arch: 75}
    - {gpu: h100, fault: no-nvml, arch: 90}
driver: "13.0"
env: {CUPY_CACHE_IN_MEMORY: "1"}
setup: import cupy, numpy
steps:
  - python: cupy.asarray(numpy.arange(3)).get().tolist()
    returns: [0, 1, 2]
  - python: |
      kernel = cupy.RawKernel('extern "C" __global__ void work() {}', "work")
      kernel((1,), (1,), ())
      kernel.binary_version
    returns: ${{ matrix.arch }}
    calls: {cuLaunchKernel: 1}
---
name: CuPy's disk cache keeps one binary for each architecture, through a failed load
requires: [cupy-cuda13x==14.2.0]
gpu: t4+h100
setup: |
  import os, tempfile
  import cupy

  def build(device):
      with cupy.cuda.Device(device):
          cupy.cuda.runtime.free(0)
          cupy.cuda.compiler._compile_module_with_cache('extern "C" __global__ void work() {}')
      return len([name for name in os.listdir(cache.name) if name.endswith(".cubin")])
steps:
  - python: |
      cache = tempfile.TemporaryDirectory()
      cupy.cuda.compiler._set_kernel_cache_backend(
          cupy.cuda._compiler_cache.DiskKernelCacheBackend(cache.name))
      build(0), build(0), build(1)
    returns: [1, 1, 2]
  - fault: cuModuleLoadData:error=CUDA_ERROR_NO_BINARY_FOR_GPU
  - python: build(0)
    raises: cupy.cuda.driver.CUDADriverError
    match: NO_BINARY_FOR_GPU
  - fault: none
  - python: |
      with cache:
          count = build(0)
      count
    returns: 2
---
name: CuPy names each fault
requires: [cupy-cuda13x==14.2.0]
gpu: h100
matrix:
  include:
    - {fault: no-gpu, why: cudaErrorNoDevice}
    - {fault: no-driver, why: cudaErrorInsufficientDriver}
    - {fault: stub-driver, why: cudaErrorStubLibrary}
    - {fault: old-driver, why: cudaErrorInsufficientDriver}
    - {fault: driver-mismatch, why: cudaErrorSystemDriverMismatch}
    - {fault: system-not-ready, why: cudaErrorSystemNotReady}
    - {fault: unknown-error, why: cudaErrorUnknown}
    - {fault: gpu-lost, why: cudaErrorUnknown}
    - {fault: device-busy, why: cudaErrorDevicesUnavailable}
    - {fault: ecc-error, why: cudaErrorECCUncorrectable}
    - {fault: out-of-memory, why: Out of memory allocating}
setup: import cupy
steps:
  - python: cupy.empty(1)
    raises: Exception
    match: ${{ matrix.why }}
