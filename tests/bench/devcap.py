"""libdevcap: the cached predicate, a cache hit, and updating a large logic file beside PyYAML."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import yaml

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
DEVCAP = BUILD / "bin/devcap"


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def in_process():
    program = BUILD / "tests/devcap/timings"
    lines = run(BUILD / "bin/gpufault", "run", "--gpu", "h100", "--", program).splitlines()
    took = {name: float(value) for name, value in map(str.split, lines)}
    for answer in ["accepted", "declined"]:
        print(
            f"cached predicate, {answer}: {took[answer] / took['empty']:.1f} x an empty call "
            f"({took[answer] * 1e9:.1f} ns)"
        )
    print(
        f"cache hit: {took['compile'] / took['hit']:.0f} x faster than compiling one line "
        f"({took['hit'] * 1e6:.0f} us)"
    )


def whole_command(scratch):
    """Here a hit also pays for starting a process and loading NVRTC."""
    source = scratch / "k.cu"
    source.write_text("__global__ void k(float *x) { x[threadIdx.x] *= N; }")
    misses, hits = [], []
    for n in range(5):
        for times in (misses, hits):
            times.append(
                seconds(lambda n=n: run(DEVCAP, "compile", source, "--arch=90", f"-DN={n}"))
            )
    print(
        f"cache hit as a command: {min(misses) / min(hits):.1f} x faster ({min(hits) * 1e3:.1f} ms)"
    )


def logic_update(scratch):
    if not os.environ.get("GPUFAULT_CORPUS"):
        print("logic update: skipped, since GPUFAULT_CORPUS is not set")
        return
    (path,) = Path(os.environ["GPUFAULT_CORPUS"], "tensile/big").glob("*.yaml")
    command = [DEVCAP, "logic", "update", "--logic_path", path, "--output_path", scratch]

    def pyyaml():
        data = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        with open(scratch / "pyyaml", "w") as out:
            yaml.dump(data, out, yaml.CSafeDumper, default_flow_style=None)

    # A child's peak counts its parent's at the fork, so measure before PyYAML has grown this one.
    peak = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)[2].ru_maxrss * 1024
    rounds = [(seconds(lambda: run(*command)), seconds(pyyaml)) for _ in range(3)]
    ours, theirs = map(min, zip(*rounds))
    print(f"logic update: {theirs / ours:.1f} x faster than PyYAML ({ours:.2f} s)")
    print(f"logic update: {peak / path.stat().st_size:.1f} x the file in memory")


with tempfile.TemporaryDirectory() as folder:
    os.environ["DEVCAP_CACHE_DIR"] = f"{folder}/cache"
    in_process()
    whole_command(Path(folder))
    logic_update(Path(folder))
