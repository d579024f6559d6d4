"""The rate of `call` cases beside bare forks, with one job and two, and a suite of 100,000.

Each time is a whole command's, start-up and checking included, and the least of a few rounds in
which the contestants take turns.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
CORES = sorted(os.sched_getaffinity(0))
ROUNDS = 3
CASES = 5000

SCENARIO = """\
matrix:
  gpu: [t4, a100, h100, b200, thor]
  fault: [none, no-gpu]
  block: {blocks}
  number: {numbers}
library: {build}/tests/subjects/libpredicates.so
declare: int {function}(void)
steps:
  - {{call: {function}, returns: {{not: 0}}}}
"""


def suite(folder, cases, *flags, function="major_version"):
    path = Path(folder) / f"{function}-{cases}.yaml"
    blocks, numbers = list(range(cases // 1000)), list(range(100))
    text = SCENARIO.format(build=BUILD, blocks=blocks, numbers=numbers, function=function)
    path.write_text(text)
    return [BUILD / "bin/gpufault", "test", *flags, path]


def forks(count):
    return [BUILD / "tests/subjects/forks", str(count)]


def measure(cores, *commands):
    """Seconds until all the commands have ended, and the largest process's megabytes."""
    os.sched_setaffinity(0, CORES[:cores])
    start = time.perf_counter()
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    ended = [os.wait4(process.pid, 0) for process in running]
    seconds = time.perf_counter() - start
    assert all(status == 0 for _, status, _ in ended), commands
    return seconds, max(usage.ru_maxrss for _, _, usage in ended) / 1000


def best(rounds, *contestants):
    results = [[measure(*each) for each in contestants] for _ in range(rounds)]
    return [min(column) for column in zip(*results)]


def main(folder):
    (bare, _), (plain, _), (one, _), (bare_two, _), (two, _) = best(
        ROUNDS,
        (1, forks(CASES)),
        (1, suite(folder, CASES, "--jobs", "1", function="counter")),
        (1, suite(folder, CASES, "--jobs", "1")),
        (2, forks(CASES // 2), forks(CASES // 2)),
        (2, suite(folder, CASES, "--jobs", "2")),
    )
    for what, seconds in ("a plain function", plain), ("a GPU query", one):
        print(
            f"call cases of {what} on one core: {bare / seconds:.2f} x the rate of a bare fork"
            f" ({CASES / seconds:.0f} and {CASES / bare:.0f} a second)"
        )
    if len(CORES) > 1:
        print(
            f"two jobs: {one / two / (bare / bare_two):.2f} x the gain of bare forks"
            f" ({one / two:.2f} and {bare / bare_two:.2f})"
        )
    flags = "--report", f"{folder}/report"
    ((small, _),) = best(3, (2, suite(folder, 10_000, *flags)))
    ((large, megabytes),) = best(1, (2, suite(folder, 100_000, *flags)))
    print(
        f"100,000 cases with a report: {large / small:.1f} x the time of 10,000,"
        f" in {megabytes:.0f} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
