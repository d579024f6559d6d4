# Predicate, dispatch, compile, load and launch: see probes/chain.c.
name: the native kernel runs where every link holds
matrix:
  gpu: [t4, h100, rtx-5090, "rtx-5090:cc=14.0"]
env: {DEVCAP_CACHE_IN_MEMORY: "1"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *fill(int, const char *, unsigned)"]
steps:
  - call: fill
    args: [0, fill, 128]
    returns: native
    calls: {cuModuleLoadData: 1, cuLaunchKernel: 1, cuModuleUnload: 1}
---
name: the generic kernel runs when a link breaks
matrix:
  include:
    - {link: predicate, gpu: thor, reason: compute capability 11}
    - {link: predicate, gpu: mi300x, reason: HIP}
    - {link: predicate, gpu: h100, fault: no-driver, reason: no usable GPU}
    - {link: predicate, gpu: "h100:count=2", current_device: 1, reason: current device}
    - {link: target, gpu: "t4:cc=7.0", driver: "13.0", reason: has dropped}
    - link: compile
      gpu: h100
      fault: ["missing:library=libnvrtc.so.13", "missing:library=libnvrtc.so.12"]
      reason: NVRTC is not available
    - {link: context, gpu: h100, fault: device-busy, reason: cudaErrorDevicesUnavailable}
    - {link: context, gpu: h100, fault: ecc-error, reason: ECC}
    - {link: driver, gpu: h100, fault: "missing:symbol=cuLaunchKernel", reason: no symbol}
    - {link: load, gpu: h100, fault: "cuModuleLoadData:error=CUDA_ERROR_OUT_OF_MEMORY", reason: OUT_OF_MEMORY}
    - {link: load, gpu: h100, kernel: "fill\n", reason: not a kernel name}
    - {link: launch, gpu: h100, threads: 2048, reason: cuLaunchKernel}
env: {DEVCAP_CACHE_IN_MEMORY: "1"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *fill(int, const char *, unsigned)", "const char *devcap_why(void)"]
steps:
  - {call: fill, args: [0, "${{ matrix.kernel || 'fill' }}", "${{ matrix.threads || '128' }}"], returns: generic}
  - {call: devcap_why, returns: {match: "${{ matrix.reason }}"}}
---
name: one kernel or the other runs, whichever call fails
gpu: h100
sweep: true
env: {DEVCAP_CACHE_IN_MEMORY: "1"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *fill(int, const char *, unsigned)"]
steps:
  - {call: fill, args: [0, fill, 128], returns: native, on_fault: {returns: {match: "^(native|generic)$"}}}
