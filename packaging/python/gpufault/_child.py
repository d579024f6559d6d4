"""The pytest that runs one test on its machine, and writes down what happened.

It gets the user's own arguments, so that their options, conftest files and plugins apply, less
whatever selects tests or writes the files of a whole session. PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import gc
import json
import os
import sys
import warnings
from collections.abc import Generator
from pathlib import Path

import pytest

from gpufault import _warm

PLUGIN_NAME = "gpufault-child"

# For `python -c`, with the case's folder and sys.path as arguments.
BOOTSTRAP = (
    "import sys; sys.path[:] = sys.argv[2:]; from gpufault._child import main; main(sys.argv[1])"
)
REQUEST, EVENTS, TERMINAL, COVERAGE = "request.json", "events.jsonl", "terminal.txt", "coverage"
STREAMS = ("stdout", "stderr")
GROWING = (EVENTS, TERMINAL, *STREAMS)

_PARENT_ONLY: dict[str, object] = {
    # selection
    "keyword": "",
    "markexpr": "",
    "deselect": None,
    "pyargs": False,
    "lf": False,
    "failedfirst": False,
    "stepwise": False,
    "stepwise_skip": False,
    "stepwise_reset": False,
    # pytest-xdist
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    "looponfail": False,
    # files and the terminal
    "cacheclear": False,
    "xmlpath": None,
    "htmlpath": None,
    "report_log": None,
    "pastebin": None,
    "log_file": os.devnull,
    "usepdb": False,
}


class Child:
    __name__ = PLUGIN_NAME  # pluggy registers it under this

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.take_request()
        self.frozen_at_start, self.has_frozen = gc.get_freeze_count(), False
        self.warmer: _warm.Warmer | None = None

    def take_request(self) -> None:
        """At the start, and again in each fork that is to run a test."""
        self.request = json.loads((self.folder / REQUEST).read_text())
        self.pid = os.getpid()

    def finish_start(self) -> None:
        if not self.warmer:
            return
        self.warmer.checkpoint("the collection", is_last=True)
        # These may have been made before the fork.
        self.config.option.basetemp = self.request["basetemp"]
        if factory := getattr(self.config, "_tmp_path_factory", None):
            factory._given_basetemp = Path(self.request["basetemp"]).resolve()
        if cov := self.config.pluginmanager.get_plugin("_cov"):
            cov.pid = self.pid

    def sizes(self) -> dict[str, int]:
        return {name: (self.folder / name).stat().st_size for name in GROWING}

    def record(self, kind: str, **content: object) -> None:
        if os.getpid() == self.pid:
            with open(self.folder / EVENTS, "a") as events:
                print(json.dumps({"kind": kind, **content}, default=repr), file=events)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, None, None]:
        self.config = config
        config.args = [self.request["path"]]
        vars(config.option).update(_PARENT_ONLY, basetemp=self.request["basetemp"])
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        sys.stdout = sys.__stdout__
        plugins = self.config.pluginmanager
        for keeps_cache in filter(plugins.has_plugin, ["lfplugin", "nfplugin"]):
            plugins.unregister(name=keeps_cache)
        cov = plugins.get_plugin("_cov")
        if cov is not None:
            cov.options.cov_report.clear()
            cov.options.cov_fail_under = 0

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.record("collection", report=self.serialize(report))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        self.finish_start()
        # Plugins that split a suite would drop a test that is alone.
        wanted = [item for item in items if item.nodeid == self.request["nodeid"]][:1]
        yield
        items[:] = wanted
        if not wanted:
            self.record("absent")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.record("report", report=self.serialize(report), sizes=self.sizes())

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage, when: str) -> None:
        if when == "runtest":
            self.record(
                "warning",
                text=str(warning_message.message),
                category=warning_message.category.__name__,
                file=warning_message.filename,
                line=warning_message.lineno,
            )

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        """pytest 8.4 goes on to collect garbage five times, which under PyTorch outlasts a test."""
        if gc.get_freeze_count() <= self.frozen_at_start:
            gc.collect()
            gc.freeze()
            self.has_frozen = True

    def serialize(self, report: pytest.CollectReport | pytest.TestReport) -> object:
        return self.config.hook.pytest_report_to_serializable(config=self.config, report=report)


def main(folder_name: str) -> None:
    child = Child(Path(folder_name))
    request = child.request
    if request["stderr"] is not None:
        os.dup2(request["stderr"], 2)
        os.close(request["stderr"])
    os.chdir(request["directory"])
    sys.argv[:] = ["pytest", *request["arguments"]]
    # pytest's own output goes where sys.stdout points while it is configured.
    with open(child.folder / TERMINAL, "a", errors="backslashreplace") as sys.stdout:
        if request["channel"] >= 0:
            child.warmer = _warm.Warmer(child)
            child.warmer.checkpoint("the import of pytest")
        status = pytest.main(request["arguments"], plugins=[child])
    sys.stdout = sys.__stdout__
    if child.has_frozen:
        gc.unfreeze()  # or what a class holds would never be finalized, and a crash there not seen
    sys.exit(status)
