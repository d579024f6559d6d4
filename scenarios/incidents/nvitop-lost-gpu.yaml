# A lost GPU answers NVML_ERROR_GPU_IS_LOST on some machines, and NVML_ERROR_UNKNOWN on others.
name: nvitop shows every GPU when one is lost
matrix:
  include:
    - in: nvitop-1.3
      nvitop: 1.3.2
      fault: &unknown nvmlDeviceGetHandleByIndex:error=NVML_ERROR_UNKNOWN:device=3
      xfail: {reason: "https://github.com/XuehaiPan/nvitop/issues/139", match: SIGSEGV}
    - {in: nvitop-1.3, nvitop: 1.3.2, fault: none}
    - {in: nvitop-1.4, nvitop: 1.4.1, fault: *unknown}
    - {in: nvitop-1.4, nvitop: 1.4.1, fault: "gpu-lost:device=3"}
gpu: rtx-3090:count=4
driver: "560.35.03"
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: nvitop==${{ matrix.nvitop }}
setup: import nvitop
steps:
  - python: "[device.as_snapshot().index for device in nvitop.Device.all()]"
    returns: [0, 1, 2, 3]
