"""Twins of dense operators whose CUDA code takes or gives something that the CPU's does not."""

from __future__ import annotations

import functools
from typing import Any

import torch
from torch import Tensor

from .twins import Twin, twin

aten = torch.ops.aten


def in_float(function: Twin) -> Twin:
    """For the overloads with an `out_dtype`, which is their last argument."""

    def compute(*args: Any, out: Any = None, **factors: Any) -> Any:
        wide = torch.promote_types(args[-1], torch.float32)
        return function(*(each.to(wide) for each in args[:-1]), **factors)

    return compute


for name in "mm", "bmm", "addmm", "baddbmm":
    twin(f"{name}.dtype", f"{name}.dtype_out")(in_float(getattr(torch, name)))


def softmaxes(name: str) -> None:
    forward, backward = getattr(aten, name), getattr(aten, f"{name}_backward_data")

    @twin(name, f"{name}.out")
    def _(x: Tensor, dim: int, half_to_float: bool, out: Any = None) -> Any:
        return forward(x.float() if half_to_float else x, dim, False)

    @twin(f"{name}_backward_data", f"{name}_backward_data.out")
    def _(grad: Tensor, y: Tensor, dim: int, _: torch.dtype, **out: Tensor) -> Any:
        return backward(grad, y, dim, grad.dtype)


softmaxes("_softmax")
softmaxes("_log_softmax")


@twin("log_sigmoid_forward", "log_sigmoid_forward.output")
def log_sigmoid(x: Tensor, **outs: Tensor) -> Any:
    """CUDA leaves the buffer empty."""
    return aten.log_sigmoid(x), None


@twin("log_sigmoid_backward", "log_sigmoid_backward.grad_input")
def log_sigmoid_backward(grad: Tensor, x: Tensor, _: Tensor, **out: Tensor) -> Any:
    return aten.log_sigmoid_backward(grad, x, aten.log_sigmoid_forward(x)[1])


@twin("native_batch_norm", "native_batch_norm.out")
@twin("_native_batch_norm_legit", "_native_batch_norm_legit.out")
def batch_norm(x: Tensor, *args: Any, **outs: Tensor) -> Any:
    """Outside training, CUDA still gives the statistics that it used."""
    _, _, mean, variance, is_training, _, eps = args
    results = aten.native_batch_norm(x, *args)
    return results if is_training else (results[0], mean, (variance.double() + eps).rsqrt())


@twin("_embedding_bag", "_embedding_bag_forward_only")
def embedding_bag(weight: Tensor, indices: Tensor, offsets: Tensor, *args: Any) -> Any:
    """The CPU leaves out whichever of the other results its own backward pass can do without."""
    defaults: list[Any] = [False, 0, False, None, False, -1]
    _, mode, _, _, has_last, padding = [*args, *defaults[len(args) :]]
    sums, _, _, largest = aten._embedding_bag(weight, indices, offsets, *args)
    starts = offsets[: len(offsets) - has_last].contiguous()
    bags = torch.bucketize(torch.arange(len(indices), device="cpu"), starts, right=True) - 1
    sizes = bags[(indices != padding) & (bags >= 0)].bincount(minlength=len(offsets))
    return sums, bags, lambda to: to.copy_(sizes[: len(to)]), largest if mode == 2 else None


@twin("_fused_sgd_", "_fused_sgd_.tensor_lr")
def fused_sgd(*lists: list[Tensor], **options: Any) -> None:
    """In PyTorch 2.9 the CPU's kernel gives wrong weights for types of 16 bits."""
    wide = [[x.float() if x.itemsize == 2 else x for x in each] for each in lists]
    aten._fused_sgd_(*wide, **options)
    for narrow, values in zip(lists, wide):
        for target, value in zip(narrow, values):
            target.copy_(value)


@twin("linalg_lu_factor_ex", "linalg_lu_factor_ex.out")
def lu_factor(a: Tensor, *, pivot: bool = True, check_errors: bool = False, **outs: Tensor) -> Any:
    """Only CUDA can do without pivoting."""
    if pivot:
        return aten.linalg_lu_factor_ex(a, check_errors=check_errors)
    lu, steps = a.clone(), min(a.shape[-2:])
    for at in range(steps):
        column, row = lu[..., at + 1 :, at, None], lu[..., at, None, at:]
        column.div_(row[..., :1]).nan_to_num_(0, torch.inf, -torch.inf)
        lu[..., at + 1 :, at + 1 :] -= column * row[..., 1:]
    has_zero, where = (lu.diagonal(0, -2, -1) == 0).max(-1)
    info = (has_zero * (where + 1)).int()
    if check_errors:
        aten._linalg_check_errors(info, "torch.linalg.lu_factor_ex", is_matrix=a.dim() == 2)
    return lu, torch.arange(1, steps + 1, device="cpu").expand(*a.shape[:-2], steps), info


@twin("histc", "histc.out")
def histogram(x: Tensor, *args: Any, out: Any = None) -> Tensor:
    """Only CUDA takes integers, as in routing tokens to experts."""
    return aten.histc(x if x.is_floating_point() else x.double(), *args)


@twin("abs.out")
def absolute(x: Tensor, *, out: Tensor) -> Tensor:
    return x if x.dtype is torch.bool else torch.abs(x, out=out)


@twin("nansum", "nansum.out")
def sum_of_numbers(x: Tensor, *args: Any, dtype: Any = None, out: Any = None) -> Tensor:
    dtype = dtype if out is None else out.dtype
    if x.is_complex():
        return aten.sum.dim_IntList(x.masked_fill(x.isnan(), 0), *args or [None], dtype=dtype)
    return aten.nansum(x, *args, dtype=dtype)


def with_long_index(
    overload: Any, x: Tensor, dim: int, index: Tensor, *args: Any, **more: Any
) -> Any:
    """The CPU misreads an expanded index of int32, which CUDA's index_select makes of its own."""
    if index.dtype is torch.int32:
        distinct = index[tuple(slice(None if stride else 1) for stride in index.stride())]
        index = distinct.long().expand(index.shape)
    return overload(x, dim, index, *args, **more)


for name in (
    "gather",
    "scatter",
    "scatter_",
    "scatter_add",
    "scatter_add_",
    "scatter_reduce",
    "scatter_reduce_",
):
    for overload in getattr(aten, name).overloads():
        function = functools.partial(with_long_index, getattr(getattr(aten, name), overload)._op)
        twin(f"{name}.{overload}".removesuffix(".default"))(function)
