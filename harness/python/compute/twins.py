"""An operator's twin takes its arguments as tensors of the CPU, and returns its results.

Most operators are their own twin. A twin raises NotImplementedError for what it cannot compute.
In place of a result whose size only the CUDA operator knows, it gives a function that fills it.
It gives None for one that needs no values.
"""

from __future__ import annotations

from typing import Any, Callable

Twin = Callable[..., Any]

TWINS: dict[str, Twin] = {}


def twin(*names: str) -> Callable[[Twin], Twin]:
    """Registers a function for aten's operators, as "name.overload", or "name" for the default."""

    def register(function: Twin) -> Twin:
        TWINS.update({f"aten::{name}": function for name in names})
        return function

    return register


def refuse(**arguments: object) -> None:
    """Raises for the first of these that is true."""
    for name, is_given in arguments.items():
        if is_given:
            raise NotImplementedError(f"{name} is not computed")
