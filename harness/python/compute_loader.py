"""Imports compute/ as _gpufault_compute and installs it, once `import torch` has finished.

shims/loader/preload/torch.c runs this in the middle of that import, in any Python from 3.8 on.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from types import FrameType
from typing import Any

NAME = "_gpufault_compute"
HERE = os.path.dirname(os.path.realpath(__file__))


class TracelessLoader(importlib.machinery.SourceFileLoader):
    def set_data(self, *arguments: Any, **options: Any) -> None:
        """Leaves no __pycache__ in the install."""


def refuse(text: str) -> None:
    import ctypes

    core = ctypes.CDLL(os.path.join(HERE, os.pardir, "libgpufault-core.so"))
    core.gpufault_compute_refuse(text.encode(errors="backslashreplace"))


def load() -> None:
    if NAME in sys.modules or "torch" not in sys.modules:  # Its import may have failed.
        return
    folder = os.path.join(HERE, "compute")
    path = os.path.join(folder, "__init__.py")
    try:
        finder = importlib.machinery.FileFinder(folder, (TracelessLoader, [".py"]))
        sys.path_importer_cache[folder] = finder
        loader = TracelessLoader(NAME, path)
        spec: Any = importlib.util.spec_from_file_location(NAME, path, loader=loader)
        package = sys.modules[NAME] = importlib.util.module_from_spec(spec)
        loader.exec_module(package)
        package.install()
    except Exception as error:
        import traceback

        traceback.print_exc()
        refuse(f"--compute could not start: {type(error).__name__}: {error}")


def follow_import(spec: Any) -> None:
    """Python has no hook for the end of an import that has begun. Its last step is to clear
    `_initializing`, for which other threads wait, so none of them sees torch without the package.
    """
    plain: Any = type(spec)

    def notice(_: object, name: str, value: object) -> None:
        try:
            if name == "_initializing" and not value:
                spec.__class__ = plain
                load()
        finally:
            plain.__setattr__(spec, name, value)

    spec.__class__ = type(plain.__name__, (plain,), {"__setattr__": notice})


def follow_frame(awaited: FrameType) -> None:
    """For a module that is executed outside an import, as by LazyLoader. It slows what is left."""

    def notice(frame: FrameType, event: str, _: object) -> None:
        if frame is awaited and event == "return":
            sys.setprofile(None)
            load()

    if not sys.getprofile():
        sys.setprofile(notice)


def start() -> None:
    frame: FrameType | None = sys._getframe()
    while frame and (frame.f_globals.get("__name__"), frame.f_code.co_name) != (
        "torch",
        "<module>",
    ):
        frame = frame.f_back
    # With no such frame, it is some other package that has a torch/_C.
    if frame and getattr(frame.f_globals.get("__spec__"), "_initializing", False):
        follow_import(frame.f_globals["__spec__"])
    elif frame:
        follow_frame(frame)


start()
