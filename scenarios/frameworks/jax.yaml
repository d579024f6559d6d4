name: JAX sees each machine, allocates and copies
requires: [jax-cuda13-plugin==0.10.2]
matrix:
  include:
    - {gpu: thor, want: ["11.0"]}
    - {gpu: h100, want: ["9.0"]}
    - {gpu: t4+h100, want: ["9.0", "7.5"]}
timeout: 300
setup: import jax, numpy
steps:
  - python: '[device.compute_capability for device in jax.devices()]'
    returns: ${{ matrix.want }}
  - python: numpy.asarray(jax.device_put(numpy.arange(3), jax.devices()[-1])).tolist()
    returns: [0, 1, 2]
    calls: {cuMemcpyHtoD*: 1+, cuMemcpyDtoH*: 1+}
---
name: JAX cannot use the GPU of a broken machine
requires: [jax-cuda13-plugin==0.10.2]
gpu: h100
matrix:
  fault: [no-gpu, stub-driver, old-driver, driver-mismatch, system-not-ready,
          unknown-error, gpu-lost, device-busy, out-of-memory, ecc-error, no-nvml]
timeout: 300
setup: import jax, numpy
steps:
  # For an array of a few bytes, XLA's allocator retries for ever on a full GPU.
  - python: jax.device_put(numpy.arange(1 << 20), jax.devices("cuda")[0]).block_until_ready()
    raises: RuntimeError
---
name: JAX falls back to the CPU without a driver
requires: [jax-cuda13-plugin==0.10.2, nvidia-cuda-cupti==13.2.86]
gpu: h100
fault: no-driver
xfail: {reason: CUPTI 13.2 recurses without end when libcuda is absent, match: SIGSEGV}
timeout: 300
setup: import jax
steps:
  - python: jax.devices()[0].platform
    returns: cpu
