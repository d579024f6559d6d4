"""Random numbers. They depend only on the state that the device's generator had before the call."""

from __future__ import annotations

import collections
import contextlib
import functools
import itertools
import threading
import weakref
from collections.abc import Iterator
from typing import Any, Callable

import torch
from torch import Tensor

from .device import aside
from .twins import TWINS, Twin, twin
from .values import leaves, unobserved

# Philox's offset grows in steps of four. The CPU's generator uses 32 bits of its seed, and an odd
# factor gives each of 2**32 steps other bits. At the first step a seed of 32 bits stays as it is.
STEP, SPREAD, HIGH_SPREAD = 4, 0x9E3779B9, 0x6A09E667

# No other thread may draw between the reading of an offset and the operator that advances it.
locks: dict[int, Any] = collections.defaultdict(threading.RLock)
captured_draws = itertools.count()
capture: dict[torch.Generator, weakref.WeakSet[CapturedDraw]] = {}  # the one in progress


def generator_at(seed: int, offset: int) -> torch.Generator:
    seed %= 2**64
    mixed = seed + (seed >> 32) * HIGH_SPREAD + offset // STEP * SPREAD
    return torch.Generator().manual_seed(mixed % 2**32)


def state_of(source: torch.Generator) -> tuple[int, int]:
    return source.initial_seed(), source.get_offset()


class CapturedDraw:
    """At each replay it is as far beyond the generator's offset as it was in the capture."""

    def __init__(self, source: torch.Generator) -> None:
        self.source = source.graphsafe_get_state()
        self.starts: collections.deque[tuple[int, int]] = collections.deque()  # of queued replays
        self.number, self.place = next(captured_draws), None
        with contextlib.suppress(RuntimeError), unobserved():  # PyTorch 2.9 will not say.
            # Before a capture's first draw, asking would allocate memory.
            self.place = int(source.get_state().view(torch.int64)[1]) if source in capture else 0
        capture.setdefault(source, weakref.WeakSet()).add(self)

    def __call__(self) -> tuple[int, int]:
        if self.starts and self.place is not None:
            seed, offset = self.starts.popleft()
            return seed, offset + self.place
        # These are new numbers too, though not those that the program would get without a graph.
        state = self.starts.popleft() if self.starts else state_of(self.source)
        return hash((*state, self.number if self.place is None else self.place)) % 2**64, 0


def next_draw(source: torch.Generator) -> Callable[[], tuple[int, int]]:
    """What gives its seed and offset."""
    try:
        state = state_of(source)
    except RuntimeError:
        return CapturedDraw(source)
    return lambda: state


def install() -> None:
    """A replay passes the generators' states to its kernels in memory that Python cannot reach."""
    kind: Any = torch.cuda.CUDAGraph
    real_end, real_replay = kind.capture_end, kind.replay
    draws: Any = weakref.WeakKeyDictionary()

    @functools.wraps(real_end)
    def capture_end(graph: Any) -> None:
        draws[graph] = [draw for each in capture.values() for draw in each]
        capture.clear()
        real_end(graph)

    @functools.wraps(real_replay)
    def replay(graph: Any) -> None:
        for draw in draws.get(graph, ()):
            draw.starts.append(aside(state_of, draw.source))
        try:
            real_replay(graph)
        except RuntimeError:
            for draw in draws.get(graph, ()):
                draw.starts.clear()
            raise

    kind.capture_end, kind.replay = capture_end, replay


@functools.cache
def positions(overload: Any) -> dict[str, int]:
    return {argument.name: at for at, argument in enumerate(overload._schema.arguments)}


def source_of(overload: Any, function: Twin, args: Any, kwargs: dict[str, Any]) -> Any:
    """The generator that an operator draws from, or None if it leaves that to those it calls."""
    where = positions(overload)
    given = dict(zip(where, args)) | kwargs
    drops = function is dropout or (given.get("dropout_p") and "philox_seed" not in where)
    if not (drops and overload.name() in TWINS) and "generator" not in where:
        return None
    if source := given.get("generator"):
        return source if source.device.type == "cuda" else None  # The operator refuses the CPU's.
    tensors = (x for x in leaves([*given.values()]) if isinstance(x, Tensor) and x.is_cuda)
    return next((torch.cuda.default_generators[x.get_device()] for x in tensors), None)


@contextlib.contextmanager
def seeded(overload: Any, function: Twin, args: Any, kwargs: dict[str, Any]) -> Iterator[Twin]:
    """Encloses the CUDA operator, and gives its twin the keyword `generator`.

    For an operator that takes none it is `philox`, the seed and offset.
    """
    source = source_of(overload, function, args, kwargs)
    if not source:
        yield function
        return

    def draw(*args: Any, **kwargs: Any) -> Any:
        if (at := positions(overload).get("generator")) is None:
            return function(*args, **kwargs, philox=aside(philox))
        return function(*args[:at], **kwargs | {"generator": generator_at(*aside(philox))})

    with locks[source.device.index or 0]:
        philox = aside(next_draw, source)
        yield draw


@twin("native_dropout")
def dropout(x: Tensor, p: float, train: bool | None, philox: tuple[int, int]) -> Any:
    return fused_dropout(x, 1.0 if train is False else 1 - p, generator_at(*philox))


@twin("_fused_dropout")
def fused_dropout(x: Tensor, kept: float, generator: torch.Generator) -> Any:
    """The steps of the CPU's dropout, which takes no generator."""
    mask = torch.empty_like(x).bernoulli_(kept, generator=generator)
    return masked_scale(x, mask, 1 / (kept or 1)), mask


@twin("_masked_scale")
def masked_scale(x: Tensor, mask: Tensor, scale: float) -> Tensor:
    return x * mask * scale
