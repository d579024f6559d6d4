"""Which symbol cuGetProcAddress gives for a name and a version, from the PFN_ typedefs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

import sources

Entry = tuple[str, int, str, str]  # name, version, "" or the per-thread suffix, symbol


def typedefs() -> dict[str, set[tuple[int, str]]]:
    found = defaultdict(set)
    for header in sources.CUDART[-1].find("cuda.h").parent.glob("*Typedefs.h"):
        for name, version, suffix in re.findall(
            r"\*PFN_(\w+)_v(\d+)(_pt\w\w)?\)", header.read_text()
        ):
            found[name].add((int(version), suffix))
    return found


def entries(exported: set[str]) -> Iterator[Entry]:
    for name, forms in sorted(typedefs().items()):
        # Each new version of a function is its next _vN symbol.
        symbols = [s for s in (name, *(f"{name}_v{n}" for n in range(2, 10))) if s in exported]
        versions = sorted(version for version, suffix in forms if not suffix)
        legacy = dict(zip(reversed(versions), reversed(symbols)))
        for version, suffix in sorted(forms):
            earlier = [v for v in legacy if v <= version]
            if earlier and legacy[max(earlier)] + suffix in exported:
                yield name, version, suffix, legacy[max(earlier)] + suffix


def rows(exported: set[str]) -> Iterator[str]:
    for _, version, suffix, symbol in entries(exported):
        yield f"ENTRY({version}, {str(bool(suffix)).lower()}, {symbol})"
