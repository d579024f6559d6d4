"""What the two ranks of distributed.yaml do. Each job asserts its own values."""

import copy
import datetime
import os
import signal
import tempfile
from typing import Any

import torch
import torch._dynamo  # an optimizer would import it in each rank
import torch.distributed as dist
from torch.distributed import _functional_collectives as functional
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard
from torch.distributed.tensor import Replicate, Shard, distribute_tensor, init_device_mesh
from torch.nn.parallel import DistributedDataParallel

rank = other = 0


def spawn(jobs: str, backend: str = "nccl", timeout: float = 60) -> None:
    with tempfile.TemporaryDirectory() as folder:
        arguments = jobs, backend, timeout, f"file://{folder}/store"
        torch.multiprocessing.start_processes(work, arguments, 2, start_method="fork")


def work(number: int, jobs: str, backend: str, timeout: float, store: str) -> None:
    global rank, other
    rank, other = number, 1 - number
    torch.cuda.set_device(rank)
    dist.init_process_group(backend, store, datetime.timedelta(seconds=timeout), 2, rank)
    for job in jobs.split():
        globals()[job]()
    dist.destroy_process_group()


def own() -> torch.Tensor:
    """Kernels make it: [1, 2] on rank 0, and [11, 12] on rank 1."""
    return torch.arange(2.0, device="cuda") + 1 + 10 * rank


def holds(tensor: torch.Tensor, *by_rank: list[Any]) -> None:
    """A kernel reads it."""
    values = (tensor * 1).tolist()
    assert values == by_rank[rank % len(by_rank)], values


def collectives() -> None:
    for kind, total in (("SUM", [12, 14]), ("MAX", [11, 12]), ("PRODUCT", [11, 24])):
        dist.all_reduce(mine := own(), getattr(dist.ReduceOp, kind))
        holds(mine, total)
    dist.all_reduce(mine := own(), async_op=True).wait()
    holds(mine, [12, 14])
    dist.broadcast(mine := own(), 1)
    holds(mine, [11, 12])
    dist.reduce(mine := own(), 0)
    holds(mine[: 2 * other], [12, 14], [])
    dist.all_gather(parts := [own(), own()], own())
    holds(torch.cat(parts), [1, 2, 11, 12])
    dist.gather(own(), parts := [own(), own()] if rank == 0 else None)
    holds(torch.cat(parts or [own()]), [1, 2, 11, 12], [11, 12])
    dist.scatter(mine, [own(), own() * 2] if rank == 0 else None)
    holds(mine, [1, 2], [2, 4])
    dist.barrier()
    dist.all_gather_object(objects := [None, None], {"rank": "x" * rank})
    assert objects == [{"rank": ""}, {"rank": "x"}]
    dist.broadcast_object_list(objects := [rank, "y" * rank], 1)
    assert objects == [1, "y"]


def more_collectives() -> None:
    """Gloo lacks some of these."""
    dist.all_gather_into_tensor(whole := own().repeat(2), own())
    holds(whole, [1, 2, 11, 12])
    dist.reduce_scatter_tensor(part := own()[:1], own(), dist.ReduceOp.AVG)
    holds(part, [6], [7])
    dist.reduce_scatter(mine := own(), [own(), own() * 2])
    holds(mine, [12, 14], [24, 28])
    dist.all_to_all_single(mine, own())
    holds(mine, [1, 11], [2, 12])
    dist.all_to_all(parts := [own(), own()], [own(), own() * 2])
    holds(torch.cat(parts), [1, 2, 11, 12], [2, 4, 22, 24])
    holds(functional.all_reduce(own(), "sum", dist.group.WORLD), [12, 14])
    holds(functional.all_gather_tensor(own(), 0, dist.group.WORLD), [1, 2, 11, 12])
    holds(functional.reduce_scatter_tensor(own(), "sum", 0, dist.group.WORLD), [12], [14])


def messages() -> None:
    (dist.recv if rank else dist.send)(mine := own(), other)
    holds(mine, [1, 2])
    pair = [dist.P2POp(dist.isend, own(), other), dist.P2POp(dist.irecv, mine, other)]
    for request in dist.batch_isend_irecv(pair):
        request.wait()
    holds(mine, [11, 12], [1, 2])


def dtensor() -> None:
    mesh, whole = init_device_mesh("cuda", (2,)), torch.arange(16.0).view(4, 4)
    columns, rows = (distribute_tensor(whole, mesh, [Shard(dim)]) for dim in (1, 0))
    holds((columns @ rows).redistribute(mesh, [Replicate()]).to_local(), (whole @ whole).tolist())
    holds(rows.redistribute(mesh, [Shard(1)]).full_tensor(), whole.tolist())


def losses(model: torch.nn.Module, device: str) -> list[float]:
    optimizer, found = torch.optim.AdamW(model.parameters(), lr=0.05), []
    for batch in torch.randn(4, 5, 6, generator=torch.Generator().manual_seed(rank)):
        optimizer.zero_grad()
        loss = model(batch.to(device)).square().mean()
        loss.backward()
        optimizer.step()
        found.append(loss.item())
    return found


def trains_as_the_cpu(wrap: Any, **options: bool) -> None:
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(6, 8), torch.nn.Tanh(), torch.nn.Linear(8, 2))
    found = losses(wrap(copy.deepcopy(model).cuda(), **options), "cuda")
    gloo = dist.new_group(backend="gloo")
    torch.testing.assert_close(
        found, losses(DistributedDataParallel(model, process_group=gloo), "cpu"), rtol=1e-5, atol=0
    )


def ddp() -> None:
    trains_as_the_cpu(DistributedDataParallel)
    trains_as_the_cpu(DistributedDataParallel, gradient_as_bucket_view=True, static_graph=True)
    trains_as_the_cpu(DistributedDataParallel, find_unused_parameters=True)


def fsdp() -> None:
    trains_as_the_cpu(FullyShardedDataParallel)
    trains_as_the_cpu(fully_shard)


def graph() -> None:
    given = own()
    dist.all_reduce(own())
    with torch.cuda.graph(step := torch.cuda.CUDAGraph()):
        dist.all_reduce(doubled := given * 2)
        given.copy_(doubled + 1)
    step.replay()
    step.replay()
    holds(given, [101, 117])


def runs_ahead() -> None:
    """Rank 1 joins the collective only when rank 0's host has gone far past it."""
    gloo, factor, mine = dist.new_group(backend="gloo"), torch.tensor(2.0), own()
    dist.all_reduce(own())
    with torch.cuda.graph(step := torch.cuda.CUDAGraph()):
        mine.add_(1)
    if rank == 1:
        dist.barrier(gloo)
    dist.all_reduce(mine)
    product = mine * factor
    factor.zero_()
    step.replay()
    product += mine
    if rank == 0:
        dist.barrier(gloo)
    holds(product, [37, 43])


def vanish() -> None:
    dist.all_reduce(own())
    if rank == 1:
        os._exit(0)
    dist.all_reduce(mine := own())
    mine += 1
    signal.pause()
