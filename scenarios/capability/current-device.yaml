name: a tensor on another device than the current one is declined
matrix:
  gpu: ["h100:count=2", "mi300x:count=2"]
current_device: 1
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool on_current_device(int)", "const char *devcap_why(void)"]
steps:
  - {call: on_current_device, args: [1], returns: true, calls: {"*GetDevice": 1}}
  - {call: on_current_device, args: [2], returns: false}
  - {call: on_current_device, args: [0], returns: false, calls: {"*GetDevice": 1}}
  - {call: devcap_why, returns: "the tensor is on device 0, but the current device is 1"}
---
name: the current device is that of the application's own runtime, and is asked each time
matrix:
  include:
    - {gpu: "h100:count=2", runtime: libcudart.so.13, set: cudaSetDevice}
    - {gpu: "h100:count=2", runtime: libcudart.so.12, set: cudaSetDevice}
    - {gpu: "mi300x:count=2", runtime: libamdhip64.so.6, set: hipSetDevice}
    - {gpu: "mi300x:count=2", runtime: libamdhip64.so.5, set: hipSetDevice}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - int application_sets_device(const char *, const char *, int)
  - bool on_current_device(int)
  - const char *devcap_runtime_name(void)
  - void devcap_reset(void)
steps:
  - {call: application_sets_device, args: ["${{ matrix.runtime }}", "${{ matrix.set }}", 1], returns: 0}
  - {call: on_current_device, args: [1], returns: true}
  - {call: application_sets_device, args: ["${{ matrix.runtime }}", "${{ matrix.set }}", 0], returns: 0}
  - {call: on_current_device, args: [1], returns: false}
  - call: devcap_reset
  - {call: devcap_runtime_name, returns: "${{ matrix.runtime }}"}
---
name: a failed or absurd answer is no device at all
matrix:
  machine: [{gpu: thor, function: cudaGetDevice}, {gpu: mi300x, function: hipGetDevice}]
  action: ["error=999", "error=101:poison", "value=-1"]
gpu: ${{ matrix.machine.gpu }}
fault: ${{ matrix.machine.function }}:${{ matrix.action }}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool on_current_device(int)", "int devcap_current_device(void)"]
steps:
  - {call: on_current_device, args: [0], returns: false}
  - {call: on_current_device, args: [-1], returns: false}
  - {call: devcap_current_device, returns: -1}
  - fault: none
  - {call: on_current_device, args: [0], returns: true}
---
name: a GPU that is lost in mid-run crashes nothing
matrix: {gpu: [thor, h100, mi300x]}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool on_current_device(int)", "bool device_ok(int, const int *, size_t)"]
steps:
  - {call: on_current_device, args: [0], returns: true}
  - fault: gpu-lost
  - {call: device_ok, args: [0, [9, 11], 2], returns: false}
---
name: once the runtime is chosen, each predicate declines whichever call fails
gpu: h100
sweep: true
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - bool devcap_is_available(void)
  - bool on_current_device(int)
  - bool device_ok(int, const int *, size_t)
steps:
  # It may still be true after a fault: CUDA 12 stands in when CUDA 13 reports an old driver.
  - {call: devcap_is_available, returns: true}
  - {call: on_current_device, args: [0], returns: true, on_fault: {returns: false}}
  - {call: device_ok, args: [0, [9], 1], returns: true, on_fault: {returns: false}}
