name: a kernel for SM 9, 10 and 12 takes exactly those
matrix:
  include:
    - {gpu: t4, want: false}
    - {gpu: a100, want: false}
    - {gpu: orin, want: false}
    - {gpu: h100, want: true}
    - {gpu: b200, want: true}
    - {gpu: thor, want: false}
    - {gpu: rtx-5090, want: true}
    - {gpu: gb10, want: true}
    - {gpu: "h100:cc=13.0", want: false}
    - {gpu: "h100:major=0", want: false}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)"]
steps:
  - {call: device_ok, args: [0, [9, 10, 12], 3], returns: "${{ matrix.want }}"}
  - {call: device_ok, args: [0, [12, 10, 9], 3], returns: "${{ matrix.want }}"}
  - {call: device_ok, args: [0, null, 0], returns: false}
---
name: Thor fails 9, 10 and 12 and then passes 11, with one query
gpu: thor
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)", "const char *devcap_why(void)"]
steps:
  - {call: device_ok, args: [0, [9, 10, 12], 3], returns: false, calls: {cudaGetDeviceProperties: 1}}
  - {call: devcap_why, returns: {match: "compute capability 11"}}
  - {call: device_ok, args: [0, [11], 1], returns: true, calls: {"*": 0}}
---
name: the same Thor is 10.1 under a CUDA 12 driver
gpu: thor
driver: "12.9"
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)"]
steps:
  - {call: device_ok, args: [0, [9, 10, 12], 3], returns: true}
  - {call: device_ok, args: [0, [11], 1], returns: false}
---
name: an AMD device is declined unasked, though its numbers would pass
matrix:
  gpu: [mi250x, mi300x, rx-6900-xt, rx-7900-xtx, rx-9070-xt]
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - bool device_ok(int, const int *, size_t)
  - const char *devcap_why(void)
  - const char *describe(int)
steps:
  - {call: device_ok, args: [0, [9, 10, 11, 12], 4], returns: false, calls: {hipGetDeviceProperties: 0}}
  - {call: devcap_why, returns: {match: HIP}}
  - {call: describe, args: [0], returns: {match: gfx}}
  - {call: device_ok, args: [0, [9, 10, 11, 12], 4], returns: false}
---
name: each device of a mixed machine has its own answer
gpu: h100+t4+rtx-5090
env: {CUDA_DEVICE_ORDER: PCI_BUS_ID}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)"]
steps:
  - {call: device_ok, args: [0, [9, 12], 2], returns: true}
  - {call: device_ok, args: [1, [9, 12], 2], returns: false}
  - {call: device_ok, args: [2, [9, 12], 2], returns: true}
  - {call: device_ok, args: [1, [9, 12], 2], returns: false, calls: {"*": 0}}
  - {call: device_ok, args: [1, [7], 1], returns: true}
---
name: an index is a visible ordinal
gpu: h100+t4
env: {CUDA_DEVICE_ORDER: PCI_BUS_ID, CUDA_VISIBLE_DEVICES: "1"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)"]
steps:
  - {call: device_ok, args: [0, [7], 1], returns: true}
  - {call: device_ok, args: [1, [7, 9], 2], returns: false}
---
name: a device that does not exist is declined, and leaves no error behind
gpu: h100
matrix:
  index: [-1, 1, 128, 2147483647]
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)"]
steps:
  - {call: device_ok, args: [0, [9], 1], returns: true}
  - {call: device_ok, args: ["${{ matrix.index }}", [9], 1], returns: false}
---
name: a failed query is declined but not remembered
gpu: h100
matrix:
  error: [cudaErrorInvalidDevice, cudaErrorUnknown, cudaErrorNoDevice, cudaErrorMemoryAllocation]
  outputs: [":when=1", ":poison:when=1"]
fault: cudaGetDeviceProperties:error=${{ matrix.error }}${{ matrix.outputs }}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)", "const char *devcap_why(void)"]
steps:
  - {call: device_ok, args: [0, [9], 1], returns: false}
  - {call: devcap_why, returns: {match: "cudaGetDeviceProperties: ${{ matrix.error }}"}}
  - {call: device_ok, args: [0, [9], 1], returns: true, calls: {cudaGetDeviceProperties: 1}}
---
name: one failing device does not spoil its neighbour
gpu: h100:count=2
fault: cudaGetDeviceProperties:error=cudaErrorUnknown:device=0
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)"]
steps:
  - {call: device_ok, args: [0, [9], 1], returns: false}
  - {call: device_ok, args: [1, [9], 1], returns: true}
  - {call: device_ok, args: [0, [9], 1], returns: false}
---
name: a success is kept until a reset
gpu: h100
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool device_ok(int, const int *, size_t)", "void devcap_reset(void)"]
steps:
  - {call: device_ok, args: [0, [9], 1], returns: true}
  - fault: cudaGetDeviceProperties:error=cudaErrorUnknown
  - {call: device_ok, args: [0, [9], 1], returns: true, calls: {"*": 0}}
  - call: devcap_reset
  - {call: device_ok, args: [0, [9], 1], returns: false, calls: {cudaGetDeviceCount: 1}}
---
name: threads that race with each other and with resets get the right answers
gpu: h100+t4
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["int race(void)"]
steps:
  - {call: race, returns: 400}
