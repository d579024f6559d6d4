"""Prints "ok" if this interpreter has the module or package that `requires` names, or else why not.

Nothing is imported but the parents of a dotted name.
"""

from __future__ import annotations

import importlib.metadata
import importlib.util
import os
import re
import sys


def release(version: str) -> list[int]:
    """2.15.0+cu130 is [2, 15]."""
    numbers = [int(part) for part in re.split(r"[^\d.]", version)[0].split(".") if part]
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers


def satisfies(installed: str, operator: str, wanted: str) -> bool:
    if operator == ">=":
        return release(installed) >= release(wanted)
    public = installed.split("+")[0]
    are_plain = re.fullmatch(r"[\d.]+", public + wanted)
    return wanted in (installed, public) or bool(are_plain and release(public) == release(wanted))


def has_module(name: str) -> bool:
    try:
        return importlib.util.find_spec(name) is not None
    except (ImportError, ValueError):
        return False


def check(requirement: str) -> str:
    name, *constraint = (part.strip() for part in re.split(r"(==|>=)", requirement, maxsplit=1))
    if not constraint and has_module(name):
        return "ok"
    try:
        installed = importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return "it is not installed"
    return "ok" if not constraint or satisfies(installed, *constraint) else f"found {installed}"


if __name__ == "__main__":
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [os.getcwd(), *(folder for folder in sys.path if folder != here)]
    print(f"\n{check(sys.argv[1])}")
