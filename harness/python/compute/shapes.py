"""Calls in which the twin decides what the results look like.

That is so if the real code has read a result of its own kernels, such as the count in `nonzero`,
and got zeros; and if a tensor is sparse, nested or quantized. The twin's results are then copied to
the device, into memory from PyTorch's allocator. No graph can capture that.
"""

from __future__ import annotations

import re
from typing import Any

import torch
from torch import Tensor
from torch.cuda import current_stream

from . import findings
from .device import Claim, Place, core, in_turn, is_idle
from .values import Job, computed, leaves, mapped, paired, placed, unobserved, viewed

# How PyTorch and Thrust pass on the error of a library's call.
FAULT = re.compile(r"(CUDA|HIP|cusolver|cuDNN|cuFFT)( driver)? error|_STATUS_|cudaError|hipError")


def is_dense(value: Any) -> bool:
    return not isinstance(value, Tensor) or (
        value.layout is torch.strided and not value.is_nested and not value.is_quantized
    )


def follows_from_guess(error: Exception, claim: Claim, are_dense: bool) -> bool:
    """cuSPARSE also answers the host directly, which no claim notices."""
    is_fault = isinstance(error, torch.OutOfMemoryError) or FAULT.search(str(error))
    return (claim.has_guessed or not are_dense) and not is_fault


def assign(target: Tensor, value: Tensor) -> Tensor:
    if is_dense(target):
        return (target if target.shape == value.shape else target.resize_(value.shape)).copy_(value)
    if target.layout not in (torch.strided, torch.sparse_coo):
        target.resize_as_sparse_(value.to(target.device))
    return target.copy_(value.to(target.device))


class Reshaping(Job):
    has_guessed = False

    def redo(
        self, args: Any, kwargs: Any, originals: dict[int, Tensor], result: Any, refusal: Any
    ) -> Any:
        """Takes what the real operator returned or raised, and gives what it should have."""
        __tracebackhide__ = True
        self.targets = list(map(placed, leaves(result)))
        given = [*leaves([*args, *kwargs.values()]), *leaves(result)]
        device = next((each.device for each in given if getattr(each, "is_cuda", False)), None)
        if device and not is_idle(device.index):
            self.failure = NotImplementedError("which a graph cannot compute")
            in_turn([device.index], self.give_up)
            return result
        if not self.has_guessed:  # which has waited already
            current_stream(device).synchronize()
        is_known = all(map(Place.is_known, self.read))
        if not is_known:
            core.compute_report()

        def on_host(value: Any) -> Any:
            if id(value) in originals:
                return originals[id(value)]
            value = viewed(placed(value))
            return value.cpu() if isinstance(value, Tensor) else value

        with unobserved():
            host_args, host_kwargs = mapped(on_host, (args, kwargs))
            outs = {key: host_kwargs[key] for key in self.keys if type(key) is str}
            host_kwargs |= mapped(torch.clone, outs)  # which the twin may resize
            try:
                values = computed(self.name, self.twin, host_args, host_kwargs, self.keys)
            except Exception as error:
                # The real code would have found the same fault in the values that it read.
                is_check = self.has_guessed and not isinstance(error, NotImplementedError)
                if is_known and is_check and not findings.ASSERTED.search(str(error)):
                    raise error from None
                if refusal:
                    raise refusal from None
                self.failure = error.with_traceback(None)
                return result

            changed = {}
            for key, target, value in paired(self.keys, (args, kwargs), (host_args, host_kwargs)):
                is_there = value is None or (type(key) is int and is_dense(target))
                changed[id(value)] = target if is_there else assign(target, value)
            reals = leaves(result)

            def on_device(value: Any) -> Any:
                real = next(reals, None)
                if not isinstance(value, Tensor):
                    return real if value is None else value
                if id(value) in changed:
                    return changed[id(value)]
                if real is None:
                    return value.to(device)
                if is_dense(real) and real.shape == value.shape:
                    return real.copy_(value)
                return value.to(real.device, real.dtype)

            result = mapped(on_device, values)
        self.targets = list(map(placed, leaves(result)))
        self.written = [each for each in map(placed, changed.values()) if type(each) is Place]
        if core.compute_has_skipped():
            self.mark(is_known)
        return result
