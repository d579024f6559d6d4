"""Runs scenarios that tests write, and reads their results."""

import json
import os
import textwrap
from dataclasses import dataclass

from support import BUILD, gpufault, run

SUBJECTS = BUILD / "tests/subjects"

PREDICATES = """\
library: ${{ env.BUILD }}/tests/subjects/libpredicates.so
declare:
  - bool has_gpu(void)
  - int major_version(void)
  - bool aborts(void)
  - bool exits(void)
  - bool spins(void)
  - bool leaves_error(void)
  - bool trusts_other_errors(void)
  - int counter(void)
  - void overruns(char *name, size_t size)
  - void greets(const char *name)
  - void floods(void)
  - void leaves_daemons(int count, const char *list)
  - int returns_twice(void)
"""


@dataclass
class Ran:
    status: int
    stdout: str
    stderr: str
    cases: list

    @property
    def only(self):
        assert len(self.cases) == 1, self.stdout + self.stderr
        return self.cases[0]

    @property
    def outcomes(self):
        return {case["name"]: case["outcome"] for case in self.cases}

    @property
    def failures(self):
        return [c for c in self.cases if c["outcome"] not in ("passed", "skipped", "xfailed")]


def write(folder, *parts, name="s.yaml"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(textwrap.dedent(part).lstrip("\n").rstrip() + "\n" for part in parts))
    return path


def reported(folder, command, *arguments, **options):
    """Run a gpufault command in `folder` with --report."""
    results = folder / "report/results.json"
    results.unlink(missing_ok=True)
    done = gpufault(command, "--report", "report", *arguments, cwd=folder, **options)
    cases = json.loads(results.read_text())["cases"] if results.exists() else []
    return Ran(done.returncode, done.stdout, done.stderr, cases)


def scenario(folder, *parts, flags=(), **options):
    write(folder, *parts)
    return reported(folder, "test", *flags, "s.yaml", **options)


def reproduce(folder, case):
    """Run a case's reproduce command in a shell that was told nothing else."""
    return run("env", "-u", "BUILD", "sh", "-c", case["reproduce"], cwd=folder)


def survivors(listing):
    return [pid for pid in listing.read_text().split() if os.path.exists(f"/proc/{pid}")]
