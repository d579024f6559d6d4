"""torch.compile without Inductor, and PyTorch's other tracers."""

import pytest
import torch
from torch._dynamo.convert_frame import CatchErrorsWrapper


def broken(x):
    y = torch.sin(x) + torch.tensor(2.0, device=x.device) * 3
    torch._dynamo.graph_break()
    return y[y > y.mean().item()].cos()


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_dynamo_is_offered_no_frame_of_ours(backend, monkeypatch):
    files, convert = set(), CatchErrorsWrapper.__call__

    def notice(self, frame, *rest):
        files.add(frame.f_code.co_filename)
        return convert(self, frame, *rest)

    monkeypatch.setattr(CatchErrorsWrapper, "__call__", notice)
    torch.compiler.reset()
    x = torch.randn(8)
    torch.testing.assert_close(torch.compile(broken, backend=backend)(x.cuda()).cpu(), broken(x))
    assert __file__ in files
    assert not [file for file in files if "/python/compute/" in file]


class Gate(torch.nn.Module):
    def forward(self, x):
        return torch.sigmoid(x) * x + 1


TORCHSCRIPT = pytest.mark.skipif(not hasattr(torch.jit, "script"), reason="PyTorch 2.16 has none")


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize(
    "convert",
    [
        lambda x: torch.export.export(Gate(), (x,)).module(),
        pytest.param(lambda x: torch.jit.script(Gate()), marks=TORCHSCRIPT),
        pytest.param(lambda x: torch.jit.trace(Gate(), x), marks=TORCHSCRIPT),
    ],
    ids=["export", "script", "trace"],
)
def test_a_converted_module_gives_its_values(convert):
    x = torch.randn(8)
    module = convert(x.cuda())
    for _ in range(4):  # TorchScript fuses from the third call on.
        torch.testing.assert_close(module(x.cuda()).cpu(), Gate()(x))
