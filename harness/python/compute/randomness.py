"""Random numbers. They depend only on the state that the device's generator had before the call."""

from __future__ import annotations

import collections
import contextlib
import functools
import itertools
import threading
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


def generator_at(seed: int, offset: int) -> torch.Generator:
    seed %= 2**64
    mixed = seed + (seed >> 32) * HIGH_SPREAD + offset // STEP * SPREAD
    return torch.Generator().manual_seed(mixed % 2**32)


def next_draw(source: torch.Generator) -> Callable[[], tuple[int, int]] | None:
    """What gives its seed and offset, unless it is captured."""
    with contextlib.suppress(RuntimeError):
        state = source.initial_seed(), source.get_offset()
        return lambda: state
    return None


def captured_draw(source: torch.Generator) -> Callable[[], tuple[int, int]]:
    """Likewise for one that has just been captured. Any earlier, asking would allocate memory."""
    # Each replay advances the source before it starts. Its draws differ by their place in the graph.
    shared = source.graphsafe_get_state()
    try:
        with unobserved():
            place = int(source.get_state().view(torch.int64)[1])
    except RuntimeError:  # in PyTorch 2.9
        place = next(captured_draws)
    return lambda: (hash((shared.initial_seed(), shared.get_offset(), place)) % 2**64, 0)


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
        before = aside(next_draw, source)
        yield draw
        philox = before or aside(captured_draw, source)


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
