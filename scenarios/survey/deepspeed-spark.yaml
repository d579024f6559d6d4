name: DeepSpeed sets up ZeRO
matrix:
  include:
    - gpu: gb10
      xfail: &bug
        reason: available_memory() asks NVML, which has no figure for memory that the CPU shares
        match: (?s)NVMLError_NotSupported.*available_memory|available_memory.*NVMLError_NotSupported
    - {gpu: thor, xfail: *bug}
    - {gpu: rtx-5090}
any_image: true
allow: skipped-kernel
env: {LOCAL_RANK: 0, NCCL_SOCKET_IFNAME: lo}
interpreter: ${{ env.ENVS || 'envs' }}/survey-torch/bin/python
requires: [deepspeed>=0.20.4, nvidia-ml-py]
setup: import torch, torch._dynamo, torch.distributed as dist
steps:
  - python: |
      import deepspeed
      dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1)
      model = torch.nn.Linear(8, 8)
      optimizer = torch.optim.AdamW(model.parameters())
      config = {"train_batch_size": 1, "zero_optimization": {"stage": 2}}
      engine = deepspeed.initialize(model=model, optimizer=optimizer, config=config)[0]
      engine.zero_optimization_stage()
    returns: 2
