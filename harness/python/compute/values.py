"""Computes the results of one call on the CPU, into the device's memory."""

from __future__ import annotations

import contextlib
import functools
import re
import types
from collections.abc import Iterator
from typing import Any, Callable

import torch

from . import findings, host
from .device import CPU, Place, core, fixed, in_turn, thread
from .twins import TWINS

WIDER = {
    torch.float16: torch.float32,
    torch.bfloat16: torch.float32,
    torch.complex32: torch.complex64,
    torch.float8_e4m3fn: torch.float32,
    torch.float8_e5m2: torch.float32,
}
NARROW = re.compile("half|bfloat16|float8|low precision|mixed dtype", re.IGNORECASE)
# CUDA keeps their sums or coordinates in float32. The CPU's bfloat16 would stop counting at 256.
SUMS = re.compile(
    r"convolution|conv_|conv\dd|embedding.*backward|avg_pool|pool.*backward|grid_sampler|col2im"
    r"|unfold_backward|batch_norm"
)

# No autograd, autocast, mode or transform of the program's may see the CPU's operators.
DispatchKeySet, DispatchKey = torch._C.DispatchKeySet, torch._C.DispatchKey
below_modes = functools.partial(
    torch._C._ForceDispatchKeyGuard,
    DispatchKeySet(DispatchKey.BackendSelect),
    DispatchKeySet(DispatchKey.AutocastCPU)
    .add(DispatchKey.AutocastCUDA)
    .add(DispatchKey.AutogradFunctionality)
    .add(DispatchKey.AutogradOther)
    .add(DispatchKey.AutogradNestedTensor)
    .add(DispatchKey.ADInplaceOrView),
)


@contextlib.contextmanager
def unprofiled() -> Iterator[None]:
    torch.autograd._enable_record_function(False)
    try:
        with below_modes():
            yield
    finally:
        torch.autograd._enable_record_function(True)


def unobserved() -> Any:
    return unprofiled() if torch.autograd._profiler_enabled() else below_modes()


def mapped(function: Callable[[Any], Any], value: Any) -> Any:
    kind = type(value)
    if kind is list or kind is tuple:
        return kind([mapped(function, each) for each in value])
    if kind is dict:
        return {key: mapped(function, each) for key, each in value.items()}
    return function(value)


def leaves(value: Any) -> Iterator[Any]:
    if type(value) in (list, tuple):
        for each in value:
            yield from leaves(each)
    else:
        yield value


