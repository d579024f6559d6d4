"""Reads gpufault markers as the runs that they ask for."""

from __future__ import annotations

import difflib
import os
from dataclasses import dataclass

import pytest

HELP = (
    "gpufault(*gpus, fault=None, driver=None, cudart=None, hip=None, current_device=None, "
    "platform=None, arch=None, any_image=False, compute=False, allow=None, deny=None, "
    "timeout=None): run the test once on each of these fake GPU machines, each time in a process "
    "of its own"
)
DENY_OPTION = "gpufault_deny"
_WARNINGS = ("skipped-kernel", "not-modelled")
_SWITCHES = ("any_image", "compute")
_NAMING = ("fault", "driver", "cudart", "hip", "current_device", "platform", "arch", *_SWITCHES)
_KEYWORDS = (*_NAMING, "allow", "deny", "timeout")


@dataclass(frozen=True)
class Run:
    label: str
    """What it adds to the test's id."""

    flags: tuple[str, ...]
    """For `gpufault run`."""


def _words(keyword: str, value: object) -> list[str]:
    if keyword not in _KEYWORDS:
        nearest = difflib.get_close_matches(keyword, _KEYWORDS, n=1, cutoff=0)[0]
        hint = "GPUs come first, without a keyword" if "gpu" in keyword else f"try '{nearest}'"
        raise ValueError(f"unknown keyword '{keyword}'; {hint}")
    if value is None:
        return []
    if keyword in _SWITCHES:
        if not isinstance(value, bool):
            raise ValueError(f"{keyword} is True or False, not {value!r}")
        return ["true"] if value else []
    if isinstance(value, float) and keyword in ("driver", "cudart", "hip"):
        raise ValueError(f"write {keyword} as a string: as numbers, 550.90 and 550.9 are the same")
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=str)
    if isinstance(value, (list, tuple)):
        if keyword not in ("fault", "allow", "deny"):
            raise ValueError(f"{keyword} takes one value; repeat the marker for more machines")
        return [str(item) for item in value]
    return [str(value)]


def denied(config: pytest.Config) -> list[str]:
    """The warnings that the ini file makes failures. Raises ValueError for an unknown one."""
    words = " ".join(map(str, config.getini(DENY_OPTION))).lower().replace(",", " ").split()
    for word in words:
        if word not in _WARNINGS:
            nearest = difflib.get_close_matches(word, _WARNINGS, n=1, cutoff=0)[0]
            raise ValueError(f"unknown warning '{word}'; did you mean '{nearest}'?")
    return list(dict.fromkeys(words))


def _runs_of(marker: pytest.Mark, outer_gpus: tuple[object, ...], deny: list[str]) -> list[Run]:
    options = [(key, word) for key, value in marker.kwargs.items() for word in _words(key, value)]
    options += [("deny", word) for word in deny]
    flags = [
        f"--{key.replace('_', '-')}" + ("" if key in _SWITCHES else f"={word}")
        for key, word in options
    ]
    labels = [
        word if key == "fault" else f"{key}={word}" for key, word in options if key in _NAMING
    ]
    runs = []
    for gpu in marker.args or outer_gpus or ("none",):
        if not isinstance(gpu, (str, os.PathLike)):
            raise ValueError(f"a GPU is a string or a path, not {gpu!r}")
        name = os.fspath(gpu)
        runs.append(Run("-".join([name, *labels]), (f"--gpu={name}", *flags)))
    return runs


def runs_for(item: pytest.Item) -> list[Run]:
    """The runs of the closest markers: the parameter's, function's, class's or module's.

    Markers that name no GPU take those of the next ones out. Raises ValueError for a bad marker.
    """
    callspec = getattr(item, "callspec", None)
    on_parameter = [m for m in callspec.marks if m.name == "gpufault"] if callspec else []
    levels = [on_parameter] + [
        [m for m in node.own_markers if m.name == "gpufault" and m not in on_parameter]
        for node in reversed(item.listchain())
    ]
    closest, *outer = [level for level in levels if level] or [[]]
    gpus_by_level = (tuple(gpu for marker in level for gpu in marker.args) for level in outer)
    outer_gpus = next(filter(None, gpus_by_level), ())
    deny = denied(item.config)
    runs = (run for marker in closest for run in _runs_of(marker, outer_gpus, deny))
    return list(dict.fromkeys(runs))
