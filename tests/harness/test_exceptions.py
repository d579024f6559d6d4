"""An uncaught exception is one finding for each type and frame of the user's own."""

import os
import re
import sys

import pytest
from scenario_support import reported, scenario, write
from support import oldest_python

PYTHONS = [sys.executable, "oldest", *os.environ.get("PYTHONS", "").split()]
PACKAGE = """
    import ctypes, os
    class GpuError(Exception):
        pass
    def check(error):
        if error:
            raise GpuError(f"error {error} in {os.getpid()}\\nand a second line")
    def count():
        check(ctypes.CDLL("libcudart.so.13").cudaGetDeviceCount(ctypes.byref(ctypes.c_int())))
    if __name__ == "__main__":
        count()
    """
APP = """
    import package, sys, threading, traceback
    def pick():
        package.count()
    def falls_back():
        try:
            pick()
        except package.GpuError:
            return {}["cpu"]
    def wraps():
        try:
            pick()
        except package.GpuError as error:
            raise RuntimeError("no GPU") from error
    def logs():
        try:
            pick()
        except package.GpuError:
            traceback.print_exc()
    def pools():
        from concurrent.futures import ProcessPoolExecutor
        ProcessPoolExecutor(1).submit(pick).result()
    if __name__ == "__main__":
        globals()[sys.argv[1]]()
    """
PICK = "package.GpuError in pick (app.py:3)"
FAULT = ["--gpu", "t4", "--fault", "cudaGetDeviceCount:error=cudaErrorUnknown"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    write(tmp_path, PACKAGE, name="site-packages/package.py")
    write(tmp_path, APP, name="app.py")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site-packages"))
    return tmp_path


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-m", "app", "pick"], PICK),
        (["app.py", "falls_back"], "KeyError in falls_back (app.py:8)"),
        (["app.py", "wraps"], "RuntimeError in wraps (app.py:13)"),
        (["app.py", "pools"], PICK),
        (["-c", "import app; app.pick()"], PICK),
        (["-c", "import package\npackage.count()"], "package.GpuError in <module> (<string>:2)"),
        (["-m", "package"], "GpuError in check (package.py:6)"),
        (["-c", "import app; app.logs(); exit(1)"], None),
        (["-c", "import app; app.threading.Thread(target=app.pick).start(); exit(1)"], PICK),
    ],
)
def test_the_cause_is_the_type_and_the_users_frame(folder, python, words, cause):
    python = oldest_python() if python == "oldest" else python
    case = reported(folder, "matrix", *FAULT, "--", python, *words, env={"FORCE_COLOR": "1"}).only
    assert case["outcome"] == "failed"
    assert (case.get("cause", "").replace("__main__.", "") or None) == cause


def test_a_sweep_names_the_exception_once(folder):
    flags = ["--gpu", "t4", "--expect-exit", "0", "--filter", r"t4\]$|when=1\]$"]
    ran = reported(folder, "sweep", *flags, "--", sys.executable, "app.py", "pick")
    assert [case["cause"] for case in ran.failures] == [PICK] * 3
    assert ran.stdout.count("FAILED") == 1
    assert "got exit status 1 after package.GpuError: error " in ran.stdout.splitlines()[1]


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        (["app.py", "pick"], "was not caught; with --expect-exit 0 that is a finding"),
        (["-c", "import app; app.threading.Thread(target=app.pick).start()"], "ended a thread"),
        (["app.py", "logs"], None),
    ],
)
def test_a_sweep_that_passes_warns_of_an_exception_that_nothing_caught(folder, words, warning):
    ran = reported(folder, "sweep", "--gpu", "t4", "--", sys.executable, *words)
    assert ran.status == 0
    assert ran.stderr.count(f"{PICK} {warning}") == ran.stderr.count("warning") == bool(warning)


def test_scenarios_share_a_cause_whatever_their_kind_of_step(folder):
    text = f"""
        gpu: t4
        fault: no-driver
        matrix:
          include:
            - {{steps: [python: import app; app.pick()]}}
            - {{steps: [python: "1"], setup: import app; app.pick()}}
            - {{steps: [run: [{sys.executable}, app.py, pick]]}}
        """
    ran = scenario(folder, text, flags=["--python", sys.executable])
    assert [case["cause"] for case in ran.cases] == [PICK] * 3