def paired(keys: Any, call: Any, copy: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Each leaf at these positions or keywords of (args, kwargs), with its key and its copy."""
    for key in keys:
        part = int(type(key) is str)
        for one, other in zip(leaves(call[part][key]), leaves(copy[part][key])):
            yield key, one, other


def placed(value: Any) -> Any:
    if isinstance(value, torch.Tensor) and value.is_cuda and not value.is_quantized:
        try:
            return Place.of(value)
        except RuntimeError:  # It is sparse or nested, or stands for zeros without any memory.
            return value
    return CPU if type(value) is torch.device else value


def places(value: Any) -> list[Place]:
    return [each for each in map(placed, leaves(value)) if type(each) is Place]


def viewed(value: Any) -> Any:
    return value.view() if type(value) is Place else value


def silently(twin: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """The real operator has warned already. Python drops a warning from a module named None.

    Older releases hold a warning back until a binding returns, and this one calls any function.
    """
    return torch._C._disabled_torch_function_impl(twin, (), args, kwargs)


silently = types.FunctionType(silently.__code__, {"__name__": None, "torch": torch})  # noqa: F811


def widened(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value.to(WIDER[value.dtype]) if value.dtype in WIDER else value
    return WIDER.get(value, value) if type(value) is torch.dtype else value


def sums_widely(name: str, args: Any) -> bool:
    accumulates = "index_put" in name and len(args) > 3 and args[3]
    return bool(accumulates or SUMS.search(name))


def computed(name: str, twin: Callable[..., Any], args: Any, kwargs: Any, written: Any) -> Any:
    """Calls a twin, with wide copies if it refuses a narrow type or would add up in one."""
    try:
        if not sums_widely(name, args):
            return silently(twin, args, kwargs)
    except RuntimeError as error:
        if not NARROW.search(str(error)):
            raise
    wide_args, wide_kwargs = mapped(widened, (args, kwargs))
    results = silently(twin, wide_args, wide_kwargs)
    for _, narrow, wide in paired(written, (args, kwargs), (wide_args, wide_kwargs)):
        if narrow is not wide:
            narrow.resize_(wide.shape).copy_(wide)
    return results


class Job:
    """What a call's kernels should have done. A graph does it again at each launch.

    `read` are those of the arguments whose values count. `written` are those that change, by their
    positions or keywords.
    """

    def __init__(
        self, name: str, twin: Callable[..., Any], args: Any, kwargs: Any, read: Any, written: Any
    ) -> None:
        self.name, self.twin = name, twin
        self.args, self.kwargs = mapped(placed, (args, kwargs))
        self.keys, written = list(written), list(written.values())
        self.read, self.written = places(read), places(written)
        self.writes_host = any(
            isinstance(each, torch.Tensor) and not each.is_cuda for each in leaves(written)
        )
        self.targets: list[Any] = []
        self.results: list[Any] | None = None  # only while the call is in progress
        self.failure: Exception | None = None

    def run(self, results: list[Any]) -> None:
        """Fills the leaves of what the CUDA operator returned, or replaces those that cannot be."""
        self.results, self.targets = results, list(map(placed, results))
        used = self.read + self.written + [each for each in self.targets if type(each) is Place]
        try:
            in_turn({place.ordinal for place in used}, self, self.put_off)
        finally:
            self.results = None

    def put_off(self) -> None:
        self.results = None
        with unobserved():
            self.args, self.kwargs = mapped(fixed, (self.args, self.kwargs))

    def __call__(self) -> None:
        is_known = not core.compute_has_skipped() or all(map(Place.is_known, self.read))
        if not is_known and findings.is_assert(self.name):  # It has no result to carry the doubt.
            core.compute_report()
        self.failure = None
        self.unwritten: list[Place] = []
        with unobserved(), torch._C.DisableTorchFunction():
            try:
                host.check_room(self.written + self.targets)
                args, kwargs = mapped(viewed, (self.args, self.kwargs))
                values = list(leaves(computed(self.name, self.twin, args, kwargs, self.keys)))
                for index, (target, value) in enumerate(zip(self.targets, values)):
                    self.store(index, target, value, is_known)
            except Exception as error:
                self.failure = error.with_traceback(None)  # whose frames would keep tensors alive
        if self.results is None and self.failure:
            self.give_up()
        elif not self.failure and core.compute_has_skipped():
            self.mark(is_known)
        for place in self.unwritten:
            findings.failed(self.name, NotImplementedError("the CPU leaves out a result"))
            place.mark(False)

    def store(self, index: int, target: Any, value: Any, is_known: bool) -> None:
        if value is None and type(target) is Place and self.name not in TWINS:
            self.unwritten += [target] if target.shape.numel() else []
        if value is None or target is None:
            return
        if callable(value):
            value(viewed(target))
            return
        if type(target) is Place and target.shape == value.shape:
            target.view().copy_(value)  # which does nothing if the twin has written there
            return
        if self.results is None:
            raise NotImplementedError("the shape of a result depends on values")
        if not is_known:
            core.compute_report()
        if type(target) is Place:
            self.targets[index] = Place.of(self.results[index].resize_(value.shape))
            self.targets[index].view().copy_(value)
        elif isinstance(target, torch.Tensor):
            target.copy_(value)
        else:
            self.results[index] = value

    def mark(self, is_known: bool) -> None:
        for place in self.written + self.targets:
            if type(place) is Place:
                place.mark(is_known)
        # The host has then seen a result too, if only as a shape.
        if not is_known and (self.writes_host or thread.claim.has_guessed):
            core.compute_report()

    def give_up(self) -> None:
        """Leaves the results without meaning, so that reading them is a finding."""
        if self.failure and all(map(Place.is_known, self.read)):
            findings.failed(self.name, self.failure)
        self.mark(False)
        if any(type(each) is not Place and each is not None for each in self.targets):
            core.compute_report()


class Backup:
    """An argument that is changed in place, as it was before a part of the operator wrote to it."""

    def __init__(self, place: Place) -> None:
        self.place = place
        in_turn([place.ordinal], self.take)

    def take(self) -> None:
        with unobserved(), torch._C.DisableTorchFunction():
            self.values, self.is_known = self.place.view().clone(), self.place.is_known()

    def put_back(self) -> None:
        with unobserved(), torch._C.DisableTorchFunction():
            self.place.view().copy_(self.values)
        self.place.mark(self.is_known)

    def restore(self) -> None:
        in_turn([self.place.ordinal], self.put_back)
