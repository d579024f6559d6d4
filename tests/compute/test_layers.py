"""Layers whose CUDA operators the CPU lacks, against the CPU's own layers."""

import copy

import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence
from torch.utils._pytree import tree_leaves


def outcome(module, *args):
    """Its results, all gradients, and its state afterwards."""
    args = [each.detach().requires_grad_() for each in args]
    results = tree_leaves(module(*args))
    sum(each.sin().sum() for each in results if each.requires_grad).backward()
    return results, [each.grad for each in (*args, *module.parameters())], module.state_dict()


def check(module, *args, tolerance=1e-4):
    found = outcome(copy.deepcopy(module).cuda(), *(each.cuda() for each in args))
    expected = outcome(module, *args)
    torch.testing.assert_close(found, expected, check_device=False, atol=tolerance, rtol=tolerance)


def scrambled(module):
    for each in module.state_dict().values():
        each.copy_(torch.rand(each.shape) + 0.5)
    return module


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last], ids=str)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16], ids=str)
def test_batch_norm(training, layout, dtype):
    x = torch.randn(3, 4, 5, 2).to(dtype, memory_format=layout)
    module = scrambled(nn.BatchNorm2d(4, momentum=0.3)).train(training)
    check(module, x, tolerance=1e-4 if dtype == torch.float32 else 1e-2)


@pytest.mark.parametrize(
    ("layer", "shape"),
    [
        (lambda: nn.Conv1d(4, 6, 3, 2, 1), (2, 4, 9)),
        (lambda: nn.Conv2d(4, 6, 3, (2, 1), (1, 2), (1, 3), 2), (2, 4, 7, 8)),
        (lambda: nn.Conv2d(4, 8, 3, (2, 1), (1, 2), (1, 3), 4), (2, 4, 7, 8)),
        (lambda: nn.Conv3d(4, 4, 2, 2, 1, groups=4), (2, 4, 3, 4, 5)),
        (lambda: nn.ConvTranspose2d(4, 6, 3, (3, 2), (1, 2), (2, 1), 2), (2, 4, 5, 6)),
        (lambda: nn.ConvTranspose3d(2, 3, 2, dilation=2), (1, 2, 3, 3, 3)),
        (lambda: nn.utils.parametrizations.weight_norm(nn.Linear(4, 3)), (2, 4)),
        (lambda: scrambled(nn.RMSNorm([3, 4])), (2, 5, 3, 4)),
        (lambda: nn.RMSNorm(4, elementwise_affine=False), (4,)),
        (lambda: scrambled(nn.InstanceNorm1d(3, affine=True, track_running_stats=True)), (2, 3, 4)),
    ],
)
def test_a_layer_equals_the_cpus(layer, shape):
    check(layer(), torch.randn(shape))


def test_convolutions_fused_with_relu():
    x, weight, bias, z = map(torch.randn, [(2, 4, 6, 6), (8, 4, 3, 3), (8,), (2, 8, 2, 6)])
    geometry = (2, 1), (0, 1), (1, 1), 1
    y = F.conv2d(x, weight, bias, *geometry)
    on_gpu = x.cuda(), weight.cuda()
    found = (
        torch.cudnn_convolution_relu(*on_gpu, bias.cuda(), *geometry),
        torch.cudnn_convolution_add_relu(*on_gpu, z.cuda(), 0.5, bias.cuda(), *geometry),
    )
    torch.testing.assert_close(found, (y.relu(), (y + z / 2).relu()), check_device=False)


class Warp(nn.Module):
    def forward(self, x, theta):
        size = 2, 3, 4, 5
        if x.is_cuda:
            grid = torch.cudnn_affine_grid_generator(theta, *size)
        else:
            grid = F.affine_grid(theta, size, align_corners=True)
        return F.grid_sample(x, grid, align_corners=True)


def test_warping():
    check(Warp(), torch.randn(2, 3, 6, 6), torch.randn(2, 2, 3))