def traceback(*frames, error="KeyError: 1", margin="", header=""):
    lines = [f'  File "{file}", line 7, in {function}' for file, function in frames]
    return f"{header or margin}Traceback (most recent call last):\n" + "".join(
        f"{margin}{line}\n" for line in (*lines, error)
    )


MAIN, LIBRARY = ("/w/app.py", "<module>"), ("/v/site-packages/t/__init__.py", "ask")
IN_MAIN, IN_LIBRARY = "KeyError in <module> (app.py:7)", "KeyError in ask (t/__init__.py:7)"
PRINTED = [
    (traceback(MAIN, LIBRARY, margin="[rank0]: "), IN_MAIN),
    (traceback(MAIN, LIBRARY, header=" 10%|#  "), IN_MAIN),
    (traceback(MAIN, LIBRARY, ("cupy/cuda/device.pyx", "get"), ("<string>", "__init__")), IN_MAIN),
    (traceback(MAIN) + "Exception ignored in: x\n" + traceback(("/w/b.py", "__del__")), IN_MAIN),
    (traceback(MAIN, error="KeyError: " + "x" * 20000) + "bye\n" * 5000, IN_MAIN),
    (traceback((f"{os.path.dirname(sys.executable)}/tool", "<module>"), LIBRARY), IN_LIBRARY),
    (traceback(("/tmp/tmpx1y2_z3w.py", "<module>")), "KeyError in <module> (tmp<name>.py:7)"),
    (
        traceback(MAIN, error="ExceptionGroup: 1", margin="  | ", header="  + Exception Group ")
        + traceback(("/w/app.py", "task"), margin="    | "),
        "KeyError in task (app.py:7)",
    ),
    (traceback(MAIN, error="and then it was cut"), None),
    ('Traceback (most recent call last):\n  File "", line ", line \n  File "', None),
]


def test_tracebacks_are_read_as_programs_print_them(tmp_path):
    for index, (text, _) in enumerate(PRINTED):
        (tmp_path / f"{index}.txt").write_text(text)
    text = f"""
        matrix: {{n: {list(range(len(PRINTED)))}}}
        steps: [run: [sh, -c, "cat ${{{{ matrix.n }}}}.txt >&2; exit 1"]]
        """
    causes = [case.get("cause") for case in scenario(tmp_path, text).cases]
    assert causes == [cause for _, cause in PRINTED]


def test_a_steps_message_has_the_first_line_of_the_exception(folder):
    text = "gpu: t4\nfault: no-gpu\nsteps: [python: import package; package.count()]"
    case = scenario(folder, text, flags=["--python", sys.executable]).only
    assert case["message"].startswith("the Python step raised package.GpuError: error 100 in ")
    assert "second line" not in case["message"] and case["stack"][-1] == "and a second line"


@pytest.mark.parametrize(
    "step", ["{python: import app; app.wraps(), returns: 1}", "run: [PYTHON, app.py, wraps]"]
)
def test_the_terminal_folds_installed_frames_and_the_report_keeps_them(folder, step):
    text = f"gpu: t4\nfault: no-gpu\nsteps: [{step.replace('PYTHON', sys.executable)}]"
    ran = scenario(folder, text, flags=["--python", sys.executable])
    functions = re.findall(r'File ".*", line \d+, in (\w+)|(\.\.\. .*)', ran.stdout)
    assert ["".join(one) for one in functions] == [
        *("wraps", "pick", "... 1 installed frame", "check", "wraps")
    ]
    assert ", in count" in str(ran.only)


def test_the_terminal_has_an_exceptions_long_text_once(folder):
    ran = scenario(folder, "steps: [{python: '{}[\"é\" * 300]', returns: 1}]")
    assert ran.stdout.count("é" * 300) == 1 and "éé...\n" in ran.stdout
    assert "é" * 300 in ran.only["actual"]
