"""From a probe's cases to findings, and from each finding to its verdict in verdicts.yaml."""

from __future__ import annotations

import functools
import re
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

import yaml

PACKAGES = yaml.safe_load(Path(__file__).with_name("packages.yaml").read_text())
KNOWN = yaml.safe_load(Path(__file__).with_name("verdicts.yaml").read_text())
VERDICTS = ("bug", "reported", "intended", "unproven", "limit")
# Each probe's last line starts so.
ANSWER = re.compile(r"^(\d+) GPUs.*\n\Z", re.M)
EXCEPTION = re.compile(r"^Traceback .*\n(?: .*\n)+(.*)", re.M)


class Finding(NamedTuple):
    what: str
    verdict: str


@functools.cache
def vendors(gpu: str) -> set[str]:
    profile = subprocess.check_output(["gpufault", "show", gpu], text=True, errors="replace")
    return set(re.findall(r"^vendor: (\w+)", profile, re.M))


def wrong_answer(case: dict[str, Any], supported: list[str], hidden: bool) -> str | None:
    answer = ANSWER.search(case.get("stdout", ""))
    if not answer:
        return "gives no answer"
    faults, found = set(case["faults"]) - {"none"}, int(answer[1])
    if found and faults & {"no-gpu", "no-driver"}:
        return "finds a GPU where there is none"
    if not found and not faults and not hidden and vendors(case["gpu"]) & set(supported):
        return f"finds no GPU on a healthy machine: {answer[0].strip()}"
    return None


def kind(report: str) -> str:
    return "sweep" if report.startswith("sweep") else "test" if report == "scenarios" else "matrix"


def symptom(report: str, case: dict[str, Any], supported: list[str]) -> str | None:
    """What is wrong with a case, for a package that supports those vendors."""
    if case["outcome"] in ("skipped", "xfailed"):
        return None
    if case["outcome"] == "passed":
        return (
            wrong_answer(case, supported, report == "hidden") if kind(report) == "matrix" else None
        )
    raised = EXCEPTION.findall(case.get("stderr", ""))
    return str(raised[-1] if raised and case["outcome"] == "failed" else case["message"])


def judge(known: list[dict[str, str]], where: str, what: str) -> Finding:
    """Findings that one entry covers are equal, and so are new ones with the same text."""
    for entry in known:
        if re.search(entry["where"], where) and re.search(entry["what"], what):
            (verdict,) = entry.keys() & VERDICTS
            return Finding(entry[verdict], verdict)
    return Finding(what, "new")
