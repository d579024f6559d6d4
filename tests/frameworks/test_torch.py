"""The pytest plugin and `gpufault run`, on the real torch."""

import pytest
import torch
from manual import check_examples
from support import ROOT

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


@pytest.mark.parametrize("page", ["compute.md", "frameworks.md", "libraries.md", "tutorial.md"])
def test_the_manuals_examples_work_as_shown(page, tmp_path):
    check_examples(ROOT / "docs" / page, tmp_path, env="torch")
