"""The tables of a library whose folder has an origin.yaml, which names its wheels and headers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import errors
import functions
import headers
import sources
import yaml  # type: ignore
from headers import Header, Refusal
from libraries import Library
from sources import Package

KEYS = {"packages", "headers", "status"}


def runtime_headers(library: Library, package: Package) -> list[Path]:
    """The folders of the vendor's runtime, whose types a library's headers use."""
    if library.vendor == "AMD":
        return [sources.HIP_HEADERS[-1].find("include/hip").parent]
    suffix = re.search(r"-cu(\d+)$", package.name)
    major = int(suffix[1]) if suffix else sources.CUDART[-1].release // 1000
    runtime = [p for p in sources.CUDART if p.release // 1000 == major][-1]
    return [runtime.find("cuda.h").parent, sources.CUDA_CRT.find("crt").parent]


def read_release(library: Library, package: Package, names: list[str]) -> tuple[Path, Header]:
    file = package.find(f"{library.stem}.*")
    if file.name not in library.sonames:
        raise Refusal(f"{package.name} {package.version} has {file.name}, which its row lacks")
    major = int(file.name.split(".so.")[1].split(".")[0])
    folders = [package.find(names[0]).parent, *runtime_headers(library, package)]
    text = headers.includes(folders[0], " ".join(names))
    release = 1000 * major + package.release % 1000
    return file, headers.parse(release, folders, text, ["__HIP_PLATFORM_AMD__"])


def tables(library: Library, path: Path) -> tuple[Iterator[str], Iterator[str]]:
    """Its rows of functions, and of errors."""
    origin = yaml.load(path.read_bytes(), yaml.BaseLoader)
    if not isinstance(origin, dict) or origin.keys() != KEYS:
        raise Refusal(f"{path} must have exactly the keys {', '.join(sorted(KEYS))}")
    status = origin["status"]
    releases = [
        read_release(
            library, Package("pypi", name, version, library=library.stem), origin["headers"]
        )
        for name, versions in origin["packages"].items()
        for version in versions
    ]
    declared = [header for _, header in releases]
    if any(status not in header.constants for header in declared):
        raise Refusal(f"its headers have no enum {status}")
    codes = declared[-1].constants[status]
    if unknown := [name for name in library.codes if name not in codes]:
        raise Refusal(f"its row names {', '.join(unknown)}, which {status} lacks")
    api = functions.Api(
        functions.exported([(header.release, file) for file, header in releases]),
        declared,
        status,
        library.prefix,
        other=codes[library.codes[-1]] if library.codes else errors.UNKNOWN,
        likely=lambda _: [],
        has_majors=len(library.sonames) > 1,
    )
    return functions.rows(api), errors.rows(errors.named(declared, status))
