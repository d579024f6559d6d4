"""--compute: PyTorch's CUDA code runs with its kernels skipped, and its CPU code gives the values.

operators.py   stands in front of each CUDA operator, and decides what is left to compute
values.py      computes that, and writes it into the device's memory
twins.py       what to compute it with; attention.py and others have those of CUDA-only operators
shapes.py      the same where the twin decides a result's shape: nonzero, sparse tensors
detours.py     calls that the real operator cannot take as they are
randomness.py  random numbers that follow the device's generator
scalars.py     Python's numbers as operands
launchers.py   stands in front of Triton's kernels, Inductor's among them, which ttir*.py run
host.py        refuses results for which the host has no room
hooks.py       ways into other modules
findings.py    names what was not computed
device.py      the model's side: memory, what of it is known, and streams
"""

from __future__ import annotations

import ctypes
import importlib
import os
from typing import Any

import torch

OLDEST, NEWEST = (2, 9), (2, 16)
WITH_TWINS = "attention", "conventions", "convolution", "normalization", "products", "recurrent"


class Core(ctypes.CDLL):
    """Its functions, by the names that they have in C."""

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(f"gpufault_{name}")


core = Core(os.path.join(os.path.dirname(__file__), "../../libgpufault-core.so"))


def is_supported() -> bool:
    release = tuple(map(int, torch.__version__.split(".")[:2]))
    wanted = "--compute supports PyTorch {}.{} to {}.{}".format(*OLDEST, *NEWEST)
    if release < OLDEST:
        core.compute_refuse(f"{wanted}, and this is {torch.__version__}".encode())
        return False
    if not torch.backends.cuda.is_built():  # Its GPU tests would skip, and the run be green.
        why = f"--compute needs a PyTorch that is built for GPUs, which {torch.__version__} is not"
        core.compute_refuse(why.encode())
        return False
    if release > NEWEST:
        core.compute_warn(f"{wanted}, and has not been tried with {torch.__version__}".encode())
    return True


def install() -> None:
    """Called once in each process, when it has imported torch."""
    if not is_supported():
        return
    from . import hooks, launchers, operators, randomness

    for name in WITH_TWINS:
        importlib.import_module(f".{name}", __name__)  # which registers them
    operators.install()
    # Its operators have code for the CPU too, from the same authors.
    hooks.when_imported({"torchvision": lambda _: operators.install("torchvision")})
    launchers.install()
    randomness.install()
    hooks.ignore_patches()
