"""torch.compile without Inductor, and PyTorch's other tracers."""

import pytest
import torch


def broken(x):
    y = torch.sin(x) + torch.tensor(2.0, device=x.device) * 3
    torch._dynamo.graph_break()
    return y[y > y.mean().item()].cos()


def test_dynamo_sees_only_the_frames_of_the_program(same_as_cpu):
    files = set()

    def backend(graph, inputs):
        files.add(torch._dynamo.symbolic_convert.InstructionTranslator.current_tx().f_code.co_filename)
        return graph

    before = torch._dynamo.utils.counters["frames"]["total"]
    x = torch.randn(8)
    torch.testing.assert_close(torch.compile(broken, backend=backend)(x.cuda()).cpu(), broken(x))
    assert files == {__file__}
    assert torch._dynamo.utils.counters["frames"]["total"] - before <= 4
