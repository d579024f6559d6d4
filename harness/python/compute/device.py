"""The model's side of --compute, which shims/model/compute.h describes."""

from __future__ import annotations

import ctypes
import functools
import itertools
import os
from collections.abc import Iterable
from typing import Any, Callable, NamedTuple

import torch

VENDOR = int(torch.version.hip is not None)  # enum world_vendor
NOW, CAPTURED = 0, 1  # enum compute_turn

Perform = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_uint64))
RANGE = ctypes.c_void_p, ctypes.c_size_t
STREAM = ctypes.c_int, ctypes.c_int, ctypes.c_void_p

core = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "../../libgpufault-core.so"))
for name, result, arguments in (
    ("claim", ctypes.c_void_p, ()),
    ("bytes", ctypes.c_void_p, RANGE),
    ("has_skipped", ctypes.c_bool, ()),
    ("is_known", ctypes.c_bool, RANGE),
    ("mark", None, (*RANGE, ctypes.c_bool)),
    ("await", ctypes.c_int, STREAM),
    ("capture", ctypes.c_int, (*STREAM, Perform, ctypes.c_uint64)),
):
    function = getattr(core, f"compute_{name}")
    function.restype, function.argtypes = result, arguments


class Claim(ctypes.Structure):
    _fields_ = (
        ("launches", ctypes.c_uint32),
        ("is_open", ctypes.c_bool),
        ("has_guessed", ctypes.c_bool),
    )


@functools.lru_cache(maxsize=4096)
def host_storage(address: int, size: int) -> torch.UntypedStorage:
    """It owns nothing, so it is as good for whatever lies there later."""
    window = (ctypes.c_char * size).from_address(address)
    return torch.frombuffer(window, dtype=torch.uint8).untyped_storage()


class Place(NamedTuple):
    """Where a device's tensor lies. It does not keep the memory, as a graph's node must not."""

    ordinal: int
    address: int
    storage_size: int
    dtype: torch.dtype
    offset: int
    shape: torch.Size
    strides: tuple[int, ...]
    is_conj: bool
    is_neg: bool

    @classmethod
    def of(cls, tensor: torch.Tensor) -> Place:
        storage = tensor.untyped_storage()
        return cls(
            tensor.get_device(),
            storage.data_ptr(),
            storage.nbytes(),
            tensor.dtype,
            tensor.storage_offset(),
            tensor.shape,
            tensor.stride(),
            tensor.is_conj(),
            tensor.is_neg(),
        )

    def view(self) -> torch.Tensor:
        """The same bytes as a tensor of the CPU."""
        if not self.shape.numel():
            return torch.empty_strided(self.shape, self.strides, dtype=self.dtype)
        host = core.compute_bytes(self.address, self.storage_size)
        if not host:
            raise NotImplementedError("a tensor lies in no single allocation")
        view = torch.empty(0, dtype=self.dtype)
        view.set_(host_storage(host, self.storage_size), self.offset, self.shape, self.strides)
        view = view.conj() if self.is_conj else view
        return view._neg_view() if self.is_neg else view

    def span(self) -> tuple[int, int]:
        """The address of its first byte, and the distance to the end of its last."""
        last = sum((size - 1) * stride for size, stride in zip(self.shape, self.strides))
        width = self.dtype.itemsize
        return self.address + self.offset * width, (last + 1) * width if self.shape.numel() else 0

    def is_known(self) -> bool:
        return bool(core.compute_is_known(*self.span()))

    def mark(self, is_known: bool) -> None:
        """The gaps in a strided tensor were not written, so it cannot become known."""
        start, size = self.span()
        if not is_known or size <= self.shape.numel() * self.dtype.itemsize:
            core.compute_mark(start, size, is_known)


jobs: dict[int, Callable[[], None]] = {}
numbers = itertools.count()


def do_job(number: Any) -> int:
    jobs[number[0]]()
    return 0


perform = Perform(do_job)


def in_turn(ordinals: Iterable[int], job: Callable[[], None]) -> bool:
    """Does a job after the work on these devices' current streams, or has a capture take it.

    Returns whether it was captured.
    """
    for ordinal in ordinals:
        # current_stream() would switch devices, with calls that the program never made.
        stream = VENDOR, ordinal, torch._C._cuda_getCurrentRawStream(ordinal)
        turn = core.compute_await(*stream)
        if turn == CAPTURED:
            jobs[number := next(numbers)] = job
            core.compute_capture(*stream, perform, number)
        if turn != NOW:
            return bool(turn == CAPTURED)
    job()
    return False
