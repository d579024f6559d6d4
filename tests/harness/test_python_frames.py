"""A finding's stacks show where Python was, and always the user's own frame.

PYTHONS may name more interpreters to try, with spaces between.
"""

import os
import sys

import pytest
from scenario_support import reported, scenario, write
from support import compiled, oldest_python, program, run

FAULT = "cudaGetDeviceCount:error=cudaErrorUnknown"
PYTHONS = [sys.executable, "oldest", *os.environ.get("PYTHONS", "").split()]
PACKAGE = """
    import ctypes
    def descend(depth, function, *arguments):
        return descend(depth - 1, function, *arguments) if depth else function(*arguments)
    def count(loader):
        n = ctypes.c_int()
        getattr(ctypes, loader)("libcudart.so.13").cudaGetDeviceCount(ctypes.byref(n))
        return n.value or ctypes.CDLL(None).strlen(None)
    """
APP = """
    import os, sys, threading, package
    class Device:
        def __init__(self, loader):
            package.descend(300, package.count, loader)
    def wähle(loader="CDLL"):
        yield Device(loader)
    """
DEEP = ["count (package.py:6)", "...", "descend (package.py:3)", "__init__ (app.py:4)"]


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, PACKAGE, name="site-packages/package.py")
    return tmp_path


def failed(folder, code, python=sys.executable, env=None):
    """The case of APP with a line added, under FAULT."""
    write(folder, APP, code, name="app.py")
    flags = ["--gpu", "t4", "--fault", FAULT, "--allow", "unfired-rule", "--timeout", "20"]
    env = {"PYTHONPATH": str(folder / "site-packages"), **(env or {})}
    python = oldest_python() if python == "oldest" else python
    return reported(folder, "matrix", *flags, "--", python, "app.py", env=env).only


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize(
    ("code", "outermost"),
    [
        ("next(wähle())", "<module>"),
        ("next(wähle('PyDLL'))", "<module>"),
        ("threading.Thread(target=lambda: next(wähle())).start()", "<lambda>"),
    ],
    ids=["unlocked", "locked", "thread"],
)
def test_both_stacks_reach_the_users_frames(folder, python, code, outermost):
    case = failed(folder, code, python)
    own = ["wähle (app.py:6)", f"{outermost} (app.py:7)"]
    assert case["fault_stack"] == DEEP + own
    assert case["stack"][1:] == ["count (package.py:7)", *DEEP[1:], *own]
    assert case["cause"].endswith("died of SIGSEGV in __init__ (app.py:4)")


@pytest.mark.parametrize(
    "code",
    [
        "next(wähle()) if os.fork() == 0 else os.wait()",
        "next(wähle()) if sys.argv[1:] else os.system(f'{sys.executable} app.py child')",
    ],
)
def test_a_childs_frames_are_shown(folder, code):
    write(folder, APP, code, name="app.py")
    flags = ["--gpu", "t4", "--filter", r"t4\]$|Unknown:when=1\]$", "--", sys.executable, "app.py"]
    ran = reported(folder, "sweep", *flags, env={"PYTHONPATH": "./site-packages"})
    [case] = ran.failures
    assert case["fault_stack"][:4] == DEEP and case["stack"][2:5] == DEEP[1:]


@pytest.mark.parametrize("python", PYTHONS)
def test_a_python_steps_frames_end_in_the_scenario(folder, python):
    write(folder, APP, name="app.py")
    text = f"""
        gpu: t4
        fault: {FAULT}
        env: {{PYTHONPATH: ./site-packages}}
        setup: import app
        steps: [python: next(app.wähle())]
        """
    flags = ["--python", oldest_python() if python == "oldest" else python]
    case = scenario(folder, text, flags=flags).only
    own = ["wähle (app.py:6)", "<module> (s.yaml:5)"]
    assert case["fault_stack"] == DEEP + own and case["stack"][-2:] == own


def careless(*flags):
    return f"package.ctypes.CDLL('{compiled('careless.c', '-shared', '-fPIC', *flags)}')"


def test_nothing_waits_for_the_interpreters_lock(folder):
    get_count = "package.ctypes.CDLL('libcudart.so.13').cudaGetDeviceCount"
    case = failed(folder, f"{careless()}.calls_while_locked({get_count})")
    assert case["outcome"] == "crashed" and case["stack"][-1] == "<module> (app.py:7)"
    assert [frame.split()[0] for frame in case["fault_stack"]] == ["calls_while_locked", "<module>"]


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("handler", ["", "1"])
def test_frames_that_a_crash_has_spoilt_do_not_change_its_signal(folder, python, handler):
    code = f"{careless()}.spoils_frames()"
    if handler:
        code = f"import signal; signal.signal(signal.SIGSEGV, print); {code}"
    assert "died of SIGABRT in spoils_frames" in failed(folder, code, python)["cause"]


def test_a_crash_inside_the_interpreter_names_the_library_that_called_it(folder):
    case = failed(folder, f"{careless()}.misleads_python()")
    assert [frame.split()[0] for frame in case["stack"]] == ["misleads_python", "<module>"]


def test_a_sanitizers_report_has_them_too(folder):
    runtime = run(program("gcc"), "-print-file-name=libasan.so").stdout.strip()
    again = "os.execve(sys.executable, [sys.executable, 'app.py', '-'], {**os.environ, **asan})"
    code = f"""
        asan = {{"LD_PRELOAD": "{runtime}", "ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}}
        {careless("-fsanitize=address")}.overruns() if sys.argv[1:] else {again}
        """
    case = failed(folder, code)
    assert "heap-buffer-overflow" in case["message"]
    assert case["stack"] == ["overruns (careless.c:14)", "<module> (app.py:8)"]
