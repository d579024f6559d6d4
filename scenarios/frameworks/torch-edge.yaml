name: torch sees an edge machine as it is
requires: [torch==2.15.0]
matrix:
  include:
    - {gpu: edge-next-major, cc: [13, 0], count: 1, gib: 178}
    - {gpu: edge-two-digit-minor, cc: [12, 10], count: 1, gib: 94}
    - {gpu: edge-1tib, cc: [9, 0], count: 1, gib: 1024}
    - {gpu: edge-256mib, cc: [9, 0], count: 1, gib: 0}
    - {gpu: edge-64-gpus, cc: [9, 0], count: 64, gib: 79}
    - {gpu: edge-mixed-pair, cc: [7, 5], count: 2, gib: 14}
    - {gpu: edge-future-driver, cc: [9, 0], count: 1, gib: 79}
setup: import torch
steps:
  - python: |
      last = torch.empty(1, device=torch.cuda.device_count() - 1).device
      gib = torch.cuda.get_device_properties(last).total_memory >> 30
      torch.cuda.get_device_capability(last), last.index + 1, gib
    returns: ["${{ matrix.cc }}", "${{ matrix.count }}", "${{ matrix.gib }}"]
