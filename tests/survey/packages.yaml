# Each has probes/ask_NAME.py, and is pinned in envs/survey-ENV.txt, as `wheel` if that is given.
# `vendors` are those whose GPUs it should find: NVIDIA by default. It is swept on each, or `swept`.
accelerate:
  env: torch
amdsmi:
  env: tools
  vendors: [amd]
bentoml:
  env: tools
bitsandbytes:
  env: torch
clearml:
  env: tools
  vendors: [nvidia, amd]
codecarbon:
  env: tools
  vendors: [nvidia, amd]
comet-ml:
  env: tools
ctranslate2:
  env: tools
cuda-core:
  env: cuda
cuda-pathfinder:
  env: cuda
cupy:
  wheel: cupy-cuda13x
  env: cuda
cwltool:
  env: tools
dask-cuda:
  env: cuda
deepspeed:
  env: torch
distributed:
  env: tools
glances:
  swept: [nvidia]
  env: tools
  vendors: [nvidia, amd]
gpustat:
  env: tools
gputil:
  env: tools
jax:
  env: cuda
light-the-torch:
  env: tools
lightning:
  env: torch
mlflow:
  wheel: mlflow-skinny
  env: tools
numba-cuda:
  env: cuda
nvitop:
  env: tools
onnxruntime:
  wheel: onnxruntime-gpu
  env: cuda
ramalama:
  swept: [nvidia]
  env: tools
  vendors: [nvidia, amd]
ray:
  env: tools
  vendors: [nvidia, amd]
scalene:
  env: tools
sglang:
  env: sglang
torch:
  env: torch
torchruntime:
  env: tools
  vendors: [nvidia, amd]
  swept: []
transformers:
  env: torch
triton:
  env: torch
ultralytics:
  env: torch
vllm:
  env: vllm
warp-lang:
  env: tools
