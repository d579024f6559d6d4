name: each CUDA runtime's struct is read by its own layout
gpu: thor:memory=2GiB:multiProcessorCount=21
matrix:
  include:
    - {runtime: libcudart.so.13}
    - {runtime: libcudart.so.12, fault: "missing:library=libcudart.so.13"}
    - {runtime: libcudart.so.12, fault: "missing:symbol=cudaGetDeviceProperties"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *describe(int)", "const char *devcap_runtime_name(void)"]
steps:
  - {call: describe, args: [0], returns: "NVIDIA Thor, 11.0, sm_110, 21 units, 2048 MiB, integrated"}
  - {call: devcap_runtime_name, returns: "${{ matrix.runtime }}"}
---
name: each HIP runtime's struct is read by its own layout
gpu: mi300x:memory=3GiB:integrated=1
matrix:
  include:
    - {runtime: libamdhip64.so.7}
    - {runtime: libamdhip64.so.6, fault: "missing:library=libamdhip64.so.7"}
    - runtime: libamdhip64.so.5
      fault: ["missing:library=libamdhip64.so.7", "missing:library=libamdhip64.so.6"]
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *describe(int)", "const char *devcap_runtime_name(void)"]
steps:
  - call: describe
    args: [0]
    returns: "AMD Instinct MI300X, 9.4, gfx942:sramecc+:xnack-, 304 units, 3072 MiB, integrated"
  - {call: devcap_runtime_name, returns: "${{ matrix.runtime }}"}
---
name: a driver that is too old for CUDA 13 gets CUDA 12
gpu: h100
driver: "12.4"
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *describe(int)", "const char *devcap_runtime_name(void)"]
steps:
  - {call: describe, args: [0], returns: {match: "9.0, sm_90, 132 units, \\d+ MiB$"}}
  - {call: devcap_runtime_name, returns: libcudart.so.12}
---
name: without a usable runtime the reason names what is missing
gpu: h100
matrix:
  include:
    - fault: ["missing:library=libcudart.so.13", "missing:library=libcudart.so.12"]
      reason: libcudart.so.13
    - {fault: "missing:symbol=cudaGetDeviceCount", reason: no symbol cudaGetDeviceCount}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool devcap_is_available(void)", "const char *devcap_why(void)"]
steps:
  - {call: devcap_is_available, returns: false}
  - {call: devcap_why, returns: {match: "${{ matrix.reason }}"}}
---
name: a lazy library loads at first use, retries a failure, and outlives a missing symbol
gpu: h100
fault: missing:library=libcuda.so.1
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool driver_has(const char *)", "bool driver_is_loaded(void)"]
steps:
  - {call: driver_has, args: [cuInit], returns: false}
  - fault: none
  - {call: driver_is_loaded, returns: false}
  - {call: driver_has, args: [cuNoSuchFunction], returns: false}
  - {call: driver_is_loaded, returns: true}
  - {call: driver_has, args: [cuInit], returns: true}
