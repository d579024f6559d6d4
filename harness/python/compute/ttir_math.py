"""The operations of Triton IR that only make values of values.

A value is a tensor of the CPU. Its first dimension has an entry for each program that is being
run, or one for all of them.
"""

from __future__ import annotations

import math
import operator
import re
from typing import Any, Callable

import torch
from torch import Tensor, special

from .ttir import BITS, Operation

Function = Callable[..., Any]

SINGLE = {torch.float32}


def width(value: Tensor) -> int:
    return 1 if value.dtype is torch.bool else 8 * value.itemsize


def narrowed(value: Tensor, dtype: torch.dtype) -> Tensor:
    return (value & 1 if dtype is torch.bool else value).to(dtype)


def with_sign(value: Tensor) -> Tensor:
    return -value.char() if value.dtype is torch.bool else value


def without_sign(value: Tensor) -> Tensor:
    return value.view(torch.uint64) if width(value) == 64 else value.long() & 2 ** width(value) - 1


def signed(function: Function) -> Function:
    def apply(a: Tensor, b: Tensor) -> Tensor:
        result = function(with_sign(a), with_sign(b))
        return result if result.dtype is torch.bool else narrowed(result, a.dtype)

    return apply


def unsigned(function: Function, is_test: bool = False, overflows: bool = False) -> Function:
    """PyTorch has no arithmetic for uint64, so Python's integers stand in where int64 will not."""

    def apply(a: Tensor, b: Tensor) -> Tensor:
        x, y = torch.broadcast_tensors(without_sign(a), without_sign(b))
        if width(a) < 64 or not (overflows or ((a | b) < 0).any()):
            result = function(x.long(), y.long())
        else:
            numbers = map(function, x.flatten().tolist(), y.flatten().tolist())
            result = torch.tensor(list(numbers), dtype=torch.uint64).long().view(x.shape)
        return narrowed(result, torch.bool if is_test else a.dtype)

    return apply


def quotient(a: Tensor, b: Tensor) -> Tensor:
    """A GPU divides by zero, and the lowest number by -1, without a trap."""
    is_small = (b == 0) | (b == -1)
    return torch.where(is_small, -a, a.div(b.masked_fill(is_small, 1), rounding_mode="trunc"))


def high_product(a: Tensor, b: Tensor) -> Tensor:
    return unsigned(lambda x, y: x * y >> width(a), overflows=True)(a, b)


def select(condition: Tensor, a: Tensor, b: Tensor) -> Tensor:
    return torch.where(condition[(..., *[None] * (a.dim() - condition.dim()))], a, b)


