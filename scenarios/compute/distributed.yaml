# All have the same `env`, so that they share a worker. PyTorch would wait 15 s for a dump.
name: ranks get the values of a CPU run
requires: torch
gpu: h100:count=2
compute: true
matrix:
  include:
    - {backend: nccl, jobs: collectives more_collectives messages dtensor graph ddp fsdp runs_ahead}
    - {backend: gloo, jobs: collectives ddp}
env:
  {NCCL_SOCKET_IFNAME: lo, GLOO_SOCKET_IFNAME: lo, OMP_NUM_THREADS: "1", TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC: "1"}
setup: from distributed_job import spawn
steps:
  - python: spawn("${{ matrix.jobs }}", "${{ matrix.backend }}")
---
name: PyTorch's watchdog ends a computed job whose rank hangs or dies
requires: torch
gpu: h100:count=2
compute: true
matrix:
  include:
    - {jobs: ddp, fault: "ncclAllReduce:hang:rank=1:when=2", seconds: 1, why: timed out}
    - {jobs: vanish, seconds: 60, why: remote process exited}
env:
  {NCCL_SOCKET_IFNAME: lo, GLOO_SOCKET_IFNAME: lo, OMP_NUM_THREADS: "1", TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC: "1"}
setup: from distributed_job import spawn
steps:
  - python: spawn("${{ matrix.jobs }}", timeout=${{ matrix.seconds }})
    raises: torch.multiprocessing.spawn.ProcessExitedException
    stderr: ${{ matrix.why }}
