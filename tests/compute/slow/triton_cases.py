"""What triton.yaml runs. As a script, it prints a compiled result and the hits in the FX cache."""

import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def copy(source, target, N: tl.constexpr):
    tl.store(target + tl.arange(0, N), tl.load(source + tl.arange(0, N)))


@triton.jit
def assembly(x):
    tl.store(x, tl.inline_asm_elementwise("brev.b32 $0, $1;", "=r,r", [1], tl.int32, True, 1))


@triton.jit
def follow(table):
    tl.store(tl.load(table).to(tl.pointer_type(tl.int32)), 1)


@triton.jit
def barrier(count):
    tl.atomic_add(count, 1)
    while tl.atomic_add(count, 0) < tl.num_programs(0):
        pass


@triton.jit
def square(x, N: tl.constexpr):
    rows = x + tl.arange(0, 64)[:, None] * N
    wide = tl.load(rows + tl.arange(0, N))
    tl.store(rows + tl.arange(0, 64), tl.dot(wide, (wide + 1).T))


@torch.compile
def looked_up(x):
    return x[x + 7]


@triton.jit
def shift(tiles, step):
    tiles.store([0, 0], tiles.load([step, 0]))


def shifted(x):
    shift[(1,)](TensorDescriptor.from_tensor(x, [2, 4]), 2)
    return x.tolist()


def ones(size, dtype=torch.int32):
    return torch.ones(size, dtype=dtype, device="cuda")


if __name__ == "__main__":
    function = torch.compile(lambda x: (x - x.mean()).square().sum(0) + x.flip(0).cumsum(0)[-1])
    x = torch.arange(4.0, device="cuda")
    print([function(x).item() for _ in range(3)], end=" ")
    print(torch._dynamo.utils.counters["inductor"]["fxgraph_cache_hit"])
