"""Triton's language and its tools, held against PyTorch's CPU operators."""

import pytest
import torch
import triton
import triton.language as tl
from torch.testing import assert_close
from triton.language.extra import libdevice
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def apply(a, b, out, F: tl.constexpr, N: tl.constexpr):
    at = tl.arange(0, N)
    tl.store(out + at, F(tl.load(a + at), tl.load(b + at)))


def applied(function, a, b, dtype):
    out = torch.empty(len(a), dtype=dtype, device="cuda")
    apply[(1,)](a.cuda(), b.cuda(), out, function, len(a))
    return out.cpu()


@triton.jit
def integers(a, b):
    return (a // b) ^ (a % b) * 3 ^ (a >> (b & 7)) ^ tl.maximum(a, b) ^ (a < b).to(a.dtype)


@pytest.mark.parametrize("name", ["int8", "uint8", "int32", "uint32", "int64", "uint64"])
def test_integers_divide_shift_and_compare_by_their_sign(name):
    dtype = getattr(torch, name)
    a, b = torch.randint(256, (2, 64 * dtype.itemsize), dtype=torch.uint8).bitwise_or(2).view(dtype)
    expected = []
    for x, y in zip(a.tolist(), b.tolist()):
        quotient = abs(x) // abs(y) * (1 if x * y > 0 else -1)
        expected.append(quotient ^ (x - quotient * y) * 3 ^ x >> (y & 7) ^ max(x, y) ^ (x < y))
    expected = torch.tensor([each % 2**64 for each in expected], dtype=torch.uint64).to(dtype)
    assert applied(integers, a, b, dtype).tolist() == expected.tolist()


@triton.jit
def product(a, b):
    return a * b - a


@triton.jit
def first(a, b):
    return a


@triton.jit
def towards_zero(a, b):
    return a.to(tl.bfloat16, fp_downcast_rounding="rtz")


@triton.jit
def special(a, b):
    return libdevice.atan2(a, b) + libdevice.round(a) + tl.erf(b) + libdevice.popc(7) + a % b


def test_narrow_floats_round_as_they_should():
    a, b = torch.randn(2, 64)
    for dtype in torch.bfloat16, torch.float16:
        x, y = a.to(dtype), b.to(dtype)
        assert_close(applied(product, x, y, dtype), x * y - x, rtol=0, atol=0)
    cut = (a.view(torch.int32) & -65536).view(torch.float32)
    assert torch.equal(applied(towards_zero, a, b, torch.float32), cut)
    eight = (a * 300).clamp(-448, 448).to(torch.float8_e4m3fn)
    assert torch.equal(applied(first, a * 300, b, eight.dtype).float(), eight.float())


def test_libdevice_is_the_c_library():
    a, b = torch.randn(2, 64, dtype=torch.float64)
    expected = a.atan2(b) + a.round() + b.erf() + 3 + a.fmod(b)
    assert_close(applied(special, a, b, a.dtype), expected)


@triton.jit
def recurrence(factor, term, next_factor, next_term):
    return factor * next_factor, term * next_factor + next_term


@triton.jit
def scans(a, b):
    ordered = tl.sort(a) + tl.argmax(a, 0) + tl.gather(a, 63 - tl.arange(0, 64), 0)
    return tl.associative_scan((a, b), 0, recurrence)[1] + tl.cumsum(b, reverse=True) + ordered


def test_scans_and_reductions_keep_their_order():
    a, b = torch.rand(2, 64)
    state = 0
    steps = torch.stack([state := state * x + y for x, y in zip(a, b)])
    expected = steps + b.flip(0).cumsum(0).flip(0) + a.sort().values + a.argmax() + a.flip(0)
    assert_close(applied(scans, a, b, a.dtype), expected)


@triton.jit
def philox(a, b):
    return tl.philox(0, a, a, a, a)[0]


def test_random_numbers_are_those_of_philox():
    zero = torch.zeros(1, dtype=torch.int32)
    # Random123's known answer for philox4x32 with 10 rounds, in its tests/kat_vectors.
    assert applied(philox, zero, zero, torch.uint32).item() == 0x6627E8D5


@triton.jit
def collatz(out, limit):
    start = tl.program_id(0) + tl.program_id(1) * tl.num_programs(0) + 1
    if start > limit:
        return
    value, steps = start, 0
    while value != 1:
        if value % 2:
            value = 3 * value + 1
            tl.atomic_add(out, 0)
        else:
            value //= 2
        steps += 1
    for _ in range(start):
        steps += 100
    tl.store(out + start, steps)


@triton.jit
def triangle(out, limit):
    row = tl.program_id(0)
    if row == limit:
        return
    steps = 0
    while steps * steps < row:
        steps += 1
    for column in range(row):
        if (row + column) % 2:
            tl.store(out + row * 8 + column, steps)


def test_each_program_takes_its_own_way():
    out = torch.full((9,), -1, dtype=torch.int32, device="cuda")
    collatz[(4, 2)](out, 7)
    assert out.tolist() == [-1, 100, 201, 307, 402, 505, 608, 716, -1]
    out = torch.zeros(8, 8, dtype=torch.int32, device="cuda")
    triangle[(8,)](out, 5)
    roots = [0, 1, 2, 2, 2, 0, 3, 3]
    assert out.tolist() == [
        [roots[y] * (x < y) * ((x + y) % 2) for x in range(8)] for y in range(8)
    ]


@triton.jit
def tally(x, counts, tickets, highest):
    at = tl.program_id(0) * 16 + tl.arange(0, 16)
    values = tl.load(x + at)
    tl.store(tickets + at, tl.atomic_add(counts + (values > 0).to(tl.int32), 1))
    tl.atomic_max(highest, tl.max(values))


@triton.jit
def locked(lock, total):
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    tl.store(total, tl.load(total) + tl.program_id(0))
    tl.atomic_xchg(lock, 0)


def test_atomics_take_turns():
    x, highest = torch.randn(64).cuda(), torch.tensor(-9.0).cuda()
    counts, tickets = torch.zeros(66, dtype=torch.int32).cuda().split([2, 64])
    tally[(4,)](x, counts, tickets, highest)
    assert counts.tolist() == [(x <= 0).sum(), (x > 0).sum()]
    assert sorted(tickets[x > 0].tolist()) == list(range(counts[1]))
    assert highest == x.max()
    lock, total = torch.zeros(2, dtype=torch.int32).cuda()
    locked[(10,)](lock, total)
    assert total == 45


@triton.jit
def through(table, pair):
    source = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.float32))
    tl.store(pair[0] + tl.program_id(0), tl.load(source) * pair[1])


