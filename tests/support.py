"""Paths and helpers that the end-to-end tests share."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("BUILD") or ROOT / "build")
CACHE = Path(os.environ.get("CACHE") or Path.home() / ".cache/gpufault")
CUDA_INCLUDE = Path(os.environ.get("CUDA_INCLUDE") or "/usr/local/cuda/include")
GPUFAULT = BUILD / "bin/gpufault"
DEVCAP = BUILD / "bin/devcap"


def run(*command, env=None, status=None, timeout=120, **options):
    """Run a command with `env` added to the environment. With `status`, assert how it exits."""
    done = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, "BUILD": str(BUILD), **(env or {})},
        capture_output=True,
        text=True,
        errors="backslashreplace",
        timeout=timeout,
        **options,
    )
    if status is not None:
        assert done.returncode == status, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def gpufault(*arguments, **options):
    return run(GPUFAULT, *arguments, **options)


def corpus(folder):
    """A folder of other people's files (real dumps, logic files), or a skip."""
    root = os.environ.get("GPUFAULT_CORPUS")
    if not root:
        pytest.skip("GPUFAULT_CORPUS is not set")
    return Path(root) / folder
