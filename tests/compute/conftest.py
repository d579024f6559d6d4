"""These tests run in one process under `gpufault run --compute --gpu h100:count=2`, so a result
that was not computed fails the run as a finding. What should end in a finding, or needs another
machine, is in scenarios/compute/. `make test-compute-slow` runs slow/."""

import signal

import pytest
import torch
from torch.utils._pytree import tree_map_only


def on_gpu(value):
    return tree_map_only(torch.Tensor, lambda tensor: tensor.detach().cuda(), value)


@pytest.fixture
def same_as_cpu():
    """Calls a function with copies of its tensors on the GPU, and then with the tensors."""

    def compare(function, *args, **tolerance):
        torch.testing.assert_close(
            function(*on_gpu(args)), function(*args), check_device=False, **tolerance
        )

    return compare


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.fixture
def interrupted():
    """A twin that meets Ctrl-C, which a job in a shell's background would ignore."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda *_, **__: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)
