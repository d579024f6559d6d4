"""Makes the start that a module's tests have in common, and forks a process for each of them.

The start goes on until the module's tests are collected, unless it has been told where to stop. At
each checkpoint on the way it asks whether a fork made there would be as good as a fresh process. If
the answer at the last is no, this process runs its one test, and names the checkpoint at which the
next should stop. harness/cli/plugin.c has the conversation. PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gpufault._doubts import Watch, attribute_of, is_standard

if TYPE_CHECKING:
    from gpufault._child import Child


def _is_importing(name: str) -> bool:
    return getattr(attribute_of(sys.modules.get(name), "__spec__"), "_initializing", False)


def _after_import(spec: Any, then: Callable[[str], None]) -> None:
    """The last step of an import is to clear `_initializing`. A wrapper around the import would
    show in its tracebacks, and take the blame for its warnings.
    """
    plain: Any = type(spec)

    def notice(_: object, name: str, value: object) -> None:
        plain.__setattr__(spec, name, value)
        if name == "_initializing" and not value:
            spec.__class__ = plain
            then(spec.name)

    spec.__class__ = type(plain.__name__, (plain,), {"__setattr__": notice})


def _wait_for(test: int) -> int:
    """Passes on the signals that the harness does. The others reach the test by themselves."""
    while True:
        info = signal.sigwaitinfo(signal.valid_signals())
        ended, status = os.waitpid(test, os.WNOHANG)
        if ended:
            return status
        if info.si_pid == os.getppid():
            os.kill(test, info.si_signo)


class Warmer:
    def __init__(self, child: Child) -> None:
        self.child = child
        self.channel, self.stop = child.request["channel"], child.request["stop"]
        os.set_inheritable(self.channel, False)
        self.good = ""  # the last checkpoint without a doubt
        self.doubt = ""  # the first since then
        self.followed: set[str] = set()
        self.watch = Watch(child.folder, self.on_exec)

    def on_exec(self, file: str) -> None:
        """A module that is about to be executed is the newest."""
        name = next(reversed(sys.modules))
        is_wanted = name == "numpy.random" or ("." not in name and not is_standard(file))
        if is_wanted and name not in self.followed and _is_importing(name):
            self.followed.add(name)
            _after_import(sys.modules[name].__spec__, self.after_import)

    def after_import(self, name: str) -> None:
        if self.watch.is_on and name in sys.modules:
            self.watch.follow_generator(name)
            # In the middle of PyTorch's import, its seed could not be renewed.
            if "." not in name and not _is_importing("torch"):
                self.checkpoint(f"the import of {name}")

    def tell(self, *words: object) -> None:
        os.write(self.channel, b"".join(f"{word}\0".encode() for word in words))

    def hear(self) -> list[str]:
        packet = os.read(self.channel, 1 << 17)
        if not packet:
            os._exit(1)
        return os.fsdecode(packet).split("\0")[:-1]

    def find_doubt(self) -> str:
        try:
            self.tell("ask")
            return self.hear()[0] or self.watch.doubt()
        except Exception as error:  # The start has closed or replaced something that we use.
            return f"cannot be inspected ({type(error).__name__})"

    def checkpoint(self, label: str, is_last: bool = False) -> None:
        """Where it forks, it returns in each test's process."""
        is_main = threading.current_thread() is threading.main_thread()
        if not self.watch.is_on or not is_main or os.getpid() != self.child.pid:
            return
        if doubt := self.find_doubt():
            self.doubt = self.doubt or doubt
        else:
            self.good, self.doubt = label, ""
        if self.good and not is_last and label != self.stop:
            return
        self.watch.stop()
        if doubt:
            self.child.record("doubt", stop=self.good, why=self.doubt)
        else:
            self.serve()

    def serve(self) -> None:
        self.watch.note_sources()
        if "torch" in sys.modules:
            import ctypes

            ctypes.PyDLL(None).gpufault_shorten_exit()
        self.child.record("start", sizes=self.child.sizes())
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        self.tell("ready")
        variables = self.hear()
        while test := os.fork():
            self.tell("ended", test, _wait_for(test))
            variables = self.hear()
            if path := self.watch.changed_file():
                self.child.record("stale", path=path)
                os._exit(0)
        os.close(self.channel)
        for variable in variables:
            name, _, value = variable.partition("=")
            os.environ[name] = value
        self.watch.reseed()
        self.child.take_request()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
