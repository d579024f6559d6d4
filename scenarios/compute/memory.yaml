name: a tensor may lie in many expandable segments, or come from the driver's pool
requires: torch
gpu: h100
compute: true
matrix: {setting: ["expandable_segments:True", "backend:cudaMallocAsync"]}
env: {PYTORCH_CUDA_ALLOC_CONF: "${{ matrix.setting }}"}
setup: import torch
steps:
  - python: |
      small = torch.ones(2, device="cuda")
      large = torch.full([6 << 20], 3.0, device="cuda") + 1
      torch.cuda.empty_cache()
      with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
          result = (large[-2:] + small) * 2
      graph.replay()
      large.mean().item(), result.tolist()
    returns: [4, [10, 10]]
