name: PyTorch's IS_THOR is true on Thor alone
matrix:
  include:
    - in: torch-2.9
      torch: 2.9.1
      gpu: thor
      want: true
      xfail: {reason: &report "https://github.com/pytorch/pytorch/pull/169719", match: "got False"}
    - {in: torch-2.9, torch: 2.9.1, gpu: b300, want: false, xfail: {reason: *report, match: "got True"}}
    - {in: torch-2.9, torch: 2.9.1, gpu: b200, want: false}
    - {in: torch-2.11, torch: 2.11.0, gpu: thor, want: true}
    - {in: torch-2.11, torch: 2.11.0, gpu: b300, want: false}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: torch==${{ matrix.torch }}
setup: import torch
steps:
  - python: |
      from torch.testing._internal.common_cuda import IS_THOR
      bool(IS_THOR)
    returns: ${{ matrix.want }}
