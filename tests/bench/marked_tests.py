"""Fifty marked PyTorch tests as a whole pytest command, beside the same with --gpufault-cold."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

BIN = Path(os.environ.get("BUILD", "build")).resolve() / "bin"
CACHE = Path(os.environ.get("CACHE") or Path.home() / ".cache/gpufault")
PYTHON = CACHE / "envs/torch/bin/python"
PLUGIN = Path(__file__).resolve().parents[2] / "packaging/python"

TESTS = """\
import pytest
import torch

on = pytest.mark.gpufault


def pick():
    try:
        if torch.cuda.is_available():
            return torch.empty(1024, device="cuda").device.type
    except torch.OutOfMemoryError:
        pass
    return "cpu"


@pytest.mark.parametrize("want", [
    pytest.param("cuda", marks=on("h100", "t4:count=2", "thor")),
    pytest.param("cpu", marks=on("a100", fault="no-gpu")),
    pytest.param("cpu", marks=on("h100", fault="out-of-memory")),
])
@pytest.mark.parametrize("number", range(10))
def test_pick(number, want):
    assert pick() == want
"""


def seconds(folder: Path, *flags: str) -> tuple[float, float]:
    """On the clock, and of the processor."""
    environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}", "PYTHONPATH": str(PLUGIN)}
    command = [str(PYTHON), "-m", "pytest", "-q", "-p", "gpufault.plugin", *flags]
    start, used = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "50 passed" in done.stdout, done.stdout + done.stderr
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def main(folder: Path) -> None:
    (folder / "test_pick.py").write_text(TESTS)
    (warm, warm_cpu), (cold, cold_cpu) = seconds(folder), seconds(folder, "--gpufault-cold")
    print(
        f"50 marked PyTorch tests on five machines: {cold / warm:.1f} x as fast as --gpufault-cold"
        f" ({warm:.0f} s and {cold:.0f} s; of the processor {warm_cpu:.0f} s and {cold_cpu:.0f} s)"
    )


if __name__ == "__main__":
    if PYTHON.exists():
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
    else:
        print("50 marked PyTorch tests: not measured; run `make test-frameworks` first")
