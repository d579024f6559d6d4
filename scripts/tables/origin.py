"""The tables of a library whose folder has an origin.yaml, which names its wheels and headers."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import errors
import functions
import headers
import sources
import yaml  # type: ignore
from headers import Header, Refusal
from libraries import Library
from sources import Package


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


def read_origin(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            origin = yaml.load(file, yaml.BaseLoader)
    except yaml.YAMLError as problem:
        raise Refusal(str(problem)) from None

    def is_list(value: Any) -> bool:
        return bool(value) and isinstance(value, list) and all(isinstance(v, str) for v in value)

    if not (
        isinstance(origin, dict)
        and origin.keys() == {"packages", "headers", "status"}
        and isinstance(origin["packages"], dict)
        and origin["packages"]
        and all(map(is_list, [origin["headers"], *origin["packages"].values()]))
        and isinstance(origin["status"], str)
    ):
        form = "packages: {NAME: [VERSION, ...]}, headers: [FILE, ...], status: TYPE"
        raise Refusal(f"{path} must have exactly this form: {form}")
    return origin


def tables(library: Library, path: Path) -> tuple[Iterable[str], Iterable[str]]:
    """Its rows of functions, and of errors."""
    origin = read_origin(path)
    status = origin["status"]
    packages = [
        Package("pypi", name, version, library=library.stem)
        for name, versions in origin["packages"].items()
        for version in versions
    ]
    releases = [read_release(library, package, origin["headers"]) for package in packages]
    folders = [package.find(origin["headers"][0]).parent for package in packages]
    if lost := [n for n in origin["headers"] if not any((f / n).exists() for f in folders)]:
        raise Refusal(f"none of its packages has {', '.join(lost)}")
    declared = [header for _, header in releases]
    if any(status not in header.constants for header in declared):
        raise Refusal(f"its headers have no enum {status}")
    codes = declared[-1].constants[status]
    if unknown := [name for name in library.codes if name not in codes]:
        raise Refusal(f"its row names {', '.join(unknown)}, which {status} lacks")
    # What making a handle meets on a GPU that is full or broken.
    starting = [codes[name] for name in library.codes[2:4]]
    api = functions.Api(
        functions.exported([(header.release, file) for file, header in releases]),
        declared,
        status,
        library.prefix,
        other=codes[library.codes[-1]] if library.codes else errors.UNKNOWN,
        likely=lambda name: starting if name.endswith("Create") else [],
        has_majors=len(library.sonames) > 1,
    )
    if not any(name.startswith(library.prefix) for name in api.exports):
        raise Refusal(f"none of its functions starts with its row's prefix, {library.prefix}")
    rows = list(functions.rows(api))
    if not any(", CODE, " in row and "UNDECLARED" not in row for row in rows):
        raise Refusal(f"no function returns {status}; give the name that its prototypes use")
    return rows, errors.rows(errors.named(declared, status))
