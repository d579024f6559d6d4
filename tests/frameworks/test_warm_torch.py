"""A sweep shares `import torch`, and still finds what goes wrong as the interpreter ends."""

import sys

from scenario_support import reported

SCRIPT = """\
import gc
import os
import torch

class Cache:
    def __del__(self, crash=os.abort):
        crash()

print(file=open("starts", "a"), flush=True)
try:
    kept = torch.empty(1, device="cuda")
except torch.OutOfMemoryError:
    torch.optim.cache = Cache()
except RuntimeError:
    pass
print(gc.get_freeze_count(), file=open("frozen", "a"), flush=True)
"""


def test_a_crash_in_a_finalizer_that_torch_holds_is_found(tmp_path):
    (tmp_path / "app.py").write_text(SCRIPT)
    flags = "--gpu", "h100", "--jobs", "1", "--functions", "cudaMalloc,cudaStreamIsCapturing"
    ran = reported(tmp_path, "sweep", *flags, "--", sys.executable, "app.py")
    assert [(case["outcome"], *case["faults"]) for case in ran.failures] == [
        ("crashed", "cudaMalloc:error=cudaErrorMemoryAllocation:when=1+")
    ]
    # Two clean runs, the shared start, and the runs that confirm a pass and the crash.
    assert len((tmp_path / "starts").read_text()) == 5 < len(ran.cases)
    assert max(map(int, (tmp_path / "frozen").read_text().split())) > 100_000
