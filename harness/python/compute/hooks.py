"""Ways into the program's modules, and out of Dynamo's sight."""

from __future__ import annotations

import functools
import sys
from types import ModuleType
from typing import Any, Callable, TypeVar

import torch
from torch._C._dynamo import eval_frame  # torch.compiler.disable would import all of Dynamo.

from .device import core

Function = TypeVar("Function", bound=Callable[..., Any])

unpatched = ModuleType("torch")
vars(unpatched).update(vars(torch), __getattr__=functools.partial(getattr, torch))


def ignore_patches() -> None:
    """Our modules keep torch's functions as they were. Tests mock them, and libraries wrap them."""
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{__package__}.") and "torch" in vars(module):
            vars(module)["torch"] = unpatched


def untraced(function: Function) -> Function:
    """After a graph break Dynamo compiles every frame. Not this one, nor any below it."""
    skip = eval_frame._FrameAction.SKIP
    eval_frame.set_code_exec_strategy(function.__code__, eval_frame._FrameExecStrategy(skip, skip))
    return function


class Watcher:
    """A finder that finds nothing itself. It amends modules as the program imports them."""

    def __init__(self, amendments: dict[str, Callable[[Any], None]]) -> None:
        self.amendments = amendments

    def amend(self, name: str, module: ModuleType) -> None:
        """A release that is laid out otherwise still imports, and its kernels are skipped."""
        try:
            self.amendments[name](module)
        except AttributeError as error:
            core.compute_warn(f"--compute does not know this release of {name}: {error}".encode())

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.amendments:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        found = (each.find_spec(name, path, target) for each in later if hasattr(each, "find_spec"))
        spec: Any = next(filter(None, found), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_amend(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:  # A loader may be shared.
                    self.amend(name, module)

            spec.loader.exec_module = execute_and_amend
        return spec


def when_imported(amendments: dict[str, Callable[[Any], None]]) -> None:
    sys.meta_path.insert(0, watcher := Watcher(amendments))
    for name in amendments.keys() & sys.modules.keys():
        watcher.amend(name, sys.modules[name])
