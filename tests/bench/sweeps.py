"""A sweep of a PyTorch script beside the same with --cold, and a sweep of a real model."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

GPUFAULT = Path(os.environ.get("BUILD", "build")).resolve() / "bin/gpufault"
CACHE = Path(os.environ.get("CACHE") or Path.home() / ".cache/gpufault")
PYTHON = CACHE / "envs/torch/bin/python"
QUIET = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}

SCRIPT = """\
import torch

device = "cuda" if torch.cuda.is_available() else "cpu"
layer = torch.nn.Linear(4, 4).to(device)
result = layer(torch.ones(2, 4, device=device))
print(result.device, result.shape)
"""
MODEL = """\
import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
device = "cuda" if torch.cuda.is_available() else "cpu"
model.to(device)
with torch.no_grad():
    print(model(torch.arange(8, device=device)[None]).logits.shape)
"""


def sweep(folder, script, *flags, **variables):
    """Returns the seconds, and what each case found."""
    (folder / "app.py").write_text(script)
    command = GPUFAULT, "sweep", "--gpu", "h100", "--report", "report", *flags, PYTHON, "app.py"
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | QUIET | variables, stdout=subprocess.DEVNULL
    )
    seconds = time.perf_counter() - start
    assert done.returncode in (0, 1)
    cases = json.loads((folder / "report/results.json").read_text())["cases"]
    return seconds, {case["name"]: (case["outcome"], case.get("stdout")) for case in cases}


def main(folder):
    (warm, found), (cold, found_cold) = sweep(folder, SCRIPT), sweep(folder, SCRIPT, "--cold")
    assert found == found_cold
    print(
        f"a sweep of a PyTorch script, {len(found)} cases: {cold / warm:.1f} x as fast as --cold"
        f" ({warm:.0f} and {cold:.0f} s)",
        flush=True,
    )
    # The first run fetches the model.
    subprocess.run([PYTHON, "-c", MODEL], env=os.environ | QUIET, check=True, capture_output=True)
    seconds, found = sweep(folder, MODEL, "--per-site", "1", HF_HUB_OFFLINE="1")
    print(f"a sweep of distilgpt2's load and forward pass, {len(found)} cases: {seconds:.0f} s")


if __name__ == "__main__":
    if PYTHON.exists():
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
    else:
        print("sweeps of PyTorch: not measured; run `make frameworks-env` first")
