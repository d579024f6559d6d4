"""Turns what a test's process left into the reports of its stand-in."""

from __future__ import annotations

import builtins
import re
import signal
import warnings
from dataclasses import dataclass
from typing import Any, Literal

import pytest
from _pytest.skipping import evaluate_xfail_marks

from gpufault import _process
from gpufault._pool import Pool
from gpufault._process import Case

_Phase = Literal["setup", "call", "teardown"]
_PHASES: tuple[_Phase, ...] = ("setup", "call", "teardown")
_GPUFAULT_FAILED = 125


@dataclass(frozen=True)
class _Ending:
    """What became of a test, where the reports from its process do not tell."""

    longrepr: Any
    outcome: Literal["failed", "skipped"] = "failed"
    xfail_applies: bool = True


def _deserialize(config: pytest.Config, event: dict[str, Any]) -> Any:
    report = config.hook.pytest_report_from_serializable(config=config, data=event["report"])
    if isinstance(report.longrepr, list):  # the place and reason of a skip, which JSON flattened
        report.longrepr = tuple(report.longrepr)
    return report


def _messages(remains: _process.Remains, level: str) -> list[str]:
    text = remains.output["stderr"].decode(errors="replace")
    return re.findall(rf"gpufault: {level}: .*(?:\n[ \t].*)*", text)


def _ending(
    item: pytest.Item, case: Case, remains: _process.Remains, reports: list[pytest.TestReport]
) -> _Ending | None:
    assert remains.status is not None
    where = f"on {case.run.label}"
    finished = any(report.when == "teardown" for report in reports)
    if remains.status < 0:
        names = {number.value: number.name for number in signal.Signals}
        name = names.get(-remains.status, f"signal {-remains.status}")
        return _Ending(f"crashed with {name} {where}" + (", after the test" if finished else ""))
    for event in reversed(remains.events):
        if event["kind"] == "collection":
            collection = _deserialize(item.config, event)
            if collection.failed or case.nodeid.startswith(f"{collection.nodeid}::"):
                return _Ending(collection.longrepr, collection.outcome)
    if remains.event("absent"):
        return _Ending(f"{case.nodeid} is not among its module's tests {where}", "failed", False)
    # A test that failed or skipped early is bound to leave its rules unfired.
    if finished and (remains.status != _GPUFAULT_FAILED or not all(r.passed for r in reports)):
        return None
    text = "\n".join(_messages(remains, "error")) or (
        f"the test's process exited with status {remains.status} {where}"
        + ("" if reports else f"\n{remains.terminal}")
    )
    return _Ending(text, xfail_applies=bool(reports) and not finished)


def _report_of(item: pytest.Item, phase: _Phase, reports: list[pytest.TestReport]) -> Any:
    """The phase's last report, which is added as passed if there is none."""
    for report in reversed(reports):
        if report.when == phase:
            return report
    keywords: dict[str, Literal[1]] = dict.fromkeys(item.keywords, 1)
    reports.append(pytest.TestReport(item.nodeid, item.location, keywords, "passed", None, phase))
    reports.sort(key=lambda report: _PHASES.index(report.when))
    return reports[[report.when for report in reports].index(phase)]


def _apply(item: pytest.Item, ending: _Ending, reports: list[pytest.TestReport]) -> Any:
    """Blames the test's call, unless that has a verdict already. Returns the report it changed."""
    is_open = all(report.passed for report in reports)
    _report_of(item, "setup", reports)
    report = _report_of(item, "call" if is_open else "teardown", reports)
    report.outcome, report.longrepr = ending.outcome, ending.longrepr
    vars(report).pop("wasxfail", None)
    xfail = evaluate_xfail_marks(item) if ending.xfail_applies and report.failed else None
    if xfail and xfail.raises is None and not item.config.getoption("runxfail"):
        report.outcome, report.wasxfail = "skipped", xfail.reason
    return report


def _attach_output(remains: _process.Remains, reports: list[Any], blamed: Any) -> None:
    """Gives each report the sections of the phases so far, as pytest's own capture does."""
    done = dict.fromkeys(remains.output, 0)
    sections = []
    for report in reports:
        sizes = vars(report).pop("output_sizes", done)
        for stream, output in remains.output.items():
            end = len(output) if report is blamed else max(sizes[stream], done[stream])
            if end > done[stream]:
                text = output[done[stream] : end].decode(errors="replace")
                sections.append((f"Captured {stream} {report.when}", text))
            done[stream] = end
        report.sections = [*sections, *map(tuple, report.sections)]


def _pass_on_warnings(item: pytest.Item, remains: _process.Remains, ending: _Ending | None) -> None:
    file, line, _ = item.location
    # A finding is still worth knowing where the test had failed, skipped or crashed by itself.
    unreported = [
        text
        for text in _messages(remains, "error")
        if "unfired-rule" not in text and not (ending and text in str(ending.longrepr))
    ]
    own = [
        {"text": text, "category": "UserWarning", "file": file, "line": (line or 0) + 1}
        for text in _messages(remains, "warning") + unreported
    ]
    for event in [event for event in remains.events if event["kind"] == "warning"] + own:
        # Any other class may be in a module that only imports on the test's machine.
        category = getattr(builtins, event["category"], None)
        text = event["text"] if category else f"{event['category']}: {event['text']}"
        message = warnings.WarningMessage(
            text, category or UserWarning, event["file"], event["line"]
        )
        item.ihook.pytest_warning_recorded.call_historic(
            kwargs={
                "warning_message": message,
                "when": "runtest",
                "nodeid": item.nodeid,
                "location": None,
            }
        )


def run(
    item: pytest.Item, case: Case, pool: Pool, nextitem: pytest.Item | None
) -> list[pytest.TestReport]:
    """Runs the test on its machine, and returns reports for all of its phases."""
    remains = _process.Remains()
    call = pytest.CallInfo.from_call(
        lambda: pool.run(item, nextitem, remains),
        "call",
        reraise=KeyboardInterrupt,
    )
    reports = []
    for event in remains.events:
        if event["kind"] == "report":
            report = _deserialize(item.config, event)
            report.nodeid, report.location = item.nodeid, item.location
            report.output_sizes = event["sizes"]
            reports.append(report)
    ending = (
        _Ending(call.excinfo.exconly(), xfail_applies=False)
        if call.excinfo
        else _ending(item, case, remains, reports)
    )
    blamed = _apply(item, ending, reports) if ending else None
    last = _report_of(item, "teardown", reports)
    if pool.reasons:  # On a report, so that they get from xdist's workers to the summary.
        last.gpufault_reasons = pool.reasons
    _attach_output(remains, reports, blamed)
    _pass_on_warnings(item, remains, ending)

    # An unmarked test before this one may have left fixtures for it that the next one does not use.
    teardown = pytest.CallInfo.from_call(
        lambda: item.session._setupstate.teardown_exact(nextitem),
        "teardown",
        reraise=KeyboardInterrupt,
    )
    if teardown.excinfo:
        last.outcome, last.longrepr = "failed", item.repr_failure(teardown.excinfo)
    return reports