def test_a_table_of_addresses_and_a_tuple_are_followed():
    sources = [torch.full((size,), 2.0 + size, device="cuda") for size in (1, 1 << 19)]
    out = torch.empty(2).pin_memory()
    through[(2,)](torch.tensor([each.data_ptr() for each in sources]).cuda(), (out, 0.5))
    torch.cuda.synchronize()
    assert out.tolist() == [1.5, 1 + (1 << 18)]


@triton.heuristics({"EVEN": lambda arguments: arguments["k"] % 32 == 0})
@triton.jit
def matmul(a, b, c, k, EVEN: tl.constexpr):
    rows, inner = tl.program_id(0) * 32 + tl.arange(0, 32), tl.arange(0, 32)
    total = tl.zeros((32, 32), c.dtype.element_ty)
    for start in range(0, k, 32):
        tl.static_assert(EVEN)
        left = tl.load(a + rows[:, None] * k + start + inner)
        right = tl.load(b + inner[:, None] * k + start + inner)
        total += tl.dot(left, right.T)
    tl.store(c + rows[:, None] * 32 + inner, total)


@pytest.mark.parametrize("name", ["float32", "bfloat16", "float8_e5m2", "int8"])
def test_dot_accumulates_in_the_wider_type(name):
    a, b = (torch.randn(96, 64) * 5).to(getattr(torch, name)).split(64)
    c = torch.empty(64, 32, dtype=torch.int32 if name == "int8" else torch.float32, device="cuda")
    matmul[(2,)](a.cuda(), b.cuda(), c, 64)
    assert_close(c.cpu().float(), a.float() @ b.float().T, rtol=1e-4, atol=1e-3)


@triton.jit
def tiles(source, out, rows):
    target = tl.make_tensor_descriptor(out, [rows, 16], [16, 1], [8, 16])
    tile = source.load([tl.program_id(0) * 8, 0])
    target.store([tl.program_id(0) * 8, 0], tile + 1)


def test_descriptors_pad_and_clip():
    triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
    x, out = torch.randn(10, 12), torch.zeros(16, 16, device="cuda")
    tiles[(2,)](TensorDescriptor.from_tensor(x.cuda(), [8, 16]), out, 11)
    expected = torch.nn.functional.pad(x, (0, 4, 0, 6)) + 1
    expected[11:] = 0
    assert_close(out.cpu(), expected)


@triton.jit
def increment(x, size, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + at, tl.load(x + at, at < size) + 1, at < size)


@pytest.mark.parametrize("restored", [["x"], None])
def test_an_autotuners_trials_change_an_argument_unless_it_is_restored(restored):
    configs = [triton.Config({"BLOCK": size}) for size in (32, 64)]
    tuned = triton.autotune(configs, ["size"], restore_value=restored)(increment)
    x = torch.zeros(100, device="cuda")
    tuned[lambda meta: (triton.cdiv(100, meta["BLOCK"]),)](x, 100)
    assert x.tolist() == [1 if restored else 2] * 100


@torch.library.triton_op("tests::incremented", mutates_args=())
def incremented(x: torch.Tensor) -> torch.Tensor:
    x = x.clone()
    torch.library.wrap_triton(increment)[(1,)](x, x.numel(), 32)
    return x


def test_a_triton_op_works_compiled_and_not():
    def function(x):
        return incremented(x.sin()) * 2

    x = torch.randn(20)
    for each in function, torch.compile(function):
        assert_close(each(x.cuda()).cpu(), (x.sin() + 1) * 2)


def test_pytorchs_own_kernel_for_sparse_blocks():
    from torch.sparse._triton_ops import bsr_dense_mm

    a, b = torch.randn(2, 32, 32)
    a[:16, 16:] = 0
    assert_close(bsr_dense_mm(a.to_sparse_bsr(16).cuda(), b.cuda()).cpu(), a @ b)
