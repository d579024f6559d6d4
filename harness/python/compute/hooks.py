"""Ways into the program's modules, and out of Dynamo's sight."""

from __future__ import annotations

from typing import Any, Callable, TypeVar

from torch._C._dynamo import eval_frame  # torch.compiler.disable would import all of Dynamo.

Function = TypeVar("Function", bound=Callable[..., Any])


def untraced(function: Function) -> Function:
    """After a graph break Dynamo compiles every frame. Not this one, nor any below it."""
    skip = eval_frame._FrameAction.SKIP
    eval_frame.set_code_exec_strategy(function.__code__, eval_frame._FrameExecStrategy(skip, skip))
    return function
