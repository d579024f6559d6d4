"""The pytest plugin and `gpufault run`, on the real torch."""

import subprocess
import sys

import pytest
import torch

# As many test suites do, this initialises CUDA while pytest collects.
AVAILABLE_AT_IMPORT = torch.cuda.is_available()


@pytest.mark.parametrize(
    "capability",
    [
        pytest.param((11, 0), marks=pytest.mark.gpufault("thor")),
        pytest.param((9, 0), marks=pytest.mark.gpufault("h100")),
    ],
)
def test_a_marked_test_is_imported_on_its_machine(capability):
    assert AVAILABLE_AT_IMPORT
    assert torch.cuda.get_device_capability() == capability


@pytest.mark.gpufault("h100")
def test_the_fixture_breaks_a_running_torch(gpufault):
    gpufault.inject("out-of-memory")
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1, device="cuda")


def test_one_command_puts_torch_on_thor():
    code = "import torch; print(torch.cuda.get_device_capability(), "
    code += "torch.empty(2, device='cuda').device)"
    command = ["gpufault", "run", "--gpu", "thor", "--", sys.executable, "-c", code]
    assert subprocess.check_output(command, text=True) == "(11, 0) cuda:0\n"
