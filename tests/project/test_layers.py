"""Holds every #include to the layers that docs/architecture.md describes."""

import graphlib
import re
from pathlib import Path

import pytest
from support import ROOT

# Each folder may include itself and these. The order leaves no room for a cycle.
LAYERS = {
    "src": [],
    "shims/world": [],
    "shims/gate": ["shims/world"],
    "shims/model": ["shims/world"],
    "shims/tree": ["shims/world"],
    "shims/loader": ["shims/world", "shims/tree"],
    "shims/libs": ["shims/world", "shims/gate", "shims/model"],
    "shims/tools": [
        "shims/world",
        "shims/model",
        "shims/libs/nvml/types.h",
        "shims/libs/shared/amd_smi/types.h",
    ],
    "reports": ["shims/world/packages.h"],
    "reports/coverage": ["reports", "shims/world/elf.h"],
    "harness/input": [],
    "harness/machine": ["harness/input", "shims/world"],
    "harness/import": ["harness/machine", "shims/world", "shims/libs/nvml/types.h"],
    "harness/scenario": ["harness/input", "harness/machine"],
    "harness/session": ["harness/input", "harness/machine", "harness/scenario", "shims/world"],
    "harness/process": [
        *("harness/input", "harness/scenario", "harness/session"),
        *("reports", "shims/world/tools.h"),
    ],
    "harness/worker": [
        *("harness/process", "shims/gate/crash.h", "shims/model/runtime.h"),
        *("shims/world/bare_call.h", "shims/world/layout.h", "shims/world/warmth.h"),
    ],
    "harness/judge": [
        *("harness/scenario", "harness/session", "harness/process"),
        *("reports", "shims/world"),
    ],
    "harness/runner": [
        *("harness/input", "harness/scenario", "harness/session", "harness/process"),
        *("harness/judge", "reports", "reports/coverage", "shims/world"),
    ],
    "harness/explain": [
        *("harness/input", "harness/machine", "harness/scenario", "harness/judge"),
        *("harness/runner", "shims/world"),
    ],
    "harness/verify": ["harness/machine", "harness/import", "harness/session", "shims/world"],
    "harness/cli": [
        *("harness/input", "harness/machine", "harness/import", "harness/scenario"),
        *("harness/session", "harness/process", "harness/judge", "harness/runner"),
        *("harness/explain", "harness/verify", "reports", "shims/world"),
    ],
}


def includes():
    """Pairs of a source and a file of ours that it includes, both relative to the root."""
    for top in ("src", "shims", "harness", "reports"):
        for path in sorted((ROOT / top).rglob("*.[ch]")):
            for name in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', path.read_text(), re.M):
                for folder in (path.parent, ROOT, ROOT / "src", ROOT / "src/include"):
                    if (folder / name).is_file():
                        yield path.relative_to(ROOT), (folder / name).resolve().relative_to(ROOT)
                        break


def layer(path):
    return next((str(folder) for folder in path.parents if str(folder) in LAYERS), None)


def is_allowed(source, included):
    if source.parts[:2] == included.parts[:2] == ("shims", "libs"):
        return included.parts[2] in (source.parts[2], "shared")
    if layer(source) is None:
        return False
    return layer(included) == layer(source) or bool(
        {layer(included), str(included)} & set(LAYERS[layer(source)])
    )


def cycle(edges):
    sorter = graphlib.TopologicalSorter()
    for source, included in edges:
        if source != included:
            sorter.add(source, included)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_every_include_keeps_to_the_layers():
    found = list(includes())
    assert len(found) > 500
    assert [f"{a} includes {b}" for a, b in found if not is_allowed(a, b)] == []


def test_no_two_folders_include_each_other():
    assert cycle((a.parent, b.parent) for a, b in includes()) is None


def test_no_two_files_of_the_model_or_the_world_need_each_other():
    """A source and its header count as one."""
    within = [(a, b) for a, b in includes() if layer(a) in ("shims/model", "shims/world")]
    assert cycle((a.with_suffix(""), b.with_suffix("")) for a, b in within) is None


@pytest.mark.parametrize(
    ("source", "included"),
    [
        ("shims/model/memory.c", "shims/gate/gate.h"),
        ("shims/world/world.c", "shims/model/memory.h"),
        ("shims/libs/hip/front.c", "shims/libs/cudart/cudart.h"),
        ("harness/session/session.c", "harness/runner/runner.h"),
        ("src/base/file.c", "shims/world/world.h"),
        ("shims/new/file.c", "shims/world/world.h"),
    ],
)
def test_an_include_against_the_layers_is_noticed(source, included):
    assert not is_allowed(Path(source), Path(included))


def test_a_cycle_is_noticed():
    assert cycle([("a", "b"), ("b", "c"), ("c", "a")])
