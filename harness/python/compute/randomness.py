"""Random numbers. They depend only on the state that the device's generator had before the call."""

from __future__ import annotations

from typing import Any, Callable

import torch

from .values import places


def seeded(twin: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Callable[..., Any]:
    """Wraps a twin. It is called before the CUDA operator, which advances the generator."""
    used = places(args)
    if "generator" not in kwargs and not used:
        return twin
    source = kwargs.get("generator") or torch.cuda.default_generators[used[0].ordinal]
    seed = (source.initial_seed() + source.get_offset() * 0x9E3779B1) % 2**64

    def draw(*args: Any, **kwargs: Any) -> Any:
        kwargs.pop("generator", None)
        state = torch.default_generator.get_state()
        torch.default_generator.manual_seed(seed)
        try:
            return twin(*args, **kwargs)
        finally:
            torch.default_generator.set_state(state)

    return draw
