"""Calls that cannot reach the real operator as they are, and go to a sibling of it instead."""

from __future__ import annotations

import functools
from typing import Any, Callable

import torch
from torch import Tensor

from .scalars import model_of

aten = torch.ops.aten


def number_on_device(sibling: str, at: int, _: Any, /, *args: Any, **kwargs: Any) -> Any:
    """These put a number's mark (see scalars.py) on a tensor of the GPU. Python cannot hold one."""
    number, tensor = args[at], args[1 - at]
    operand = torch.scalar_tensor(number, dtype=model_of(number).dtype, device=tensor.device)
    operand = operand.to(torch.result_type(tensor, number))
    name, overload = sibling.split(".")
    return getattr(getattr(aten, name), overload)(*args[:at], operand, *args[at + 1 :], **kwargs)


def nonzero_into(real: Callable[..., Tensor], x: Tensor, *, out: Tensor) -> Any:
    """A guess of the count would resize an `out` that is right, with a warning."""
    if out.numel() and (found := aten.nonzero.out(x, out=out.new_empty(0))).shape == out.shape:
        return out.copy_(found)
    return real(x, out=out)


# Each takes the real operator, and then its arguments.
DETOURS: dict[str, Callable[..., Any]] = {
    f"aten::{name}": functools.partial(number_on_device, sibling, at)
    for name, sibling, at in (
        ("pow.Scalar", "pow.Tensor_Tensor", 0),
        ("pow.Scalar_out", "pow.Tensor_Tensor_out", 0),
        ("isin.Scalar_Tensor", "isin.Tensor_Tensor", 0),
        ("isin.Scalar_Tensor_out", "isin.Tensor_Tensor_out", 0),
        ("bucketize.Scalar", "bucketize.Tensor", 0),
        ("bucketize.Scalar_out", "bucketize.Tensor_out", 0),
        ("searchsorted.Scalar", "searchsorted.Tensor", 1),
        ("searchsorted.Scalar_out", "searchsorted.Tensor_out", 1),
    )
}
DETOURS["aten::nonzero.out"] = nonzero_into
