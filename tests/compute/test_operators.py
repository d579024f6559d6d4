"""The real CUDA operator runs, and the CPU's gives its values."""

import threading
from unittest import mock

import pytest
import torch


def test_the_common_probe_finds_a_working_gpu():
    assert (torch.ones(1, device="cuda") + 1).item() == 2


@pytest.mark.parametrize("number", [True, 3, 2.5, 1j, 2**63 + 1])
@pytest.mark.parametrize("dtype", [torch.uint8, torch.float32, torch.float64])
def test_a_python_number_widens_no_more_than_on_the_cpu(same_as_cpu, number, dtype):
    same_as_cpu(lambda x: (x * number, x + number), torch.tensor(3).to(dtype))


def test_a_tensor_of_the_cpu_is_still_refused():
    with pytest.raises(RuntimeError, match="on the same device"):
        torch.ones(2, device="cuda") + torch.ones(2)


def test_another_thread_gets_values():
    found = []
    thread = threading.Thread(target=lambda: found.append(torch.arange(4, device=1).sum().item()))
    thread.start()
    thread.join()
    assert found == [6]


def test_autograds_thread_gets_values():
    x = torch.tensor([1.0, 2.0], device="cuda", requires_grad=True)
    (x**3).sum().backward()
    assert x.grad.tolist() == [3, 12]


def test_a_programs_mocks_of_torch_are_not_called():
    x = torch.ones(2, device="cuda")
    with mock.patch.multiple(torch, empty=None, empty_like=None, Generator=None):
        found = (x + 1).tolist(), torch.dropout(x * 0, 0.5, True).tolist()
    assert found == ([2, 2], [0, 0])
