"""Runs someone else's test suite on a faked H100, and holds it to a list of what does not pass."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from support import CACHE, ROOT, on

FOLDER = ROOT / "tests/vendor"
# The only causes there are, and the outcome of each. A wrong answer is none: mend it.
OUTCOMES = {
    "needs a kernel": "failed",
    "not modelled": "failed",
    "skips itself": "skipped",
    "left out": "left out",
}


def read_list(path: Path) -> dict[str, tuple[str, str]]:
    """{test: (cause, detail)}, from lines of `TEST | CAUSE[: DETAIL]`."""
    listed = {}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        test, _, rest = map(str.strip, line.partition("|"))
        cause, _, detail = map(str.strip, rest.partition(":"))
        where = f"{path.name}:{number}"
        assert cause in OUTCOMES, f"{where}: the cause must be one of: {', '.join(OUTCOMES)}"
        assert detail or cause == "needs a kernel", f"{where}: write '{cause}: WHAT'"
        assert test not in listed, f"{where}: {test} is listed twice"
        listed[test] = cause, detail
    return listed


def documented(name: str) -> dict[str, int]:
    """A suite's row in the manual, by the headings of its columns."""
    manual = (ROOT / "docs/frameworks.md").read_text().partition("own tests\n")[2]
    heads, row = (re.search(rf"^\| {start} .*", manual, re.M)[0] for start in ("suite", name))
    cells = zip(heads.split("|")[2:-1], row.split("|")[2:-1])
    return {head.strip(): int(count) for head, count in cells}


@dataclass
class Suite:
    name: str
    env: Path
    framework: str
    package: str
    files: str  # a pattern, in `env`
    listed: dict[str, tuple[str, str]]

    def python(self, scratch: Path, *arguments: object) -> str:
        """Run the environment's Python, which must succeed. Returns what gpufault said."""
        # cuda-python 12.6 opens NVRTC by its soname alone.
        nvrtc = self.env.glob("lib/*/site-packages/nvidia/cuda_nvrtc/lib")
        env = {
            "HOME": str(scratch),  # for the packages' compile caches
            "LD_LIBRARY_PATH": os.pathsep.join(map(str, nvrtc)),
            "PYTHONPATH": str(scratch),
        }
        command = self.env / "bin/python", *arguments
        done = on("h100", *command, env=env, cwd=scratch, timeout=None, status=0)
        return "\n".join(re.findall(r"gpufault: .*", done.stderr))

    def modules(self) -> list[str]:
        # All are imported even for one test, as some skip unless an earlier file called cuInit.
        modules = sorted(path.stem for path in self.env.glob(self.files))
        assert modules, f"no file matches {self.env / self.files}"
        return [f"{self.package}.{module}" for module in modules]

    def run(self, scratch: Path, *flags: str) -> tuple[dict, str]:
        output = scratch / "outcomes.json"
        output.unlink(missing_ok=True)
        names = self.modules()
        said = self.python(scratch, FOLDER / "record.py", output, self.framework, *names, *flags)
        assert output.exists(), "the suite died before its end"
        outcomes = json.loads(output.read_text())
        assert outcomes, "the suite collected nothing"
        return outcomes, said

    def check_outcomes(self, scratch: Path) -> int:
        """Run it whole. Returns how many passed."""
        left_out = [test for test, (cause, _) in self.listed.items() if cause == "left out"]
        outcomes, _ = self.run(scratch, "--without", *left_out)
        wrong = [f"{test} is listed, but does not exist" for test in self.listed.keys() - outcomes]
        for test, (outcome, detail) in outcomes.items():
            cause, reason = self.listed.get(test, (None, ""))
            if outcome != OUTCOMES.get(cause, "passed") or (
                outcome == "skipped" and reason != (detail or "no reason given")
            ):
                listed = f"listed as '{cause}'" if cause else "not listed"
                wrong.append(f"{test} is {listed}, but {outcome}: {detail}")
        assert not wrong, "\n".join(wrong)
        return sum(outcome == "passed" for outcome, _ in outcomes.values())

    def failures(self) -> list[str]:
        return [test for test, (cause, _) in self.listed.items() if OUTCOMES[cause] == "failed"]

    def check_cause(self, scratch: Path, test: str) -> None:
        """Run a listed failure alone, so that each of gpufault's warnings is about it."""
        outcomes, said = self.run(scratch, "--only", test)
        (outcome, detail), (cause, function) = outcomes[test], self.listed[test]
        unmodelled = "\n".join(re.findall(r"not.modelled.*", said))
        if cause == "not modelled":
            confirmed = re.search(rf"\b{re.escape(function)}\b", unmodelled)
        else:
            compared = detail.startswith("AssertionError\n")
            confirmed = compared and "skipped-kernel" in said and not unmodelled
        assert outcome == "failed", f"{test} is listed, but alone it {outcome}"
        assert confirmed, f"nothing confirms '{cause}' for {test}\n{detail}\n{said}"


def pinned(name: str, framework: str, package: str, files: str) -> Suite:
    files = f"lib/*/site-packages/{files}"
    listed = read_list(FOLDER / f"{name}.expected")
    return Suite(name, CACHE / "envs" / name, framework, package, files, listed)


# Of the wheel's tests only test_nvrtc is passed over, as it never reaches a GPU.
CUDA_PYTHON = pinned("cuda-python", "pytest", "cuda.tests", "cuda/tests/test_[!n]*.py")
NUMBA_CUDA = pinned(
    "numba-cuda",
    "unittest",
    "numba.cuda.tests.cudadrv",
    "numba_cuda/numba/cuda/tests/cudadrv/test_*.py",
)
SUITES = [CUDA_PYTHON, NUMBA_CUDA]
