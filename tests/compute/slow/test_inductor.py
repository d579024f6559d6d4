"""torch.compile's modes and features, held against the same function on the CPU."""

import copy

import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.attention.flex_attention import create_block_mask, flex_attention
from torch.testing import assert_close

CLOSE = {"check_device": False, "rtol": 1e-3, "atol": 1e-4}


@pytest.fixture(autouse=True)
def reset():
    torch.compiler.reset()


def transformer():
    layer = nn.TransformerEncoderLayer(32, 2, 64, dropout=0, activation="gelu", batch_first=True)
    return nn.Sequential(nn.Embedding(50, 32), layer, nn.Linear(32, 50))


def losses(model, call, tokens):
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for _ in range(4):
        optimizer.zero_grad()
        loss = F.cross_entropy(call(tokens).flatten(0, 1), tokens.flatten())
        loss.backward()
        optimizer.step()
        yield loss.item()


@pytest.mark.parametrize("options", [{}, {"mode": "reduce-overhead"}, {"dynamic": True}], ids=str)
def test_a_transformer_trains_as_on_the_cpu(options):
    model, tokens = transformer(), torch.randint(50, (4, 16))
    twin = copy.deepcopy(model).cuda()
    actual = list(losses(twin, torch.compile(twin, **options), tokens.cuda()))
    assert_close(actual, list(losses(model, model, tokens)), **CLOSE)


def test_max_autotune_may_choose_any_template():
    def function(a, b):
        return (a @ b).relu()

    a, b = torch.randn(20, 24), torch.randn(24, 18)
    options = {"max_autotune": True, "max_autotune_gemm_backends": "TRITON"}
    actual = torch.compile(function, options=options)(a.cuda(), b.cuda())
    assert_close(actual, function(a, b), **CLOSE)


def test_an_input_is_changed_once():
    @torch.compile
    def function(x):
        return x.add_(1).sum(0)

    x = torch.zeros(300, 40, device="cuda")
    assert [function(x)[0].item() for _ in range(3)] == [300, 600, 900]


def test_dropout_repeats_for_a_seed_and_its_gradient_agrees():
    dropout, x = torch.compile(F.dropout), torch.ones(4000, device="cuda", requires_grad=True)
    torch.manual_seed(1)
    first, second = dropout(x, 0.25), dropout(x, 0.25)
    torch.manual_seed(1)
    assert torch.equal(dropout(x, 0.25), first)
    assert not torch.equal(first, second)
    assert 900 < (first == 0).sum() < 1100
    assert torch.equal(torch.autograd.grad(first.sum(), x)[0], first)


FUNCTIONS = {
    "split scan": lambda x: x.flatten().cumsum(0),
    "variance": lambda x: torch.var_mean(x),
    "sort": lambda x: x[:, :50].sort(stable=True),
    "extremes": lambda x: (x.max(1), x.argmin(), (x > 3).any(1)),
    "scatter": lambda x: x.new_zeros(7).index_add(0, (x[0] * 9).long() % 7, x[1]),
    "bucketize": lambda x: torch.bucketize(x, torch.linspace(-1, 1, 9, device=x.device)),
    "pool": lambda x: F.max_pool2d(x[None], 3, return_indices=True),
    "special": lambda x: x.atan() + x.erfc() + x.sigmoid().pow(x) + x % 0.75 + x.abs().log1p(),
    "bfloat16": lambda x: x.bfloat16().clamp(max=1) * 2,
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_generated_kernels(name):
    x = torch.randn(8, 3000)
    actual = torch.compile(FUNCTIONS[name])(x.cuda())
    assert_close(actual, FUNCTIONS[name](x), **{**CLOSE, "atol": 1e-3})


def test_flex_attention_and_its_gradients():
    inputs = [torch.randn(1, 2, 160, 16, requires_grad=True) for _ in range(3)]
    twins = [each.detach().cuda().requires_grad_() for each in inputs]
    mask = create_block_mask(lambda batch, head, query, key: query >= key, 1, 1, 160, 160)
    actual = torch.compile(flex_attention)(*twins, block_mask=mask)
    expected = F.scaled_dot_product_attention(*inputs, is_causal=True)
    assert_close(actual, expected, **CLOSE)
    assert_close(
        torch.autograd.grad(actual.square().sum(), twins),
        torch.autograd.grad(expected.square().sum(), inputs),
        **CLOSE,
    )
