"""torchvision's operators, which its own CPU code computes."""

import torch
from torchvision import ops


def boxes():
    corners = torch.rand(9, 2) * 4
    return torch.cat([corners, corners + 3], 1)


def test_suppression(same_as_cpu):
    same_as_cpu(lambda *args: ops.nms(*args, 0.3), boxes(), torch.rand(9))


def test_alignment_and_its_gradient(same_as_cpu):
    def align(x, regions):
        y = ops.roi_align(x := x.detach().requires_grad_(), [regions], 2)
        return y, torch.autograd.grad(y.square().sum(), x)

    same_as_cpu(align, torch.randn(1, 2, 8, 8), boxes())
