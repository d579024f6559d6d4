"""Triton's kernels. slow/test_triton_language.py has more of the language."""

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def normalized(row):
    powers = tl.exp(row - tl.max(row))
    return powers / tl.sum(powers)


@triton.jit
def softmax_tanh(source, target, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    places = tl.program_id(0) * width + columns
    row = tl.load(source + places, columns < width, other=-float("inf"))
    tl.store(target + places, libdevice.tanh(normalized(row.to(tl.float32))), columns < width)


def test_a_kernel_works_in_place_and_again_in_a_graph():
    expected = torch.randn(5, 20).bfloat16()
    x = expected.cuda()
    softmax_tanh[(5,)](x, x, 20, 32)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        softmax_tanh[(5,)](x, x, 20, 32)
    for _ in range(3):
        expected = expected.float().softmax(1).tanh().bfloat16()
        torch.testing.assert_close(x.cpu(), expected)
        graph.replay()


def test_inductor_gives_values_and_gradients(same_as_cpu):
    def loss(x, weight):
        return torch.nn.functional.gelu(x @ weight).logsumexp(1).sum()

    def step(x, weight):
        weight = weight.detach().requires_grad_()
        value = (torch.compile(loss) if x.is_cuda else loss)(x, weight)
        return value, torch.autograd.grad(value, weight)

    same_as_cpu(step, torch.randn(6, 8), torch.randn(8, 10))
