"""Twins of scaled products. The CPU has few of their recipes, and in some releases none."""

from __future__ import annotations

import functools
from typing import Any

import torch
from torch import Tensor

from .twins import refuse, twin

# ScalingType and SwizzleType, in ATen/BlasBackend.h
TENSORWISE, ROWWISE, BLOCKS_1X16, BLOCKS_1X32, BLOCKS_1X128, BLOCKS_128X128 = range(6)
TILED = 1

E2M1 = [sign * size for sign in (1, -1) for size in (0, 0.5, 1, 1.5, 2, 3, 4, 6)]


def decoded(x: Tensor) -> Tensor:
    if x.dtype != torch.float4_e2m1fn_x2:
        return x.float()
    pairs = x.view(torch.uint8).long()
    codes = torch.stack([pairs & 15, pairs >> 4], 2).flatten(1)
    return torch.tensor(E2M1, dtype=torch.float32)[codes]


def untiled(scale: Tensor, rows: int) -> Tensor:
    """https://docs.nvidia.com/cuda/cublas/index.html#d-block-scaling-factors-layout"""
    tiles = scale.reshape(-(-rows // 128), -1, 32, 4, 4)
    return tiles.permute(0, 3, 2, 1, 4).flatten(3).flatten(0, 2)


def scaled(x: Tensor, scale: Tensor) -> Tensor:
    """Both have the dimension that is summed last. A scale's type and shape tell its blocks."""
    values = decoded(x)
    rows, columns = values.shape
    if scale.dtype != torch.float32:
        refuse(block_scales_on_rocm=torch.version.hip)
        width = 32 if scale.dtype == torch.float8_e8m0fnu else 16
        return values * untiled(scale.float(), rows).repeat_interleave(width, 1)[:rows, :columns]
    scale = scale.reshape(-1, 1) if scale.dim() < 2 else scale
    for axis, size in enumerate(values.shape):
        if scale.size(axis) not in (1, size):
            scale = scale.repeat_interleave(128, axis).narrow(axis, 0, size)
    return values * scale


def saturating(product: Tensor, bias: Tensor | None) -> Any:
    """Fills a result. One of eight bits stops at its type's limit."""
    product = product if bias is None else product + bias.flatten()

    def fill(target: Tensor) -> None:
        limit = torch.finfo(target.dtype).max
        target.copy_(product.clamp(-limit, limit) if target.itemsize == 1 else product)

    return fill


@twin("_scaled_mm", "_scaled_mm.out")
def scaled_mm(a: Tensor, b: Tensor, a_scale: Tensor, b_scale: Tensor, *args: Any, **_: Any) -> Any:
    bias, result_scale = (*args, None, None)[:2]
    refuse(scale_result=result_scale is not None and result_scale != 1)
    b_scale = b_scale.t() if b_scale.dtype == torch.float32 else b_scale
    return saturating(scaled(a, a_scale) @ scaled(b.T, b_scale).T, bias)


def by_recipes(x: Tensor, scales: list[Tensor], recipes: list[int], swizzles: list[int]) -> Tensor:
    (scale, *others), recipe = scales, recipes[0]
    refuse(recipe=recipe > BLOCKS_128X128 or any(recipes[1:]))
    refuse(swizzle=recipe in (BLOCKS_1X16, BLOCKS_1X32) and swizzles[0] != TILED)
    if recipe in (TENSORWISE, ROWWISE):
        scale = scale.reshape(-1, 1)
    elif recipe == BLOCKS_128X128:  # which comes transposed, and padded
        scale = scale.T[:, : -(-x.size(1) // 128)]
    return functools.reduce(torch.mul, others, scaled(x, scale))


@twin("_scaled_mm_v2", "_scaled_mm_v2.out")
def scaled_mm_v2(a: Tensor, b: Tensor, *args: Any, out: Any = None) -> Any:
    refuse(contraction_dim=args[8:] and [axis % 2 for axis in args[8]] not in ([], [1, 0]))
    return saturating(by_recipes(a, *args[:3]) @ by_recipes(b.T, *args[3:6]).T, args[6])


@twin("_scaled_grouped_mm")
def scaled_grouped_mm(a: Tensor, b: Tensor, a_scale: Tensor, b_scale: Tensor, *args: Any) -> Tensor:
    offsets, bias, result_scale = (*args, None, None, None)[:3]
    refuse(block_scales=a_scale.dtype != torch.float32)
    refuse(bias=bias is not None, scale_result=result_scale is not None)
    if a.dim() == b.dim() == 2:  # The groups divide the sum, and each has all the scales.
        scales = a_scale.view(len(offsets), -1, 1) * b_scale.view(len(offsets), 1, -1)
        return torch._grouped_mm(a.float(), b.float(), offsets) * scales
    a, b = a.float() * a_scale[..., None], b.float() * b_scale[..., None, :]
    return torch._grouped_mm(a, b, offsets)
