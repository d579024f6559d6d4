"""Watches a start for what would make its forks unlike fresh processes.

The user's own code is held to more than installed packages are, which are used to being forked.
PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import ctypes
import functools
import os
import random
import re
import signal
import site
import stat
import sys
import sysconfig
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

_VARIABLES = ("GPUFAULT_GPU", "GPUFAULT_FAULT", b"GPUFAULT_GPU", b"GPUFAULT_FAULT")
_STARTS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "os.forkpty"}
_CONNECTS = {"socket.connect", "socket.bind", "socket.sendto"}
_LISTS = {"os.listdir", "os.scandir"}
# With the place of the path among the event's arguments.
_CHANGES = {
    **dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "os.truncate", "shutil.rmtree"], 0),
    **dict.fromkeys(["os.chmod", "os.utime", "sqlite3.connect"], 0),
    **dict.fromkeys(["os.rename", "os.link", "os.symlink"], 1),
}
_EVENTS = {"exec", "open", *_STARTS, *_CONNECTS, *_LISTS, *_CHANGES}

_STANDARD = (os.path.join(sysconfig.get_path("stdlib"), ""), "<frozen ")
_PACKAGES = tuple(
    os.path.join(folder, "")
    for folder in (*site.getsitepackages(), site.getusersitepackages(), os.path.dirname(__file__))
)
_stat = os.stat


def is_standard(file: str) -> bool:
    return file.startswith(_STANDARD) and not file.startswith(_PACKAGES)


def attribute_of(module: object, name: str) -> Any:
    """Without waking a lazy module."""
    is_module = issubclass(type(module), type(sys))
    return object.__getattribute__(module, "__dict__").get(name) if is_module else None


def _is_installed(file: str) -> bool:
    return file.startswith(_STANDARD + _PACKAGES) or "/site-packages/" in file


def _user_of(frame: FrameType | None) -> str | None:
    """The user's file that made a call, even through the standard library, but not by an import."""
    while frame:
        code = frame.f_code
        if not is_standard(code.co_filename) and not code.co_filename.startswith("<"):
            return None if _is_installed(code.co_filename) else os.path.basename(code.co_filename)
        if "importlib._bootstrap" in code.co_filename:
            return None
        frame = frame.f_back
    return None


def _stamp(path: str, is_listed: bool) -> object:
    try:
        status = _stat(path)
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(status.st_mode) and not is_listed:
        return "a folder"
    return status.st_ino, status.st_size, status.st_mtime_ns


def _descriptors() -> dict[str, str]:
    with os.scandir("/proc/self/fd") as entries:
        targets = {entry.name: os.readlink(entry.path) for entry in entries}
    return {fd: target for fd, target in targets.items() if target != f"/proc/{os.getpid()}/fd"}


def _has_threads() -> bool:
    """Not those of a library that ends them for a fork, as OpenBLAS does."""
    if len(sys._current_frames()) > 1:
        return True
    if len(os.listdir("/proc/self/task")) > 1:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            trial = os.fork()
        if not trial:
            os._exit(0)
        os.waitpid(trial, 0)
    return len(os.listdir("/proc/self/task")) > 1


def _shares_memory() -> bool:
    maps = Path("/proc/self/maps").read_bytes()
    return any(not line.endswith(b"/world") for line in re.findall(rb" .w.s .*", maps))


