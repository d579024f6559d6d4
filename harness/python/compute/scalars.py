"""Python's numbers, where an operator takes a tensor.

In `x + 1` the 1 is a tensor with a mark that keeps it from widening the result's type. A kernel in
Python gets the plain number, and cannot pass that on. Only autograd hands out a marked tensor.
"""

from __future__ import annotations

from typing import Any

import torch


def saved_by_autograd(number: complex) -> torch.Tensor:
    product: Any = torch.ones((), requires_grad=True) * number
    return product.grad_fn._saved_other


MARKED = {type(number): saved_by_autograd(number) for number in (True, 1, 1.0, 1j)}
MARKED_UNSIGNED = saved_by_autograd(2**63)


def model_of(number: complex) -> torch.Tensor:
    return MARKED_UNSIGNED if type(number) is int and number >> 63 > 0 else MARKED[type(number)]


def as_tensor(number: complex) -> torch.Tensor:
    model = model_of(number)
    return model.data.set_(torch.scalar_tensor(number, dtype=model.dtype, device=model.device))
