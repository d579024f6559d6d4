"""The pytest plugin: the `gpufault` marker and fixture.

A marked test becomes a stand-in for each machine. A stand-in runs nothing here: another pytest,
which is on that machine, runs the test itself, and the stand-in passes on that one's reports.
"""

from __future__ import annotations

import copy
import os
import sys
from collections.abc import Generator, Sequence
from typing import Any, TypeVar

import _pytest.python
import pytest

from gpufault import _child, _marker, _parent
from gpufault._command import GpufaultError
from gpufault._machine import Machine
from gpufault._pool import Pool
from gpufault._process import CASE, Case

_COLD_OPTION = "gpufault_cold"
_POOL = pytest.StashKey[Pool]()
_Node = TypeVar("_Node", pytest.Item, "pytest.Item | pytest.Collector")

# As it was before collection added the folders of test modules.
_START_PATH = [os.path.abspath(entry) for entry in sys.path]


class _Summary:
    """Says once why tests shared less of their start than they might."""

    def __init__(self) -> None:
        self.modules: dict[str, dict[str, None]] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for reason in getattr(report, "gpufault_reasons", ()):
            self.modules.setdefault(reason, {})[report.fspath] = None

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.modules:
            terminalreporter.section("gpufault: slower starts")
        for reason, (first, *others) in self.modules.items():
            terminalreporter.line(
                first + (f" and {len(others)} more" if others else "") + f": {reason}"
            )


def pytest_addoption(parser: pytest.Parser) -> None:
    cold = "start a fresh interpreter for each marked test, rather than fork it after the imports"
    parser.getgroup("gpufault").addoption("--gpufault-cold", action="store_true", help=cold)
    parser.addini(_COLD_OPTION, cold, type="bool", default=False)
    parser.addini(
        _marker.DENY_OPTION,
        "warnings of gpufault that fail a marked test: skipped-kernel, not-modelled",
        type="args",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", _marker.HELP)
    try:
        _marker.denied(config)
    except ValueError as error:
        raise pytest.UsageError(f"{_marker.DENY_OPTION}: {error}") from None
    try:
        is_cold = config.getini(_COLD_OPTION) or config.getoption(_COLD_OPTION)
    except (TypeError, ValueError, pytest.UsageError) as error:
        raise pytest.UsageError(f"{_COLD_OPTION} is true or false: {error}") from None
    config.stash[_POOL] = Pool(is_cold)
    config.add_cleanup(config.stash[_POOL].close)
    config.pluginmanager.register(_Summary())


@pytest.fixture
def gpufault() -> Machine:
    """The fake machine that the test runs on: .gpu, .faults, .inject() and .calls()."""
    try:
        return Machine()
    except GpufaultError as error:
        message = str(error)
    pytest.fail(message, pytrace=False)


def _callspec(item: pytest.Function, label: str) -> Any:
    """The item's parameters with one more id. From pytest 9.2, a node id is made from these."""
    empty = vars(_pytest.python).get("CallSpec") or vars(_pytest.python)["CallSpec2"]
    callspec = copy.copy(getattr(item, "callspec", None) or empty())
    object.__setattr__(callspec, "_idlist", [*callspec._idlist, label])
    return callspec


def _stand_in(item: pytest.Function, run: _marker.Run) -> pytest.Item:
    callspec = _callspec(item, run.label.encode("unicode_escape").decode())
    stand_in = pytest.Function.from_parent(
        item.parent,
        name=f"{item.originalname}[{callspec.id}]",
        originalname=item.originalname,
        callobj=item.obj,
        callspec=callspec,
        fixtureinfo=item._fixtureinfo,
    )
    stand_in.own_markers = list(item.own_markers)
    stand_in.stash[CASE] = Case(item.nodeid, run, _START_PATH)
    return stand_in


def _expand(nodes: Sequence[_Node]) -> list[_Node]:
    expanded: list[_Node] = []
    for node in nodes:
        if (
            not isinstance(node, pytest.Item)
            or CASE in node.stash
            or not node.get_closest_marker("gpufault")
            or node.config.pluginmanager.has_plugin(_child.PLUGIN_NAME)
        ):
            expanded.append(node)
            continue
        try:
            if not isinstance(node, pytest.Function):
                raise ValueError("only test functions and methods can have it")
            expanded += [_stand_in(node, run) for run in _marker.runs_for(node)]
        except ValueError as error:
            raise pytest.UsageError(f"{node.nodeid}: gpufault marker: {error}") from None
    return expanded


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    """Expands early, so that an id on the command line and -k can pick one machine."""
    report = (yield).get_result()
    try:
        report.result[:] = _expand(report.result)
    except pytest.UsageError as error:
        report.outcome, report.longrepr, report.result = "failed", str(error), []


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Expands the tests that a conftest.py has marked since."""
    items[:] = _expand(items)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
    if CASE not in item.stash:
        return None
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for report in _parent.run(item, item.stash[CASE], item.config.stash[_POOL], nextitem):
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True
