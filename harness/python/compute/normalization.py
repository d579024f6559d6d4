"""Twins of cuDNN's and MIOpen's batch norm, of SyncBatchNorm's steps, and of fused RMS norm."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from .twins import twin

aten = torch.ops.aten


@twin("cudnn_batch_norm", "miopen_batch_norm")
def batch_norm(*args: Any) -> Any:
    return aten.native_batch_norm(*args)


@twin("cudnn_batch_norm.out")
def batch_norm_into(*args: Any, **outs: Tensor) -> Any:
    return batch_norm(*args)


@twin("cudnn_batch_norm_backward", "miopen_batch_norm_backward")
def batch_norm_backward(x: Tensor, grad: Tensor, *args: Any) -> Any:
    return aten.native_batch_norm_backward(grad, x, *args[:5], True, args[5], [True] * 3)


def widened(x: Tensor) -> Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def by_channel(x: Tensor, *vectors: Tensor) -> list[Tensor]:
    return [each.reshape(-1, *[1] * (x.dim() - 2)) for each in vectors]


def all_but_channels(x: Tensor) -> list[int]:
    return [0, *range(2, x.dim())]


def inverse_deviation(variance: Tensor, eps: float) -> Tensor:
    return (variance + eps).rsqrt().where(variance + eps != 0, 0)


@twin("batch_norm_stats")
def stats(x: Tensor, eps: float) -> Any:
    variance, mean = torch.var_mean(widened(x), all_but_channels(x), correction=0)
    return mean, inverse_deviation(variance, eps)


@twin("batch_norm_gather_stats", "batch_norm_gather_stats_with_counts")
def gather_stats(_: Tensor, means: Tensor, inverses: Tensor, *args: Any) -> Any:
    running_mean, running_variance, momentum, eps, counts = args
    counts = torch.as_tensor(counts).double().expand(len(means))[:, None]
    means, total = means.double(), counts.sum()
    mean = (means * counts).sum(0) / total
    # A rank without samples has no statistics.
    squares = (inverses.double() ** -2 - eps + (means - mean) ** 2).where(counts != 0, 0)
    squares = (squares * counts).sum(0)
    for running, now in (running_mean, mean), (running_variance, squares / (total - 1)):
        if running is not None:
            running.copy_((1 - momentum) * running + momentum * now)
    return mean, (squares / total + eps).rsqrt()


@twin("batch_norm_elemt", "batch_norm_elemt.out")
def normalized(x: Tensor, weight: Any, bias: Any, *args: Any, out: Any = None) -> Tensor:
    mean, inverse = by_channel(x, *args[:2])
    y = (widened(x) - mean) * inverse
    y = y if weight is None else y * by_channel(x, weight)[0]
    return y if bias is None else y + by_channel(x, bias)[0]


@twin("batch_norm_backward_reduce")
def backward_reduce(grad: Tensor, x: Tensor, mean: Tensor, inverse: Tensor, *args: Any) -> Any:
    _, of_input, of_weight, of_bias = args
    total = widened(grad).sum(all_but_channels(x))
    moment = (grad * (widened(x) - by_channel(x, mean)[0])).sum(all_but_channels(x))
    results = zip(
        (total, moment, moment * inverse, total), (of_input, of_input, of_weight, of_bias)
    )
    return [result if is_wanted else None for result, is_wanted in results]


@twin("batch_norm_backward_elemt")
def backward_element(grad: Tensor, x: Tensor, mean: Tensor, inverse: Tensor, *args: Any) -> Tensor:
    weight, total, moment, counts = args
    gain = inverse if weight is None else inverse * weight
    slope = moment / counts.sum() * inverse**2
    mean, gain, slope, shift = by_channel(x, mean, gain, slope, total / counts.sum())
    return (widened(grad) - shift - (widened(x) - mean) * slope) * gain


@twin("_fused_rms_norm_backward")
def rms_norm_backward(
    grad: Tensor, x: Tensor, shape: list[int], inverse: Tensor, *args: Any
) -> Any:
    weight, (of_input, of_weight) = args
    inverse = inverse.reshape(*x.shape[: -len(shape)], *[1] * len(shape))
    y, scaled = x * inverse, widened(grad) if weight is None else widened(grad) * weight
    dx = (scaled - y * (scaled * y).mean(list(range(-len(shape), 0)), keepdim=True)) * inverse
    return dx if of_input else None, (grad * y).sum_to_size(shape) if of_weight else None
