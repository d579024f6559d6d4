# What each finding was judged to be; the verdicts are model-labelled. `where` matches "REPORT: CASE",
# and `what` the symptom. A `bug` names its scenario, and `reported` a public report.
"*":
  - where: edge-non-utf8-name
    what: UnicodeDecodeError
    unproven: no product has such a name
  - where: ^faults.*\[(nano|tx2|xavier)-none
    what: finds no GPU
    intended: these Jetsons have no NVML, and are too old for CUDA 12
  - where: rx-7900-xtx.*wsl2
    what: finds no GPU
    intended: it needs amdgpu's files, which WSL lacks

amdsmi:
  - where: ^(?!.*\[(mi\d|rx-|raphael|strix|edge-unknown))|no-nvml
    what: "KeyError: 'libamd_smi.so'"
    reported: https://github.com/pytorch/pytorch/pull/188724

bentoml:
  - where: driver-mismatch|unknown-error|no-permission
    what: NVMLError_(LibRmVersionMismatch|Unknown|NoPermission)
    bug: bentoml-driver-mismatch

codecarbon:
  - where: gpu-lost
    what: NVMLError_GpuIsLost
    intended: the tracker's start() catches it, and logs it
  - where: ^uuid
    what: finds no GPU
    bug: codecarbon-uuid
  - where: mig
    what: NVMLError_NoPermission
    reported: https://github.com/mlco2/codecarbon/issues/444

ctranslate2:
  - where: one-lost.*device=0
    what: CUDA failed with error
    intended: it raises CUDA's error for the GPU that was asked about

cuda-core:
  - where: ^one-lost
    what: CUDA_ERROR_UNKNOWN
    intended: it raises CUDA's error for the GPU that was asked about

cuda-pathfinder:
  - where: no-gpu
    what: finds a GPU
    intended: it looks only for the driver

cupy:
  - where: \[(gtx-1080-ti|p100|v100|orin-nano)-none|^drivers.*=5[37]
    what: finds no GPU
    intended: its wheel is for CUDA 13, and that driver is older
  - where: device-busy|gpu-full|ecc-error|gpu-lost
    what: CUDARuntimeError
    intended: it raises CUDA's error for a GPU that takes no context

cwltool:
  - where: edge-non-utf8-name
    what: finds no GPU
    unproven: no product has such a name

distributed:
  - where: ^hidden
    what: NVMLError_InvalidArgument
    bug: distributed-hidden-gpus
  - where: mig|no-permission
    what: NVMLError_NoPermission
    reported: https://github.com/dask/distributed/issues/9093
  - where: driver-mismatch
    what: NVMLError_LibRmVersionMismatch
    reported: https://github.com/rapidsai/dask-cuda/issues/949

gputil:
  - where: no-gpu|no-nvml|no-permission|driver-mismatch|unknown-error|gpu-lost
    what: invalid literal for int
    reported: https://github.com/anderskm/gputil/issues/55

ramalama:
  - where: ^mig-uuid
    what: finds no GPU
    bug: ramalama-mig

torch:
  - where: \[(gtx-1080-ti|p100|v100|orin-nano)-none|^drivers.*=5[37]
    what: finds no GPU
    intended: its wheel is for CUDA 13, and that driver is older
  - where: ^one-lost
    what: "CUDA error: unknown error"
    intended: it raises CUDA's error for the GPU that was asked about

torchruntime:
  - where: wsl2
    what: finds no GPU
    bug: torchruntime-wsl
  - where: no-driver
    what: finds a GPU
    intended: it picks a build for the card, whose driver may come later
  - where: \[(mi\d|orin|edge-(next|two|unknown))
    what: finds no GPU
    intended: its tables lack that GPU

warp-lang:
  - where: \[(gtx-1080-ti|p100|v100|orin-nano)-none|^drivers.*=5[37]
    what: finds no GPU
    intended: its wheel is for CUDA 13, and that driver is older
  - where: edge-64-gpus|edge-mixed-pair|count=2|t4\+h100
    what: real-runtime
    limit: with several GPUs it calls a static, stripped CUDA runtime
