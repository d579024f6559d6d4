"""Runs scenarios ROUNDS times with every core kept busy, and fails if anything changes or is left.

Usage: repeat.py ROUNDS PATH...
"""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

GPUFAULT = Path(os.environ["BUILD"]) / "bin/gpufault"
# Far fewer than there are cases, so that leaking one for each would fail the run.
DESCRIPTORS = 128


def survivors(mark):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if mark.encode() in environment.read_bytes():
                found.append(environment.parent.name)
    return found


def run_once(paths):
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as report:
        done = subprocess.run(
            [GPUFAULT, "test", "--report", report, *paths],
            env={**os.environ, "TMPDIR": scratch},
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (DESCRIPTORS,) * 2),
        )
        if done.returncode:
            sys.exit(done.stdout)
        if left := survivors(scratch) + os.listdir(scratch):
            sys.exit(f"left behind: {left}")
        return Path(report, "results.json").read_bytes(), done.stdout.splitlines()[-1]


def main(rounds, *paths):
    first, totals = run_once(paths)
    spin = [sys.executable, "-c", "while True: pass"]
    load = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    try:
        for number in range(1, int(rounds) + 1):
            if run_once(paths)[0] != first:
                sys.exit(f"results.json changed in round {number}")
    finally:
        for process in load:
            process.kill()
    print(f"{rounds} rounds under load, each {totals}: nothing changed, and nothing was left")


main(*sys.argv[1:])
