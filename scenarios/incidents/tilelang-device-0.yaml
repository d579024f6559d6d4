name: TileLang compiles for the current device
matrix:
  include:
    - in: torch-2.8
      tilelang: 0.1.11
      gpu: &mixed rtx-pro-6000+rtx-3090:count=4
      xfail: {reason: "https://github.com/tile-ai/tilelang/issues/2516", match: "got 'sm_120"}
    - {in: torch-2.8, tilelang: 0.1.11, gpu: "rtx-3090:count=4"}
    - {in: torch-2.9, tilelang: 0.1.12, gpu: *mixed}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: tilelang==${{ matrix.tilelang }}
setup: import torch
steps:
  - python: |
      from tilelang.engine.lower import determine_target
      torch.cuda.set_device(1)
      str(determine_target("auto", return_object=True).attrs["arch"])
    returns: sm_86
