"""Paths and helpers that the end-to-end tests share."""

import hashlib
import os
import platform
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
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


def real_library(soname):
    """A library of the toolkit or wheel that the headers came from, or a skip."""
    for folder in ("lib64", "lib", f"lib/{platform.machine()}-linux-gnu"):
        if (path := CUDA_INCLUDE.parent / folder / soname).exists():
            return path
    return pytest.skip(f"no real {soname} beside {CUDA_INCLUDE}")


def debians_hiprtc():
    """Debian 12's HIP runtime, which holds hipRTC, or a skip."""
    path = Path(f"/usr/lib/{platform.machine()}-linux-gnu/libamdhip64.so.5.2.21153")
    return path if path.exists() else pytest.skip("libamdhip64-dev 5.2 is not installed")


def program(name):
    """The path of a program on PATH or among those that `make deps` fetched, or a skip."""
    fetched = shutil.which(name, path=CACHE / "tools" / name / "bin")
    return fetched or shutil.which(name) or pytest.skip(f"{name} is not installed")


def oldest_python():
    # On PATH, pyenv has only a shim that refuses to run it.
    return next(Path.home().glob(".pyenv/versions/3.8*/bin/python"), None) or program("python3.8")


def compiled(source, *flags, compiler="gcc", name="program"):
    """Build a file of tests/programs, once for each content and set of flags."""
    source = ROOT / "tests/programs" / source
    texts = [path.read_text() for path in (source, *sorted(source.parent.glob("*.h")))]
    key = hashlib.sha256(repr((texts, compiler, flags)).encode()).hexdigest()[:16]
    path = Path(os.environ.get("TEST_PROGRAMS") or BUILD / "tests/programs") / key / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"draft-{os.getpid()}")
        run(program(compiler), source, "-g", f"-I{CUDA_INCLUDE}", *flags, "-o", draft, status=0)
        draft.rename(path)
    return path


def on(machine, *command, **options):
    """Run a command on a machine, given as flags or as just a GPU."""
    flags = shlex.split(machine if machine.startswith("-") or not machine else f"--gpu {machine}")
    return gpufault("run", *flags, "--", *command, **options)