def fma(a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    return (a.double() * b.double() + c.double()).to(c.dtype)


def rounded(x: Tensor) -> Tensor:
    return torch.where(x.frac().abs() == 0.5, x.trunc() + x.sign(), x.round())


def bits(x: Tensor) -> Tensor:
    return torch.stack([x >> at & 1 for at in range(width(x))])


# C's names, which both MLIR's math dialect and libdevice use.
LIBRARY: dict[str, Function] = {
    **{
        name: getattr(torch, name)
        for name in """abs acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh erf erfc
        erfinv exp exp2 expm1 floor fmod hypot isinf isnan ldexp lgamma log log10 log1p log2
        nextafter pow rsqrt signbit sin sinh sqrt tan tanh trunc""".split()  # noqa: SIM905
    },
    **dict.fromkeys(("absf", "absi", "fabs", "llabs"), torch.abs),
    **dict.fromkeys(("rint", "llrint", "nearbyint", "float2int", "double2int"), torch.round),
    **dict.fromkeys(("round", "llround"), rounded),
    **dict.fromkeys(("finite", "isfinite"), torch.isfinite),
    **dict.fromkeys(("fdiv", "ddiv", "fdivide"), torch.div),
    **dict.fromkeys(("frcp", "drcp"), torch.reciprocal),
    **dict.fromkeys(("fsqrt", "dsqrt"), torch.sqrt),
    **dict.fromkeys(("fadd", "dadd"), torch.add),
    **dict.fromkeys(("fsub", "dsub"), torch.sub),
    **dict.fromkeys(("fmul", "dmul"), torch.mul),
    **{name: getattr(special, f"bessel_{name}") for name in ("j0", "j1", "y0", "y1")},
    **dict.fromkeys(("popc", "popcll"), lambda x: bits(x).sum(0)),
    **dict.fromkeys(("clz", "clzll"), lambda x: (bits(x).flip(0).cumsum(0) == 0).sum(0)),
    **dict.fromkeys(("ffs", "ffsll"), lambda x: (bits(x ^ x - 1).sum(0)) * (x != 0)),
    "cbrt": lambda x: x.abs().pow(1 / 3).copysign(x),
    "cyl_bessel_i0": special.i0,
    "cyl_bessel_i1": special.i1,
    "erfcx": special.erfcx,
    "exp10": lambda x: 10**x,
    "float_as_int": lambda x: x.view(torch.int32),
    "fma": fma,
    "ilogb": lambda x: x.frexp().exponent - 1,
    "int_as_float": lambda x: x.view(torch.float32),
    "normcdf": special.ndtr,
    "normcdfinv": special.ndtri,
    "powi": torch.pow,
    "saturate": lambda x: x.nan_to_num().clamp(0, 1),
    "scalbn": torch.ldexp,
}

PTX: dict[str, Function] = {
    **{name: LIBRARY[name] for name in ("cos", "fma", "rsqrt", "sin", "sqrt", "tanh")},
    "div": torch.div,
    "ex2": torch.exp2,
    "lg2": torch.log2,
    "rcp": torch.reciprocal,
}

ELEMENTWISE: dict[str, Function] = {
    **{f"math.{name}": function for name, function in LIBRARY.items()},
    "arith.addf": torch.add,
    "arith.subf": torch.sub,
    "arith.mulf": torch.mul,
    "arith.divf": torch.div,
    "arith.remf": torch.fmod,
    "arith.negf": torch.neg,
    "arith.maximumf": torch.maximum,
    "arith.minimumf": torch.minimum,
    "arith.maxnumf": torch.fmax,
    "arith.minnumf": torch.fmin,
    "arith.andi": torch.bitwise_and,
    "arith.ori": torch.bitwise_or,
    "arith.xori": torch.bitwise_xor,
    "arith.addi": signed(torch.add),
    "arith.subi": signed(torch.sub),
    "arith.muli": signed(torch.mul),
    "arith.divsi": signed(quotient),
    "arith.remsi": signed(lambda a, b: a - quotient(a, b) * b),
    "arith.maxsi": signed(torch.maximum),
    "arith.minsi": signed(torch.minimum),
    "arith.shli": signed(operator.lshift),
    "arith.shrsi": signed(operator.rshift),
    "arith.shrui": lambda a, b: a >> b & ~(-1 << width(a) - b) if width(a) > 1 else a & ~b,
    "arith.divui": unsigned(lambda a, b: a // (b + (b == 0))),
    "arith.remui": unsigned(lambda a, b: a % (b + (b == 0))),
    "arith.maxui": unsigned(lambda a, b: a + (b - a) * (b > a)),
    "arith.minui": unsigned(lambda a, b: a + (b - a) * (b < a)),
    "arith.select": select,
    "tt.mulhiui": high_product,
    "tt.precise_sqrt": torch.sqrt,
    "tt.precise_divf": torch.div,
    "tt.approx_divf": torch.div,
    "tt.int_to_ptr": lambda x: x,
    "tt.ptr_to_int": lambda x: x,
    "tt.unsplat": lambda x: x.reshape(len(x)),
    "tt.split": lambda x: list(x.unbind(-1)),
    "tt.join": lambda a, b: torch.stack(torch.broadcast_tensors(a, b), -1),
    "tt.cat": lambda a, b: torch.cat(torch.broadcast_tensors(a, b), 1),
}


def compare_integers(op: Operation, a: Tensor, b: Tensor) -> Tensor:
    test = getattr(operator, op.word[-2:])
    return (unsigned(test, is_test=True) if op.word[0] == "u" else signed(test))(a, b)


def compare_floats(op: Operation, a: Tensor, b: Tensor) -> Tensor:
    has_nan = a.isnan() | b.isnan()
    if op.word in ("ord", "uno"):
        return has_nan ^ (op.word == "ord")
    return getattr(operator, op.word[1:])(a, b).masked_fill(has_nan, op.word[0] == "u")


def to_float(op: Operation, x: Tensor) -> Tensor:
    if op.dtype.itemsize == 1:  # Triton uses PTX's cvt.satfinite.
        x = x.float().clamp(torch.finfo(op.dtype).min, torch.finfo(op.dtype).max)
    result = x.to(op.dtype)
    if "rtz" in op.text:
        grew = result.double().abs() > x.double().abs()
        return (result.view(BITS[result.itemsize]) - grew.char()).view(op.dtype)
    return result


def to_integer(op: Operation, x: Tensor) -> Tensor:
    """PTX's cvt saturates."""
    count = max(32, 8 * op.dtype.itemsize)
    low, end = (0, 2**count) if op.name == "arith.fptoui" else (-(2**count) // 2, 2**count // 2)
    x = x.double().nan_to_num().clamp(float(low), math.nextafter(end, 0))
    return narrowed(x.to(torch.int64 if low else torch.uint64).long(), op.dtype)


def external(op: Operation, *values: Tensor) -> Tensor:
    symbol = op.strings[int(op.find(r"symbol = '(\d+)"))]
    name = re.sub(r"^__nv_(fast_)?|^__ocml_|_rn$|_f\d+$", "", symbol)
    function = LIBRARY.get(name) or LIBRARY.get(re.sub("[fd]$", "", name))
    if not function:
        raise NotImplementedError(f"it calls {symbol}")
    return function(*torch.broadcast_tensors(*values)).to(op.dtype)


def assembly(op: Operation, *values: Tensor) -> Tensor:
    """Only one instruction of PTX, on its operands in order, as Inductor writes for atan."""
    text = op.strings[int(op.find(r"'(\d+)'"))].strip()
    if text.startswith("griddepcontrol"):
        return torch.zeros(1, dtype=op.dtype)
    operands = ", *".join(rf"\${at}" for at in range(len(values) + 1))
    match = re.fullmatch(rf"(\w+)(\.(rn|approx|full|ftz))*\.f32 +{operands};", text)
    if not match or match[1] not in PTX or {op.dtype, *(x.dtype for x in values)} != SINGLE:
        raise NotImplementedError(f"it has the assembly {text}")
    return PTX[match[1]](*values)


def clamp(op: Operation, x: Tensor, low: Tensor, high: Tensor) -> Tensor:
    return x.clamp(low, high) if "propagateNan = all" in op.text else x.fmax(low).fmin(high)


def dot(op: Operation, a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    exact = torch.float32 if c.dtype in (torch.float16, torch.bfloat16) else c.dtype
    return (a.to(exact) @ b.to(exact) + c).to(c.dtype)


def gather(op: Operation, x: Tensor, index: Tensor) -> Tensor:
    return x.take_along_dim(index.long().clamp(0, x.shape[op.axis] - 1), op.axis)


def histogram(op: Operation, x: Tensor, mask: Any = True) -> Tensor:
    x, counts = torch.broadcast_tensors(x, (x >= 0) & (x < op.shape[0]) & mask)
    return x.new_zeros(len(x), *op.shape).scatter_add(1, (x * counts).long(), counts.to(x.dtype))


def transposed(op: Operation, x: Tensor) -> Tensor:
    return x.permute(0, *(int(at) + 1 for at in op.find(r"i32: ([\d, ]+)").split(",")))


# These need more of the operation than its operands.
DESCRIBED: dict[str, Function] = {
    "arith.constant": lambda op: op.constant,
    "ub.poison": lambda op: torch.zeros(1, *op.shape, dtype=op.dtype),
    "arith.cmpi": compare_integers,
    "arith.cmpf": compare_floats,
    **dict.fromkeys(("arith.extf", "arith.truncf", "tt.fp_to_fp"), to_float),
    **dict.fromkeys(("arith.fptosi", "arith.fptoui"), to_integer),
    **dict.fromkeys(("arith.extsi", "arith.sitofp"), lambda op, x: with_sign(x).to(op.dtype)),
    **dict.fromkeys(("arith.extui", "arith.uitofp"), lambda op, x: without_sign(x).to(op.dtype)),
    **dict.fromkeys(("arith.bitcast", "tt.bitcast"), lambda op, x: x.view(op.dtype)),
    "arith.trunci": lambda op, x: narrowed(x, op.dtype),
    "tt.addptr": lambda op, base, offset: base.add(with_sign(offset), alpha=op.pointee.itemsize),
    "tt.make_range": lambda op: torch.arange(op.shape[0])[None].int()
    + int(op.find(r"start = (-?\d+)")),
    "tt.splat": lambda op, x: x.reshape(-1, *[1] * len(op.shape)).expand(-1, *op.shape),
    "tt.broadcast": lambda op, x: x.expand(-1, *op.shape),
    "tt.expand_dims": lambda op, x: x.unsqueeze(op.axis),
    "tt.reshape": lambda op, x: x.reshape(-1, *op.shape),
    "tt.trans": transposed,
    "tt.extern_elementwise": external,
    "tt.elementwise_inline_asm": assembly,
    "tt.clampf": clamp,
    "tt.dot": dot,
    "tt.gather": gather,
    "tt.histogram": histogram,
}
