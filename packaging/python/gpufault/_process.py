"""Starts a pytest on a machine, has it run tests, and gathers what each left.

harness/cli/plugin.c is between the two, and has the conversation.
"""

from __future__ import annotations

import contextlib
import json
import os
import select
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from gpufault import _child
from gpufault._command import executable
from gpufault._marker import Run

_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Case:
    nodeid: str
    """Of the test itself, without the machine."""

    run: Run
    path: list[str]


CASE = pytest.StashKey[Case]()


@dataclass
class Remains:
    status: int | None = None
    """As Popen.returncode; None if the process was not waited for."""

    events: list[dict[str, Any]] = field(default_factory=list)
    output: dict[str, bytes] = field(default_factory=lambda: dict.fromkeys(_child.STREAMS, b""))
    terminal: str = ""

    def event(self, kind: str) -> dict[str, Any]:
        return next((event for event in self.events if event["kind"] == kind), {})


def _coverage_file(config: pytest.Config) -> Path | None:
    """pytest-cov's data file. At the end it combines the files whose names extend that one."""
    controller = getattr(config.pluginmanager.get_plugin("_cov"), "cov_controller", None)
    if controller is None:
        return None
    return config.invocation_params.dir / str(controller.cov.get_option("run:data_file"))


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    for end in pair:
        end.setblocking(True)  # whatever socket.setdefaulttimeout() says
    return pair


class Process:
    """One that `shares` its start, up to the checkpoint `stop`, may stay for more tests."""

    def __init__(self, shares: bool, stop: str | None = None) -> None:
        self.shares, self.stop = shares, stop
        self.is_warm = False
        self.refusal = ""
        """Why it did not run the last test, unless that is only for another kind of machine."""

        self.folder = Path(tempfile.mkdtemp(prefix="gpufault-pytest-")).absolute()
        self.socket, self.far_end = _socket_pair()
        self.harness: subprocess.Popen[bytes] | None = None
        self.sizes = dict.fromkeys(_child.GROWING, 0)  # of what the shared start wrote

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)  # A fork of ours may hold it too.
        self.socket.close()
        self.far_end.close()
        if self.harness:
            try:
                self.harness.wait(timeout=_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                self.harness.kill()
                self.harness.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _write_request(self, item: pytest.Item, **more: object) -> None:
        config = item.config
        words = [os.fspath(argument) for argument in config.invocation_params.args]
        # The parent captures, so that what was written before a crash is not lost with the child.
        words.insert(words.index("--") if "--" in words else len(words), "--capture=no")
        temporary: pytest.TempPathFactory = config._tmp_path_factory  # type: ignore[attr-defined]
        request = {
            "arguments": words,
            "directory": str(config.invocation_params.dir),
            "path": str(item.path),
            "nodeid": item.stash[CASE].nodeid,
            "basetemp": str(temporary.getbasetemp() / f"gpufault-{uuid.uuid4().hex[:8]}"),
        }
        (self.folder / _child.REQUEST).write_text(json.dumps({**request, **more}))

    def _start(self, item: pytest.Item) -> None:
        case = item.stash[CASE]
        captures = item.config.getoption("capture", "no") != "no"
        environment = dict(os.environ)
        if _coverage_file(item.config):
            environment["COVERAGE_FILE"] = str(self.folder / _child.COVERAGE)
        with contextlib.ExitStack() as stack:
            files = {
                name: stack.enter_context(open(self.folder / name, "ab")) for name in _child.GROWING
            }
            ours = stack.enter_context(self.far_end).fileno()
            pair = [stack.enter_context(end) for end in _socket_pair()] if self.shares else []
            harness, child = [end.fileno() for end in pair] or [-1, -1]
            # What gpufault itself says is always kept. Under -s the test gets the real stream back.
            stderr = None if captures else os.dup(2)
            if stderr is not None:
                stack.callback(os.close, stderr)
            self._write_request(item, stderr=stderr, channel=child, stop=self.stop)
            python = [sys.executable, "-u", "-c", _child.BOOTSTRAP, str(self.folder), *case.path]
            own = [str(self.folder), str(ours), str(harness)]
            self.harness = subprocess.Popen(
                [executable(), "_plugin", *own, "run", *case.run.flags, "--", *python],
                cwd=item.path.parent,  # which the path of a profile is relative to
                env=environment,
                stdin=subprocess.DEVNULL if captures else None,
                stdout=files["stdout"] if captures else None,
                stderr=files["stderr"],
                pass_fds=[
                    fd for fd in (ours, harness, child, stderr) if fd is not None and fd >= 0
                ],
            )

    def _resume(self, item: pytest.Item) -> bool:
        try:
            for name, size in self.sizes.items():
                os.truncate(self.folder / name, size)
            self._write_request(item)
            words = ["run", *item.stash[CASE].run.flags, "--", sys.executable]
            self.socket.send(os.fsencode(shlex.join(words)), socket.MSG_NOSIGNAL)
        except OSError:  # Another test has emptied the folder, or killed the process.
            return False
        return True

    def _wait(self, harness: subprocess.Popen[bytes]) -> tuple[bytes, int]:
        try:
            reply = self.socket.recv(64)
        except ConnectionError:
            reply = b""
        except BaseException:
            # Ctrl-C or pytest-timeout. Unlike SIGKILL, this lets the test end in its own way.
            harness.terminate()
            replies = select.poll()
            replies.register(self.socket, select.POLLIN)
            replies.poll(_GRACE_SECONDS * 1000)
            raise
        if not reply:
            return b"ended", harness.wait()
        kind, status, *_ = reply.split(b"\0")
        return kind, os.waitstatus_to_exitcode(int(status or 0))

    def _gather(self, remains: Remains) -> None:
        # A line without its newline was cut short by the end of the process.
        lines = (self.folder / _child.EVENTS).read_text().split("\n")[:-1]
        remains.events = [json.loads(line) for line in lines]
        remains.output = {stream: (self.folder / stream).read_bytes() for stream in _child.STREAMS}
        remains.terminal = (self.folder / _child.TERMINAL).read_text(errors="replace")

    def run(self, item: pytest.Item, remains: Remains) -> bool:
        """Returns whether it ran the test. Fills `remains` even if it is interrupted."""
        self.is_warm, self.refusal = False, ""
        if not self.harness:
            self._start(item)
        elif self.harness.poll() is not None or not self._resume(item):
            return False
        assert self.harness
        try:
            kind, status = self._wait(self.harness)
        finally:
            self._gather(remains)
        self.is_warm = kind in (b"done", b"unlike", b"files")
        self.sizes = remains.event("start").get("sizes", self.sizes)
        if kind == b"files":
            self.refusal = "each machine has a start of its own, which reads the machine's files"
        elif stale := remains.event("stale"):
            name = os.path.relpath(stale["path"], item.config.rootpath)
            self.refusal = f"a start was made again, as it had read {name}, which changed"
        if self.refusal or kind in (b"unlike", b"gone"):
            return False
        remains.status = status
        coverage = _coverage_file(item.config)
        if coverage and (self.folder / _child.COVERAGE).exists():
            shutil.move(self.folder / _child.COVERAGE, f"{coverage}.gpufault.{uuid.uuid4().hex}")
        for unfinished in self.folder.glob(f"{_child.COVERAGE}.*"):
            unfinished.unlink()
        return True