class Watch:
    def __init__(self, folder: Path, on_exec: Callable[[str], None]) -> None:
        self.on_exec = on_exec
        self.unwatched = ("/dev/null", "/proc/", "/sys/", os.path.realpath(folder), str(folder))
        self.inherited = {*_descriptors().values(), os.devnull}
        self.deed = ""
        self.made: set[str] = set()
        self.stamps: dict[tuple[str, bool], object] = {}
        self.generators: list[tuple[Callable[[], object], object, Callable[[], object]]] = []
        self.unseeded: weakref.WeakSet[random.Random] = weakref.WeakSet()
        self.patches: list[tuple[Any, str, object, object]] = []
        self.is_on = True

        self._follow(random.getstate, random.seed)
        for name in {"numpy.random", "torch"} & sys.modules.keys():  # by sitecustomize
            self.deed = f"has imported {name} before pytest"
        self._spy(os, "getpid", self._doubting("asks for its process id"))
        self._spy(os, "register_at_fork", self._doubting("has a handler for forks"))
        self._spy(os, "urandom", self._doubting("draws random numbers"))
        self._spy(random, "_urandom", self._doubting("draws random numbers"))
        self._spy(random.Random, "seed", self._on_seed)
        self._spy(os, "stat", self._on_stat)
        for method in "__getitem__", "__setitem__", "__delitem__":
            self._spy(type(os.environ), method, self._on_variable)
        sys.addaudithook(self._on_event)

    def _spy(self, owner: Any, name: str, notice: Callable[..., None]) -> None:
        real = getattr(owner, name)

        @functools.wraps(real)
        def spy(*arguments: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            if self.is_on:
                notice(sys._getframe(1), *arguments)
            return real(*arguments, **options)

        # What stands for a built-in function must not become a method in a class that keeps it.
        patch = spy if isinstance(owner, type) else functools.wraps(real)(functools.partial(spy))
        for functions in os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks:
            if real in functions:
                functions.add(patch)
        setattr(owner, name, patch)
        self.patches.append((owner, name, real, patch))

    def stop(self) -> None:
        self.is_on = False
        for owner, name, real, patch in self.patches:
            if getattr(owner, name) is patch:
                setattr(owner, name, real)

    def _blame(self, frame: FrameType | None, deed: str) -> bool:
        user = _user_of(frame)
        if user:
            self.deed = self.deed or f"{deed} in {user}"
        return bool(user)

    def _doubting(self, deed: str) -> Callable[..., Any]:
        return lambda frame, *_: self._blame(frame, deed)

    def _on_seed(
        self, frame: FrameType, generator: random.Random, seed: Any = None, *_: Any
    ) -> None:
        self.unseeded.discard(generator)
        if seed is None and not self._blame(frame, "draws random numbers"):
            self.unseeded.add(generator)

    def _on_variable(self, frame: FrameType, _: object, name: object, *more: object) -> None:
        if isinstance(name, (str, bytes)) and name in _VARIABLES:
            # Packages such as tqdm go through all variables. Only a name in a source is interned.
            is_named = any(name is variable for variable in _VARIABLES)
            if not self._blame(frame, f"uses {os.fsdecode(name)}") and is_named:
                self.deed = self.deed or f"uses {os.fsdecode(name)}"

    def _on_stat(self, frame: FrameType, path: object = None, *_: object) -> None:
        if _user_of(frame):
            self._note_read(path)

    def _watched(self, path: object) -> str | None:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return None
        name = os.path.abspath(os.fsdecode(path))
        is_bytecode = "/__pycache__" in name or name.startswith(sys.pycache_prefix or "\0")
        return None if is_bytecode or name.startswith(self.unwatched) else name

    def _note_read(self, path: object, is_listed: bool = False) -> None:
        name = self._watched(path)
        if name and not _is_installed(name) and (name, is_listed) not in self.stamps:
            self.stamps[name, is_listed] = _stamp(name, is_listed)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_on or event not in _EVENTS:
            return
        frame = sys._getframe().f_back
        if event == "exec":
            self.on_exec(getattr(arguments[0], "co_filename", ""))
        elif event in _STARTS:
            self._blame(frame, "starts a process")
        elif event in _CONNECTS:
            self._blame(frame, "uses a socket")
        elif event in _LISTS:
            if _user_of(frame):
                self._note_read(arguments[0] or ".", is_listed=True)
        elif event == "open" and not arguments[2] & (os.O_ACCMODE | os.O_CREAT):
            self._note_read(arguments[0])
        elif name := self._watched(arguments[_CHANGES.get(event, 0)]):
            is_idle = event == "os.mkdir" and _stamp(name, False)
            if not self._blame(frame, "changes a file") and not is_idle:
                self.made.add(name)

    def _follow(self, state: Callable[[], object], reseed: Callable[[], object]) -> None:
        self.generators.append((state, state(), reseed))

    def follow_generator(self, name: str) -> None:
        """Of a module that has just been imported."""
        module = sys.modules[name]
        if name == "numpy.random":
            self._follow(lambda: [_plain(part) for part in module.get_state()], module.seed)
        elif name == "torch" and hasattr(module, "default_generator"):
            generator = module.default_generator
            self._follow(lambda: _plain(generator.get_state()), generator.seed)

    def doubt(self) -> str:
        """What the start has done that its forks cannot share, or nothing."""
        self.is_on = False
        try:
            return self.deed or self._inspect()
        finally:
            self.is_on = True

    def _inspect(self) -> str:
        if any(state() != first for state, first, _ in self.generators):
            return "seeds or draws random numbers"
        if kept := sorted(filter(os.path.lexists, self.made)):
            return f"writes {os.path.basename(kept[0])}"
        for target in _descriptors().values():
            if target not in self.inherited and not target.startswith(self.unwatched[-2:]):
                return f"keeps {os.path.basename(target).partition(':')[0]} open"
        if any(signal.getitimer(timer)[0] for timer in range(3)):
            return "sets a timer"
        if signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL:
            return "handles SIGCHLD"
        if hasattr(ctypes.CDLL(None), "__sanitizer_set_report_path"):
            return "has a sanitizer"
        if _shares_memory():
            return "maps shared memory"
        return "starts a thread" if _has_threads() else ""

    def note_sources(self) -> None:
        for module in list(sys.modules.values()):
            self._note_read(attribute_of(module, "__file__"))

    def changed_file(self) -> str | None:
        """One that the start read, and that a fresh start would find to be different."""
        return next((key[0] for key, stamp in self.stamps.items() if _stamp(*key) != stamp), None)

    def reseed(self) -> None:
        for *_, reseed in self.generators:
            reseed()
        for generator in self.unseeded:
            generator.seed()


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else value
