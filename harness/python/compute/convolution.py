"""Twins of cuDNN's and MIOpen's convolutions, of PyTorch's depthwise ones, and of cuDNN's warping.

What chooses an algorithm or allows less precision has no bearing on the CPU's numbers.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from .twins import twin

aten = torch.ops.aten


def convolve(x: Tensor, weight: Tensor, bias: Any, stride: Any, *args: Any) -> Tensor:
    padding, dilation, groups = args
    return torch.convolution(x, weight, bias, stride, padding, dilation, False, [0], groups)


@twin("miopen_convolution", "miopen_depthwise_convolution")
def with_bias(x: Tensor, weight: Tensor, bias: Any, padding: Any, stride: Any, *args: Any) -> Any:
    return convolve(x, weight, bias, stride, padding, *args[:2])


@twin("cudnn_convolution", "cudnn_convolution.out")
def without_bias(x: Tensor, weight: Tensor, *args: Any, out: Any = None) -> Any:
    return with_bias(x, weight, None, *args)


@twin("miopen_convolution_transpose")
def transposed_with_bias(x: Tensor, weight: Tensor, bias: Any, *args: Any) -> Tensor:
    padding, extra, stride, dilation, groups = args[:5]
    return torch.convolution(x, weight, bias, stride, padding, dilation, True, extra, groups)


@twin("cudnn_convolution_transpose")
def transposed(x: Tensor, weight: Tensor, *args: Any) -> Any:
    return transposed_with_bias(x, weight, None, *args)


@twin("cudnn_convolution_relu", "miopen_convolution_relu")
def with_relu(*args: Any) -> Tensor:
    return convolve(*args).relu_()


@twin("cudnn_convolution_add_relu", "miopen_convolution_add_relu")
def with_sum_and_relu(x: Tensor, weight: Tensor, z: Tensor, alpha: Any, *args: Any) -> Tensor:
    return convolve(x, weight, *args).add_(z, alpha=1 if alpha is None else alpha).relu_()


@twin("_conv_depthwise2d", "_conv_depthwise2d.out", "conv_depthwise3d")
def depthwise(x: Tensor, weight: Tensor, _size: Any, *args: Any, out: Any = None) -> Tensor:
    return convolve(x, weight, *args, x.size(1))


BILINEAR_WITH_ZEROS_AND_ALIGNED_CORNERS = 0, 0, True


@twin("cudnn_grid_sampler")
def sample(x: Tensor, grid: Tensor) -> Tensor:
    return torch.grid_sampler_2d(x, grid, *BILINEAR_WITH_ZEROS_AND_ALIGNED_CORNERS)


@twin("cudnn_grid_sampler_backward")
def sample_backward(x: Tensor, grid: Tensor, grad: Tensor) -> Any:
    mode = BILINEAR_WITH_ZEROS_AND_ALIGNED_CORNERS
    return aten.grid_sampler_2d_backward(grad, x, grid, *mode, [True, True])


@twin("cudnn_affine_grid_generator")
def affine_grid(theta: Tensor, *size: int) -> Tensor:
    return torch.affine_grid_generator(theta, size, True)


@twin("cudnn_affine_grid_generator_backward")
def affine_grid_backward(grad: Tensor, *size: int) -> Any:
    return aten.affine_grid_generator_backward(grad, size, True)