def test_the_steps_of_sync_batch_norm_make_a_batch_norm():
    module, x = scrambled(nn.BatchNorm1d(4)), torch.randn(5, 4, 3) * 2 + 1
    weight, bias, *running, _ = (each.cuda() for each in module.state_dict().values())
    parts, counts = x.cuda().split([2, 3]), torch.tensor([6, 9]).cuda()
    stats = map(torch.stack, zip(*(torch.batch_norm_stats(part, 1e-5) for part in parts)))
    stats = torch.batch_norm_gather_stats_with_counts(
        parts[0], *stats, *running, 0.1, 1e-5, counts.float()
    )
    ys = [torch.batch_norm_elemt(part, weight, bias, *stats, 1e-5) for part in parts]
    steps = [(y.cos(), part, *stats, weight) for y, part in zip(ys, parts)]
    sums = (torch.batch_norm_backward_reduce(*step, True, True, True) for step in steps)
    total, moment, *grads = map(sum, zip(*sums))
    dx = [torch.batch_norm_backward_elemt(*step, total, moment, counts.int()) for step in steps]
    torch.testing.assert_close(
        ([torch.cat(ys)], [torch.cat(dx), *grads], running),
        (*outcome(module, x)[:2], [module.running_mean, module.running_var]),
        check_device=False,
    )


class Recurrent(nn.Module):
    def __init__(self, network, lengths=None):
        super().__init__()
        self.network, self.lengths = network, lengths

    def forward(self, x, *states):
        if self.lengths:
            x = pack_padded_sequence(x, self.lengths, self.network.batch_first, False)
        y, states = self.network(x, states if len(states) > 1 else states[0])
        return y.data if self.lengths else y, states


@pytest.mark.filterwarnings("ignore:RNN module weights", "ignore:LSTM with projections")
@pytest.mark.parametrize("lengths", [None, [2, 4, 1]], ids=["padded", "packed"])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (nn.LSTM, {}),
        (nn.LSTM, {"proj_size": 2, "bidirectional": True, "batch_first": True}),
        (nn.LSTM, {"proj_size": 2, "bias": False}),
        (nn.GRU, {"bidirectional": True, "bias": False}),
        (nn.RNN, {"batch_first": True}),
        (nn.RNN, {"nonlinearity": "relu"}),
    ],
)
def test_a_recurrent_network_equals_the_cpus(kind, options, lengths):
    network = kind(5, 6, 2, **options)
    x = torch.randn((3, 4, 5) if network.batch_first else (4, 3, 5))
    sizes = [network.proj_size or 6, 6] if kind is nn.LSTM else [6]
    states = (torch.randn(4 if network.bidirectional else 2, 3, size) for size in sizes)
    check(Recurrent(network, lengths), x, *states)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(("kind", "states"), [(nn.LSTMCell, 2), (nn.GRUCell, 1)])
def test_a_cell_equals_the_cpus(kind, states, bias):
    check(Recurrent(kind(5, 6, bias)), torch.randn(2, 5), *torch.randn(states, 2, 6))


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
def test_a_recurrent_network_under_autocast(kind):
    network, x = kind(4, 3, 2), torch.randn(3, 2, 4)
    with torch.autocast("cuda"):
        found = outcome(copy.deepcopy(network).cuda(), x.cuda())
    close = {"check_device": False, "check_dtype": False, "atol": 2e-2, "rtol": 2e-2}
    torch.testing.assert_close(found, outcome(network, x), **close)


def test_a_recurrent_networks_dropout_repeats_and_has_a_gradient():
    network = nn.GRU(2, 3, 3, dropout=0.3).double().cuda()
    x = torch.randn(2, 2, 2).double().cuda().requires_grad_()

    def seeded(x):
        torch.cuda.manual_seed(1)
        return network(x)[0]

    assert not torch.equal(seeded(x), network(x)[0])
    assert torch.autograd.gradcheck(seeded, x, fast_mode=True)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_cudnns_ctc_loss(device):
    def loss(x, *targets):
        value = F.ctc_loss(x.requires_grad_().log_softmax(2), *targets, reduction="none")
        assert ("Cudnn" in value.grad_fn.name()) == x.is_cuda
        return value, torch.autograd.grad(value.square().sum(), x)

    x = torch.randn(6, 2, 4)
    targets = [torch.tensor(each).int() for each in ([1, 2, 2, 3, 1], [6, 6], [3, 2])]
    found = loss(x.cuda(), *(each.to(device) for each in targets))
    torch.testing.assert_close(found, loss(x, *targets), check_device=False)
