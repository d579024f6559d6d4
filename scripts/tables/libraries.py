"""Reads the table of libraries."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

ROW = re.compile(
    r'^LIBRARY\((\w+),\s*(\w+),\s*"(\w+)",\s*\w+,\s*"([^"]+)",\s*(?:SAME_CODES|CODES\(([^)]*)\))',
    re.MULTILINE,
)


@dataclass(frozen=True)
class Library:
    name: str
    vendor: str
    prefix: str
    sonames: tuple[str, ...]
    codes: tuple[str, ...]  # empty for SAME_CODES

    @property
    def stem(self) -> str:
        return self.sonames[0].partition(".so")[0] + ".so"


def read(shims: Path) -> list[Library]:
    text = (shims / "world/libraries.def").read_text(encoding="utf-8")
    return [
        Library(name, vendor, prefix, tuple(sonames.split()), tuple(re.findall(r"\w+", codes)))
        for name, vendor, prefix, sonames, codes in ROW.findall(text)
    ]
