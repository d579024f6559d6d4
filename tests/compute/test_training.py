"""Optimizers, mixed precision, and products of narrow types."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn, optim

FP8 = torch.float8_e4m3fn


def trained(device, kind, dtype=torch.float32, **options):
    torch.manual_seed(0)
    shapes = (2, 3, 4, 5), (37,)
    weights = [torch.randn(shape).to(device, dtype) for shape in shapes]
    weights[0] = weights[0].contiguous(memory_format=torch.channels_last)
    optimizer = kind(weights, **{"lr": 0.1, "weight_decay": 0.1} | options)
    for _ in range(3):
        for weight in weights:
            weight.grad = weight.sin()
        optimizer.step()
    return [weight.cpu() for weight in weights]


@pytest.mark.parametrize("how", ["foreach", "fused"])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (optim.Adam, {"amsgrad": True}),
        (optim.AdamW, {"maximize": True}),
        (optim.SGD, {}),
        (optim.SGD, {"momentum": 0.9, "nesterov": True}),
        (optim.Adagrad, {"lr_decay": 0.1}),
    ],
)
def test_an_optimizer_equals_the_cpus_plain_one(kind, options, dtype, how):
    if kind is optim.Adagrad and how == "fused" and torch.__version__ < "2.13":
        pytest.skip("this release fuses Adagrad only on the CPU")
    found = trained("cuda", kind, dtype, **options, **{how: True})
    tolerance = 1e-5 if dtype == torch.float32 else 4e-2
    expected = trained("cpu", kind, dtype, **options)
    torch.testing.assert_close(found, expected, atol=tolerance, rtol=tolerance)


@pytest.mark.filterwarnings("ignore:This instance was constructed with capturable")
@pytest.mark.parametrize("how", ["foreach", "fused"])
def test_the_rate_can_be_on_the_device(how):
    options = {"lr": torch.tensor(0.1).cuda(), "capturable": True, how: True}
    torch.testing.assert_close(trained("cuda", optim.AdamW, **options), trained("cpu", optim.AdamW))


@pytest.mark.parametrize("fused", [False, True])
@pytest.mark.parametrize("kind", [optim.SGD, optim.Adam])
def test_an_overflow_skips_the_step_and_halves_the_scale(kind, fused):
    layer = nn.Linear(1, 1, bias=False, device="cuda")
    nn.init.ones_(layer.weight)
    optimizer = kind(layer.parameters(), lr=0.25, fused=fused)
    scaler = torch.amp.GradScaler(init_scale=2.0**16, growth_interval=2)
    seen = []
    for _ in range(3):
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.float16):
            loss = layer(torch.ones(1, device="cuda")).sum()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        seen += layer.weight.item(), scaler.get_scale()
    assert seen == pytest.approx([1, 2**15, 0.75, 2**15, 0.5, 2**16])


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_autocast_trains_with_the_gpus_types(dtype):
    layers = nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.Flatten(), nn.LayerNorm(16), nn.Linear(16, 8)
    model, x = nn.Sequential(*layers), torch.randn(4, 2, 4, 4)

    def step(x):
        logits = model(x)
        y = logits.softmax(1), logits.log_softmax(1), logits.sum(), logits.cumsum(1), logits.norm()
        loss = F.cross_entropy(logits, torch.arange(4, device=x.device))
        return logits, *y, *torch.autograd.grad(loss, list(model.parameters()))

    expected = step(x)
    model.cuda()
    with torch.autocast("cuda", dtype):
        found = step(x.cuda())
    assert [each.dtype for each in found[:3]] == [dtype, torch.float32, torch.float32]
    torch.testing.assert_close(
        [each.float().cpu() for each in found], expected, atol=0.08, rtol=0.02
    )


def small_integers(*shape, dtype=FP8):
    return torch.randint(-4, 5, shape).to(dtype).cuda()


def powers_of_two(*shape):
    return torch.randint(-2, 2, shape).exp2().cuda()


def spread(x, scale):
    for axis in -2, -1:
        scale = scale.repeat_interleave(x.size(axis) // scale.size(axis), axis)
    return x.double() * scale


def assert_rounds_to(found, exact):
    torch.testing.assert_close(found, exact.to(found.dtype), atol=0, rtol=0)


def column_major(x):
    return x.mT.contiguous().mT


@pytest.mark.parametrize("is_rowwise", [False, True])
def test_a_scaled_product(is_rowwise):
    a, b, bias = small_integers(32, 64), small_integers(48, 64).T, small_integers(48).bfloat16()
    scales = powers_of_two(32 if is_rowwise else 1, 1), powers_of_two(1, 48 if is_rowwise else 1)
    exact = spread(a, scales[0]) @ spread(b, scales[1]) + bias
    assert_rounds_to(torch._scaled_mm(a, b, *scales, bias, out_dtype=torch.bfloat16), exact)
    if hasattr(F, "scaled_mm"):
        recipe = F.ScalingType.RowWise if is_rowwise else F.ScalingType.TensorWise
        assert_rounds_to(F.scaled_mm(a, b, scales[0], recipe, scales[1], recipe, bias=bias), exact)


@pytest.mark.skipif(not hasattr(F, "scaled_mm"), reason="this release has no recipes")
@pytest.mark.parametrize("heights", [(1, 1), (1, 128), (128, 1)], ids=str)
def test_a_product_scaled_by_blocks(heights):
    a, b = small_integers(256, 384), small_integers(256, 384)
    scales = [powers_of_two(256 // height, 3) for height in heights]
    recipes = [
        (column_major(scale), F.ScalingType.BlockWise1x128)
        if height == 1
        else (F.pad(scale, (0, 1)).T, F.ScalingType.BlockWise128x128)
        for scale, height in zip(scales, heights)
    ]
    exact = spread(a, scales[0]) @ spread(b, scales[1]).T
    assert_rounds_to(F.scaled_mm(a, b.T, *recipes[0], *recipes[1]), exact)


def test_products_whose_result_is_wider():
    a, b = small_integers(32, 16, dtype=torch.int8), small_integers(8, 16, dtype=torch.int8).T
    exact = a.double() @ b.double()
    assert_rounds_to(torch._int_mm(a, b), exact)
    a, b = a.half() * 1024, b.half() * 8
    assert_rounds_to(torch.mm(a, b, out_dtype=torch.float32), exact * 8192)
    c = torch.ones(1, 32, 8, device="cuda")
    found = torch.baddbmm(c, a[None], b[None], out_dtype=torch.float32, beta=3, alpha=2)
    assert_rounds_to(found[0], exact * 16384 + 3)


def test_grouped_products():
    a, b = small_integers(48, 32), small_integers(2, 16, 32).mT
    scales, offsets = (powers_of_two(48), powers_of_two(2, 16)), torch.tensor([16, 48]).int().cuda()
    wide = a.double() * scales[0][:, None], b.double() * scales[1][:, None]
    exact = torch.cat([rows @ each for rows, each in zip(wide[0].split([16, 32]), wide[1])])
    assert_rounds_to(torch._grouped_mm(*(each.bfloat16() for each in wide), offsets), exact)
    found = torch._scaled_grouped_mm(a, b, *scales, offsets, out_dtype=torch.bfloat16)
    assert_rounds_to(found, exact)


def test_groups_can_divide_the_sum():
    a, b, scales = (
        small_integers(16, 48),
        small_integers(32, 48).T,
        (powers_of_two(2, 16), powers_of_two(2, 32)),
    )
    parts = zip(a.double().split([16, 32], 1), b.double().split([16, 32]), *scales)
    exact = torch.stack([x @ y * row[:, None] * column for x, y, row, column in parts])
    options = {"offs": torch.tensor([16, 48]).int().cuda(), "out_dtype": torch.bfloat16}
    assert_rounds_to(torch._scaled_grouped_mm(a, b, *map(torch.flatten, scales), **options), exact)
