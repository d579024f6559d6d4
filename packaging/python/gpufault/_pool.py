"""Keeps the warm processes of the module whose tests are running, and finds one for each test."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path

import pytest

from gpufault._process import Process, Remains

_MOST_WARM = 4
_INHERITED = re.compile(rb"^(?:Umask|SigBlk|SigIgn|Cpus_allowed|Uid|Gid):.*", re.M)


def _surroundings() -> object:
    """What a process that we started now would inherit, and an unmarked test may have changed."""
    status, limits = (Path("/proc/self", name).read_bytes() for name in ("status", "limits"))
    return dict(os.environ), _INHERITED.findall(status), limits


class Pool:
    def __init__(self, is_cold: bool) -> None:
        self.is_cold = is_cold
        self.path: Path | None = None
        self.surroundings: object = None
        self.warm: list[Process] = []
        """The one that was last used comes first."""

        self.stops: dict[Path, str] = {}
        """The checkpoint to fork at, for modules whose whole start cannot be shared."""

        self.reasons: list[str] = []
        """Why the last test shared less than it might."""

    def close(self) -> None:
        while self.warm:
            self.warm.pop().close()

    def _use(self, process: Process, item: pytest.Item, remains: Remains) -> bool:
        try:
            return process.run(item, remains)
        finally:
            if not process.is_warm:
                self.warm.remove(process)
                process.close()
            elif remains.status is not None:
                self.warm.sort(key=lambda each: each is not process)

    def _reuse(self, item: pytest.Item, remains: Remains) -> bool:
        surroundings = _surroundings()
        if item.path != self.path:
            self.close()
        elif self.warm and surroundings != self.surroundings:
            self.reasons.append("a start was made again, as pytest's environment changed")
            self.close()
        self.path, self.surroundings = item.path, surroundings
        refusals = []
        for process in list(self.warm):
            if self._use(process, item, remains):
                return True
            refusals.append(process.refusal)
        self.reasons += filter(None, refusals)
        return False

    def _start(self, item: pytest.Item, remains: Remains) -> None:
        if len(self.warm) == _MOST_WARM:
            # Machines mostly come in turn, so the last one's is furthest off.
            self.warm.pop(0).close()
            self.reasons.append(f"only {_MOST_WARM} machines' starts are kept at a time")
        self.warm.append(Process(shares=True, stop=self.stops.get(item.path)))
        self._use(self.warm[-1], item, remains)
        doubt = remains.event("doubt")
        if doubt.get("stop"):
            self.stops[item.path] = doubt["stop"]
            text = "tests share their start only up to {stop}, as what follows {why}"
            self.reasons.append(text.format_map(doubt))
        elif doubt:
            self.reasons.append(f"a test starts afresh, as its process {doubt['why']}")

    def run(self, item: pytest.Item, nextitem: pytest.Item | None, remains: Remains) -> None:
        """Runs a test on its machine. Fills `remains` even if it is interrupted."""
        self.reasons = []
        has_more = nextitem is not None and nextitem.path == item.path
        if self.is_cold or not self._reuse(item, remains):
            if has_more and not self.is_cold:
                self._start(item, remains)
            else:
                with contextlib.closing(Process(shares=False)) as process:
                    process.run(item, remains)
        if not has_more:
            self.close()
