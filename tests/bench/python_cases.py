"""A `python` case after `import torch`, beside a fresh interpreter that does the same.

A case's time is the difference between a suite of many and a suite of one, per added case.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

GPUFAULT = Path(os.environ.get("BUILD", "build")).resolve() / "bin/gpufault"
CACHE = Path(os.environ.get("CACHE") or Path.home() / ".cache/gpufault")
PYTHON = CACHE / "envs/torch/bin/python"
QUERY = "torch.cuda.get_device_capability()"
CASES = 101
ROUNDS = 3


def seconds(*command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def suite(folder, cases):
    path = Path(folder) / f"{cases}.yaml"
    path.write_text(
        f"gpu: h100\nmatrix: {{number: {list(range(cases))}}}\nsetup: import torch\n"
        f"steps: [{{python: '{QUERY}', returns: [9, 0]}}]\n"
    )
    return GPUFAULT, "test", "--jobs", "1", "--python", PYTHON, path


def main(folder):
    fresh = GPUFAULT, "run", "--gpu", "h100", "--", PYTHON, "-c", f"import torch; {QUERY}"
    contestants = fresh, suite(folder, 1), suite(folder, CASES)
    rounds = [[seconds(*command) for command in contestants] for _ in range(ROUNDS)]
    interpreter, one, many = map(min, zip(*rounds))
    case = (many - one) / (CASES - 1)
    print(
        f"a python case after import torch: {interpreter / case:.0f} x as fast as a fresh"
        f" interpreter ({case * 1000:.0f} ms and {interpreter:.1f} s)"
    )


if __name__ == "__main__":
    if PYTHON.exists():
        with tempfile.TemporaryDirectory() as scratch:
            main(scratch)
    else:
        print("a python case after import torch: not measured; run `make test-frameworks` first")
