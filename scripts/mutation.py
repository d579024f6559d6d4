"""Breaks a copy of libdevcap in one way at a time, and checks that its scenarios notice.

Call it through `make mutation`. Usage: mutation.py GPUFAULT [MAKE_ARGUMENT...]
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# For each file under src/: what goes wrong, the code as it is, and the code that replaces it.
MUTANTS = {
    "capability/predicates.c": [
        ("membership becomes a minimum", "majors[i] == major", "major >= majors[i]"),
        ("the last major is ignored", "i < count", "i + 1 < count"),
        ("the HIP test is dropped", "backend == DEVCAP_BACKEND_HIP", "false"),
        ("a CPU tensor counts as a GPU's", "tensor->device_type == DEVCAP_GPU", "true"),
        ("a meta tensor counts as a GPU's", "!(tensor->flags & DEVCAP_META)", "true"),
        ("a null tensor is read", "tensor && tensor->device_type", "tensor->device_type"),
        ("device 0 is asked for all", "get_device(tensor->device_index,", "get_device(0,"),
        ("device 0's cache serves all", "major(tensor->device_index) :", "major(0) :"),
        ("a failed query says yes", "!= DEVCAP_OK) return false", "!= DEVCAP_OK) return true"),
        ("no runtime says yes", "BACKEND_NONE) return false", "BACKEND_NONE) return true"),
        ("an unknown current device is compared", "if (current < 0)", "if (false)"),
        ("any later device is current", "current != tensor->", "current > tensor->"),
        ("any earlier device is current", "current != tensor->", "current < tensor->"),
        ("a functional tensor is not traced", "DEVCAP_META | DEVCAP_FUNCTIONAL", "DEVCAP_META"),
        ("a meta tensor is not traced", "DEVCAP_META | DEVCAP_FUNCTIONAL", "DEVCAP_FUNCTIONAL"),
        ("wrappers are not opened", "tensor = tensor->wrapped", "tensor = NULL"),
        ("any flag inside is traced", "tensor->flags & DEVCAP_FAKE", "tensor->flags"),
    ],
    "capability/device.c": [
        ("a count of 0 is available", "devcap_device_count() > 0", "devcap_device_count() >= 0"),
        (
            "the query's error is ignored",
            '!runtime_succeeded(&runtime, "GetDeviceProperties", error)',
            '!runtime_succeeded(&runtime, "GetDeviceProperties", error) && false',
        ),
        (
            "a failure is cached",
            '"GetDeviceProperties", error)) return',
            '"GetDeviceProperties", error)) return '
            "remember(index, runtime.backend, &(devcap_device){0}),",
        ),
        ("nothing is cached", "remember(index, runtime.backend, device);", ""),
        ("an AMD major is cached as NVIDIA's", "backend == DEVCAP_BACKEND_CUDA", "true"),
        ("a reset keeps the devices", "known[i] = false;", ""),
        (
            "the current device's error is ignored",
            "runtime.get_device(&index))) return -1",
            "runtime.get_device(&index))) return 0",
        ),
        (
            "the current device is cached",
            "int index = -1;",
            "static int index = -1; if (index >= 0) return index;",
        ),
    ],
    "capability/runtime.c": [
        ("an error is left pending", "runtime->get_last_error();", ""),
        ("a count of 0 is believed", "runtime->device_count > 0", "runtime->device_count >= 0"),
        (
            "the count's error is ignored",
            '!runtime_succeeded(runtime, "GetDeviceCount", error)',
            '!runtime_succeeded(runtime, "GetDeviceCount", error) && false',
        ),
        ("an old driver gets no older runtime", "error == cudaErrorInsufficientDriver", "false"),
        ("the application's runtime is ignored", "library_is_resident(library)", "false"),
    ],
    "capability/layout.c": [
        ("CUDA 12 is read as 13", '_v2", CUDA12', '_v2", CUDA13'),
        (
            "HIP 6's plain symbol is used",
            '"hipGetDevicePropertiesR0600"',
            '"hipGetDeviceProperties"',
        ),
    ],
    "dispatch/call.c": [
        ("the last true condition wins", "&& !winner", ""),
        ("a condition's error counts as true", "answer > 0", "answer != 0"),
        ("a condition's error is swallowed", "answer < 0 && !call->compiling", "false"),
        ("a disabled operator is overridden", "op->disabled ||", ""),
    ],
    "dispatch/registry.c": [
        ("CatchAll has no priority", "key <= KEY_CATCH_ALL", "key < KEY_CATCH_ALL"),
        ("ambiguity goes unnoticed", "count == 1", "count >= 1"),
    ],
}


def mutate(source: str, old: str, new: str) -> str:
    pattern = r"\s+".join(re.escape(word) for word in old.split())
    mutated, count = re.subn(pattern, lambda _: new, source)
    if count != 1:
        sys.exit(f"`{old}` occurs {count} times: bring {__file__} up to date")
    return mutated


def failures(copy: Path) -> int:
    """Builds the copy, and counts the cases that fail against it."""
    make = ["make", "-C", str(copy), "BUILD=build", "WARNINGS=-w", *sys.argv[2:], "subjects"]
    subprocess.run(make, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "MAKEFLAGS": ""})
    done = subprocess.run(
        [sys.argv[1], "test", ROOT / "scenarios/capability", ROOT / "scenarios/dispatch"],
        env={**os.environ, "BUILD": str(copy / "build")},
        capture_output=True,
        text=True,
    )
    totals = re.search(r"(\d+) failed, \d+ skipped\n\Z", done.stdout)
    if not totals:
        sys.exit(done.stdout + done.stderr)
    return int(totals[1])


def main(copy: Path) -> int:
    for folder in ["src", "scenarios"]:
        shutil.copytree(ROOT / folder, copy / folder)
    for file in ["Makefile", "VERSION"]:
        shutil.copy(ROOT / file, copy)
    if failures(copy):
        sys.exit("The scenarios fail without any mutation.")

    counts = []
    for file, mutants in MUTANTS.items():
        path = copy / "src" / file
        original = path.read_text()
        for name, old, new in mutants:
            path.write_text(mutate(original, old, new))
            counts.append(failures(copy))
            verdict = f"caught by {counts[-1]}" if counts[-1] else "SURVIVED"
            print(f"{verdict:14} {file}: {name}", flush=True)
        path.write_text(original)
    print(f"{len(counts) - counts.count(0)} of {len(counts)} mutants caught")
    return 1 if 0 in counts else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
