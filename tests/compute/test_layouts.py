"""Sparse, nested and quantized tensors."""

import pytest
import torch
from torch.nn import functional

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def holes():
    return torch.randn(4, 4) * (torch.rand(4, 4) > 0.5)


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr])
@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: a,
        lambda a, b: a + b,
        lambda a, b: a * b,
        lambda a, b: a @ b,
        lambda a, b: a.add_(b),
        lambda a, b: a.mul_(b),
        lambda a, b: a @ b.to_dense(),
        lambda a, b: a.to_dense().add_(b),
        lambda a, b: a.to_dense().sparse_mask(b),
        lambda a, b: a.sin().sum(),
        lambda a, b: a.to_sparse_csc(),
    ],
)
def test_sparse_tensors(same_as_cpu, layout, function):
    def compute(*tensors):
        result = function(*(each.to_sparse(layout=layout) for each in tensors))
        return result.to_dense(), torch.tensor(result.layout == torch.strided)

    same_as_cpu(compute, holes(), holes())


def test_a_sparse_solver_fills_a_dense_result(same_as_cpu):
    matrix = (holes().triu() + 5 * torch.eye(4)).to_sparse_csr()
    same_as_cpu(lambda *args: torch.triangular_solve(*args)[0], holes(), matrix)


def test_an_embedding_learns_from_sparse_gradients(same_as_cpu):
    def train(weight, indices):
        optimizer = torch.optim.SparseAdam([weight.requires_grad_()], lr=0.1)
        for _ in range(2):
            functional.embedding(indices, weight, sparse=True).square().sum().backward()
            optimizer.step()
        return weight, weight.grad.coalesce()

    same_as_cpu(train, torch.randn(5, 3), torch.tensor([4, 1, 4]))


@pytest.mark.parametrize("layout", [torch.strided, torch.jagged])
def test_nested_tensors(same_as_cpu, layout):
    def compute(a, b, weight):
        nested = torch.nested.nested_tensor([a, b], layout=layout)
        nested = functional.layer_norm(functional.linear(nested, weight), [4], *weight[:2])
        nested = nested.softmax(-1)
        return (nested * 2 + nested).to_padded_tensor(0.0)

    same_as_cpu(compute, torch.randn(2, 4), torch.randn(3, 4), torch.randn(4, 4))


def test_a_transformers_fast_path_with_padding(same_as_cpu):
    layer = torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 1).eval().requires_grad_(False)
    same_as_cpu(
        lambda x, padding: model.to(x.device)(x, src_key_padding_mask=padding),
        torch.randn(2, 3, 8),
        torch.tensor([[False, False, True], [False, False, False]]),
    )


def test_quantized_tensors(same_as_cpu):
    def compute(x, scales, zeros):
        whole = torch.quantize_per_tensor(x, 0.1, 3, torch.qint8)
        rows = torch.quantize_per_channel(x, scales, zeros, 0, torch.quint8)
        return whole.int_repr(), whole.clone().dequantize(), rows.int_repr(), rows.dequantize()

    same_as_cpu(compute, torch.randn(2, 3), torch.tensor([0.1, 0.2]), torch.tensor([9, 20]))
