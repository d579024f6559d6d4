"""Random numbers. They depend only on the state that the device's generator had before the call."""

from __future__ import annotations

import functools
import struct
from typing import Any

import torch
from torch import Tensor

from .twins import Twin, twin
from .values import places, unobserved

# Philox's offset grows in steps of four. The CPU's generator uses 32 bits of its seed, and an odd
# factor gives each of 2**32 steps other bits. The first step has the seed as it is.
STEP, SPREAD = 4, 0x9E3779B97F4A7C15


def generator_at(seed: int, offset: int) -> torch.Generator:
    return torch.Generator().manual_seed((seed + offset // STEP * SPREAD) % 2**64)


def state_of(source: torch.Generator) -> tuple[int, int]:
    with unobserved():
        return struct.unpack("Qq", bytes(source.get_state().tolist()))


@functools.cache
def positions(overload: Any) -> dict[str, int]:
    return {argument.name: at for at, argument in enumerate(overload._schema.arguments)}


def seeded(overload: Any, function: Twin, args: Any, kwargs: dict[str, Any]) -> Twin:
    """Gives a twin its generator. It is called before the CUDA operator, which advances that."""
    where = positions(overload)
    given = {name: args[at] for name, at in where.items() if at < len(args)} | kwargs
    draws = "generator" in where or function is dropout or given.get("dropout_p")
    source, used = given.get("generator"), places([*args, *kwargs.values()])
    if not draws or "backward" in overload.__name__ or not (source or used):
        return function
    source = source or torch.cuda.default_generators[used[0].ordinal]
    if source.device.type != "cuda":  # which the operator will refuse
        return function
    state = state_of(source)

    def draw(*args: Any, **kwargs: Any) -> Any:
        kwargs["generator"] = generator_at(*state)
        return function(*args[: where.get("generator")], **kwargs)

    return draw


@twin("native_dropout")
def dropout(x: Tensor, p: float, train: bool | None, generator: torch.Generator) -> Any:
    return fused_dropout(x, 1.0 if train is False else 1 - p, generator)


@twin("_fused_dropout")
def fused_dropout(x: Tensor, kept: float, generator: torch.Generator) -> Any:
    """The steps of the CPU's dropout, which takes no generator."""
    mask = torch.empty_like(x).bernoulli_(kept, generator=generator)
    return masked_scale(x, mask, 1 / (kept or 1)), mask


@twin("_masked_scale")
def masked_scale(x: Tensor, mask: Tensor, scale: float) -> Tensor:
    return x * mask * scale
