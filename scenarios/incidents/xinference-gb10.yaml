name: Xinference reports a GPU's memory
matrix:
  include:
    - in: torch-2.8
      xinference: 2.7.0
      gpu: gb10
      xfail: &bug
        reason: https://github.com/xorbitsai/inference/issues/4882
        match: "Fail to get GPU info: Not Supported"
    - {in: torch-2.8, xinference: 2.7.0, gpu: h100}
    # The merged fix calls nvmlDeviceGetMemoryInfo_v2, which the Python binding does not have.
    - {in: torch-2.9, xinference: 4.1.0, gpu: gb10, xfail: *bug}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: xinference==${{ matrix.xinference }}
setup: from xinference import device_utils
steps:
  - python: '[gpu["total"] > 0 for gpu in device_utils.get_nvidia_gpu_info().values()]'
    returns: [true]
