"""`python` steps, in this interpreter and in the oldest one that is supported."""

import os
import shutil
import sys

import pytest
from scenario_support import PREDICATES, scenario, write
from support import oldest_python

CUDART = """
setup: |
  import ctypes, os
  cudart = ctypes.CDLL("libcudart.so.13")
  def major():
      value = ctypes.c_int(-1)
      cudart.cudaDeviceGetAttribute(ctypes.byref(value), 75, 0)
      return value.value
  loader = os.getpid()
"""

STEPS = [
    ("python: '(1, [2.5, None], {\"a\": True})', returns: [1, [2.5, null], {a: true}]", "passed"),
    ('python: "x = 1\\nx + 1", returns: 2', "passed"),
    ("python: x = 1, returns: null", "passed"),
    ('python: \'"it\\x27s é\\n"\', returns: "it\'s é\\n"', "passed"),
    ("python: float('nan'), returns: .nan", "passed"),
    ("python: '10', returns: 010", "passed"),
    ("python: '0', returns: false", "failed: expected False, got 0"),
    ("python: 'True', returns: 1", "failed: expected 1, got True"),
    ("python: '12.9', returns: '12.9'", "failed: expected '12.9', got 12.9"),
    ("python: 1 / 0, raises: ArithmeticError, match: by zero", "passed"),
    ("python: import json; json.loads(''), raises: json.JSONDecodeError", "passed"),
    ("python: raise SystemExit(0)", "failed: raised SystemExit: 0"),
    ("python: 1 / 0, raises: KeyError", "failed: expected KeyError, got ZeroDivisionError"),
    ("python: 1 / 0, raises: Exception, match: other", "failed: matching /other/"),
    ("python: '1', raises: KeyError", "failed: got no exception"),
    ("python: 1 / 0, raises: RuntimeEror", "error: did you mean 'RuntimeError'?"),
    ("python: 1 +", "error: invalid Python"),
    ("python: import os; os._exit(0)", "failed: ended the process with exit(0)"),
    ("python: import ctypes; ctypes.string_at(0)", "crashed: SIGSEGV"),
    ("python: print(1 + 1), stdout: ^2$", "passed"),
    ("python: import neighbour; neighbour.VALUE, returns: 5", "passed"),
]


@pytest.mark.parametrize("python", [lambda: sys.executable, oldest_python], ids=["this", "3.8"])
def test_values_and_exceptions_are_judged(tmp_path, python):
    write(tmp_path, "VALUE = 5", name="neighbour.py")
    documents = [f"---\nname: '{i}'\nsteps: [{{{step}}}]" for i, (step, _) in enumerate(STEPS)]
    ran = scenario(tmp_path, *documents, flags=["--python", python()])
    assert len(ran.cases) == len(STEPS), ran.stderr
    for case, (step, expected) in zip(ran.cases, STEPS):
        outcome, _, message = expected.partition(": ")
        assert case["outcome"] == outcome and message in case["message"], (step, case)


def run_python(folder, *parts):
    return scenario(folder, *parts, flags=["--python", sys.executable, "--jobs", "1"])


def test_an_exception_has_a_traceback_with_the_scenarios_lines(tmp_path):
    text = """
        setup: |
          def check(count):
              return 1 / count
        steps:
          - python: |
              count = 0
              check(count)
        """
    stack = [line.strip() for line in run_python(tmp_path, text).only["stack"]]
    assert stack[1:3] == ['File "s.yaml", line 7, in <module>', "check(count)"]
    assert 'File "s.yaml", line 3, in check' in stack
    assert stack[-1] == "ZeroDivisionError: division by zero"


MACHINES = "matrix: {include: [{gpu: t4, n: 7}, {gpu: thor, n: 11}, {gpu: h100, n: 9}]}"


def test_the_setup_runs_once_and_each_case_sees_its_own_machine(tmp_path):
    steps = """
        steps: [{python: "major(), loader == os.getppid()", returns: ["${{ matrix.n }}", true]}]
        """
    ran = run_python(tmp_path, CUDART, MACHINES, steps)
    assert list(ran.outcomes.values()) == ["passed"] * 3, ran.stdout


@pytest.mark.parametrize(
    "line",
    [
        "seen = major()",
        "import subprocess; seen = int(subprocess.getoutput('nvidia-smi --query-gpu=compute_cap "
        "--format=csv,noheader').split('.')[0])",
    ],
)
def test_a_setup_that_touches_the_gpu_runs_again_for_each_case(tmp_path, line):
    steps = 'steps: [{python: seen, returns: "${{ matrix.n }}"}]'
    ran = run_python(tmp_path, f"{CUDART}  {line}", MACHINES, steps)
    assert list(ran.outcomes.values()) == ["passed"] * 3, ran.stdout


def test_threads_and_seeds_of_the_setup_reach_every_case(tmp_path):
    text = """
        matrix: {n: [1, 2]}
        timeout: 10
        setup: |
          from concurrent.futures import ThreadPoolExecutor
          pool = ThreadPoolExecutor(1)
          pool.submit(int).result()
        steps: [{python: "pool.submit(int, '4').result()", returns: 4}]
        ---
        setup: import random; random.seed(0)
        steps: [{python: random.random(), returns: 0.8444218515250481}]
        """
    assert list(run_python(tmp_path, text).outcomes.values()) == ["passed"] * 3


def test_python_and_c_steps_share_one_process(tmp_path):
    steps = """
        setup: import ctypes, os
        steps:
          - {call: counter, returns: 1}
          - python: ctypes.CDLL(os.environ["BUILD"] + "/tests/subjects/libpredicates.so").counter()
            returns: 2
          - {call: counter, returns: 3}
        """
    assert run_python(tmp_path, PREDICATES, steps).only["outcome"] == "passed"


@pytest.mark.parametrize(
    ("keys", "outcome", "message"),
    [
        ("setup: import absent_module\nxfail: a bug", "error", "No module named 'absent_module'"),
        ("setup: raise KeyError(1)", "failed", "the setup raised KeyError"),
        ("setup: 'while True: pass'\ntimeout: 0.2", "hung", "the setup did not end"),
        ("interpreter: ./absent", "error", "cannot start"),
        (f"interpreter: {shutil.which('false')}", "error", "ended before it could run a case"),
        ("interpreter: ./absent\nrequires: torch", "skipped", "requires torch: there is no /"),
        ("requires: pytest==0.1", "skipped", f"found {pytest.__version__}"),
        (f"requires: [pytest=={pytest.__version__}, pytest>=2, os.path]", "passed", ""),
    ],
)
def test_trouble_before_the_steps_is_named(tmp_path, keys, outcome, message):
    case = run_python(tmp_path, keys, "steps: [python: '1']").only
    assert case["outcome"] == outcome and message in case["message"], case


def test_a_relative_interpreter_is_found_from_the_working_folder(tmp_path):
    write(tmp_path, "steps: [python: '1']", name="deep/er/s.yaml")
    flags = ["--python", os.path.relpath(sys.executable, tmp_path), "deep"]
    assert scenario(tmp_path, "steps: [python: '2']", flags=flags).status == 0


def test_a_setup_that_ignores_sigchld_does_not_hide_a_crash(tmp_path):
    setup = "setup: import os, signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)"
    assert run_python(tmp_path, setup, "steps: [python: os.abort()]").only["outcome"] == "crashed"
