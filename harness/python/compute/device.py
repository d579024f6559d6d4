"""The model's side of --compute, which shims/model/compute.h describes."""

from __future__ import annotations

import atexit
import ctypes
import functools
import operator
import threading
from collections.abc import Collection
from typing import Any, Callable, NamedTuple, TypeVar

import torch

from . import core as core

CPU = torch.device("cpu")
VENDOR = int(torch.version.hip is not None)  # enum world_vendor
Result = TypeVar("Result")
RANGE = ctypes.c_void_p, ctypes.c_size_t
STREAM = ctypes.c_int, ctypes.c_int, ctypes.c_void_p

for name, result, arguments in (
    ("claim", ctypes.c_void_p, ()),
    ("bytes", ctypes.c_void_p, RANGE),
    ("has_skipped", ctypes.c_bool, ()),
    ("is_known", ctypes.c_bool, RANGE),
    ("mark", None, (*RANGE, ctypes.c_bool)),
    ("is_allocated", ctypes.c_bool, (ctypes.c_void_p,)),
    ("is_installed", ctypes.c_bool, (ctypes.c_char_p,)),
    ("await", ctypes.c_bool, (*STREAM, ctypes.c_bool)),
    ("put_off", None, (*STREAM, ctypes.py_object)),
):
    function = getattr(core, f"compute_{name}")
    function.restype, function.argtypes = result, arguments
atexit.register(core.compute_stop)


class Claim(ctypes.Structure):
    _fields_ = (
        ("launches", ctypes.c_uint32),
        ("is_open", ctypes.c_bool),
        ("has_guessed", ctypes.c_bool),
    )


class Thread(threading.local):
    def __init__(self) -> None:
        self.claim = Claim.from_address(core.compute_claim())
        self.calls: list[Any] = []  # of operators, in progress


thread = Thread()


@functools.lru_cache(maxsize=4096)
def host_storage(address: int, size: int) -> torch.UntypedStorage:
    """It owns nothing, so it is as good for whatever lies there later."""
    window = (ctypes.c_char * size).from_address(address)
    return torch.frombuffer(window, dtype=torch.uint8).untyped_storage()


class Place(NamedTuple):
    """Where a device's tensor lies. It does not keep the memory, as a graph's node must not."""

    ordinal: int
    address: int  # of its storage
    extent: int  # from there to the end of its last byte, or 0
    dtype: torch.dtype
    offset: int
    shape: torch.Size
    strides: tuple[int, ...]
    is_conj: bool
    is_neg: bool

    @classmethod
    def of(cls, tensor: torch.Tensor) -> Place:
        # Python's object for a storage would count as a user, and autograd would copy gradients.
        start, offset, dtype = tensor.data_ptr(), tensor.storage_offset(), tensor.dtype
        shape, strides = tensor.shape, tensor.stride()
        if not start and shape.numel():
            raise RuntimeError("the tensor has no memory")
        last = offset + sum(map(operator.mul, shape, strides)) - sum(strides)
        return cls(
            tensor.get_device(),
            start and start - offset * dtype.itemsize,
            start and (last + 1) * dtype.itemsize,
            dtype,
            offset,
            shape,
            strides,
            tensor.is_conj(),
            tensor.is_neg(),
        )

    def view(self) -> torch.Tensor:
        """The same bytes as a tensor of the CPU."""
        if not self.extent:
            return torch.empty_strided(self.shape, self.strides, dtype=self.dtype, device=CPU)
        host = core.compute_bytes(self.address, self.extent)
        if not host:
            raise NotImplementedError("a tensor's memory has been freed")
        view = torch.empty(0, dtype=self.dtype, device=CPU)
        view.set_(host_storage(host, self.extent), self.offset, self.shape, self.strides)
        view = view.conj() if self.is_conj else view
        return view._neg_view() if self.is_neg else view

    def span(self) -> tuple[int, int]:
        """The address of its first byte, and the distance to the end of its last."""
        skipped = self.offset * self.dtype.itemsize
        return self.address + skipped, self.extent and self.extent - skipped

    def is_known(self) -> bool:
        return bool(core.compute_is_known(*self.span()))

    def mark(self, is_known: bool) -> None:
        """The gaps in a strided tensor were not written, so it cannot become known."""
        start, size = self.span()
        if not is_known or size <= self.shape.numel() * self.dtype.itemsize:
            core.compute_mark(start, size, is_known)


def aside(function: Callable[..., Result], *args: Any) -> Result:
    """Asks PyTorch something for which it calls CUDA. No rule or trace may see those calls."""
    try:
        core.gate_set_aside(True)
        return function(*args)
    finally:
        core.gate_set_aside(False)


def fixed(value: Any) -> Any:
    """An argument as later work sees it. A launch copies what is not pinned memory."""
    if not isinstance(value, torch.Tensor) or not value.is_cpu:
        return value
    if value.dim() and core.compute_is_allocated(value.data_ptr()):
        return value
    return value.data.set_(value.clone())  # which keeps the mark of scalars.py


def stream_of(ordinal: int) -> tuple[int, int, int]:
    # current_stream() would switch devices, with calls that the program never made.
    return VENDOR, ordinal, torch._C._cuda_getCurrentRawStream(ordinal)


def is_idle(ordinal: int) -> bool:
    """Waits for a device's current stream, unless that is captured or has failed."""
    return bool(core.compute_await(*stream_of(ordinal), False))


def in_turn(
    ordinals: Collection[int], job: Callable[[], None], prepare: Callable[[], None] | None = None
) -> bool:
    """Does a job after the work on these devices' current streams, and returns False.

    Or it calls `prepare` and puts the job off: for each launch of a graph, or until a stream that
    is stuck goes on. Any thread may then do it. One stream cannot keep the order of two.
    """
    for ordinal in ordinals:
        stream = stream_of(ordinal)
        if not core.compute_await(*stream, len(ordinals) == 1):
            if prepare:
                prepare()
            core.compute_put_off(*stream, job)
            return True
    job()
    return False
