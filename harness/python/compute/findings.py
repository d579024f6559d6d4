"""Says what was not computed, and where in the program."""

from __future__ import annotations

import atexit
import ctypes
import os
import re
import sys
import traceback

import torch

from .device import VENDOR, Place, core, in_turn

# How the CPU refuses values for which PyTorch's kernels have a CUDA_KERNEL_ASSERT.
ASSERTED = re.compile(
    r"out of (range|bounds)|should be between 0 and 1|probability tensor contains"
    r"|Class values must|invalid multinomial distribution|repeats can not be negative"
)
ASSERT = 710  # cudaErrorAssert

Describer = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_char * 256))


def whereabouts() -> list[str]:
    """The custom operator that this thread is in, and the program's own line, if it has them."""
    operator = line = ""
    for frame, number in traceback.walk_stack(sys._getframe()):
        file = frame.f_code.co_filename
        is_inductors = (file, frame.f_code.co_name) == ("<string>", "launcher")
        if not line and not is_inductors and not core.compute_is_installed(os.fsencode(file)):
            line = f"{os.path.basename(file)}:{number}"
        if not operator and file == torch._ops.__file__:
            called = frame.f_locals.get("self")
            if isinstance(called, (torch._ops.OpOverload, torch._ops.OpOverloadPacket)):
                operator = str(called).removesuffix(".default").replace(".", "::", 1)
    return [each for each in (operator, line) if each and not each.startswith("aten::")]


def described(what: str, *details: str) -> bytes:
    details = (*whereabouts(), *details)
    return os.fsencode(f"{what} ({', '.join(details)})" if details else what)[:255]


def describe_kernel(name: ctypes._Pointer[ctypes.Array[ctypes.c_char]]) -> None:
    """Adds to the name of an unclaimed kernel, or empties it if the kernel writes nothing."""
    kernel = os.fsdecode(name.contents.value)
    is_idle = kernel == "at::cuda::spin_kernel"  # of torch.cuda._sleep
    name.contents.value = b"" if is_idle else described(kernel)


def is_assert(operator: str) -> bool:
    return operator.startswith("aten::_assert_async")


def asserted(operator: str, why: str) -> None:
    print(f"{os.fsdecode(described(operator))}: device-side assert: {why}", file=sys.stderr)
    core.platform_stick(VENDOR, ASSERT)


def failed(operator: str, failure: Exception) -> None:
    """An operator's twin has failed on values that were right."""
    why = str(failure).partition("\n")[0]
    if is_assert(operator) or ASSERTED.search(why):
        asserted(operator, why)
    elif why.startswith("Could not run 'aten::"):
        why = "which the CPU lacks"
    core.compute_blame(described(operator, why[:120]))


def abandoned(operator: str, written: list[Place]) -> None:
    """An operator has raised after some of its launches, which would have changed its arguments."""
    name = described(operator, "which raised")

    def forget() -> None:
        core.compute_blame(name)
        for place in written:
            place.mark(False)

    if written:
        in_turn({place.ordinal for place in written}, forget)


describer = Describer(describe_kernel)
core.compute_describe_with(describer)
atexit.register(core.compute_describe_with, None)
