name: PyTorch starts without a warning on a GPU that runs its sm_120 code
matrix:
  include:
    - in: torch-2.9
      torch: 2.9.1
      gpu: gb10
      xfail:
        reason: https://github.com/pytorch/pytorch/issues/172629
        match: '(?s)GB10 which is of cuda capability 12\.1.*Minimum and Maximum.* - \(12\.0\)'
    - {in: torch-2.9, torch: 2.9.1, gpu: rtx-5090}
    - {in: torch-2.11, torch: 2.11.0, gpu: gb10}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: torch==${{ matrix.torch }}
setup: import warnings, torch
steps:
  - python: |
      with warnings.catch_warnings(record=True) as caught:
          torch.cuda.init()
      [str(warning.message) for warning in caught]
    returns: []
