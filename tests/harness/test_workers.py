"""Warmth never changes a result, and nothing outlives or exhausts the harness."""

import os
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as ElementTree

import pytest
from scenario_support import PREDICATES, scenario, survivors, write
from support import BUILD, GPUFAULT, run

EAGER = """
library: ${{ env.BUILD }}/tests/subjects/libeager.so
declare: [int cached_major(), int was_loaded_here(), void await_beat()]
"""


def assert_all_pass(ran, count):
    assert list(ran.outcomes.values()) == ["passed"] * count, ran.stdout + ran.stderr


def test_steps_share_a_process_and_cases_do_not(tmp_path):
    steps = "steps: [{call: counter, returns: 1}, {call: counter, returns: 2}]"
    assert_all_pass(scenario(tmp_path, PREDICATES, "matrix: {n: [1, 2, 3, 4, 5]}", steps), 5)


def test_a_quiet_library_is_loaded_once_for_all_cases(tmp_path):
    steps = "steps: [{call: was_loaded_here, returns: 0}]"
    assert_all_pass(scenario(tmp_path, EAGER, "matrix: {gpu: [t4, h100]}", steps), 2)


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_a_constructor_that_queries_the_gpu_sees_each_cases_own_machine(tmp_path, jobs):
    text = """
        env: {EAGER: query}
        matrix:
          include:
            - {gpu: h100, major: 9}
            - {gpu: thor, major: 11}
            - {gpu: t4, major: 7}
            - {gpu: t4, fault: no-gpu, major: -1}
            - {gpu: t4, fault: 'cudaGetDeviceProperties:error=999', major: -1}
        steps: [{call: cached_major, returns: "${{ matrix.major }}"}]
        """
    assert_all_pass(scenario(tmp_path, EAGER, text, flags=["--jobs", jobs]), 5)


def test_a_constructor_that_crashes_takes_only_its_own_case_with_it(tmp_path):
    text = """
        gpu: t4
        env: {EAGER: insist}
        matrix: {fault: [no-gpu, none]}
        steps: [{call: cached_major, returns: 7}]
        """
    ran = scenario(tmp_path, EAGER, text, flags=["--jobs", "1"])
    assert ran.outcomes == {"s[no-gpu]": "crashed", "s[none]": "passed"}


def test_a_thread_that_the_library_starts_runs_in_every_case(tmp_path):
    text = "env: {EAGER: thread}\ntimeout: 5\nmatrix: {n: [1, 2, 3]}\nsteps: [call: await_beat]"
    assert_all_pass(scenario(tmp_path, EAGER, text), 3)


def test_each_case_has_its_own_variables(tmp_path):
    text = """
        matrix: {value: [a, '', null]}
        env: {V: "${{ matrix.value }}"}
        steps: [{run: [sh, -c, 'echo "<${V-null}>"'], stdout: "<${{ matrix.value }}>"}]
        """
    assert_all_pass(scenario(tmp_path, text, env={"V": "outer"}, flags=["--jobs", "1"]), 3)


@pytest.mark.parametrize(("last", "outcome"), [("has_gpu", "passed"), ("spins", "hung")])
def test_daemons_that_ignore_sigterm_end_with_their_case(tmp_path, last, outcome):
    steps = f"steps: [{{call: leaves_daemons, args: [20, pids]}}, call: {last}]"
    text = (
        "---\nsteps: [run: [sh, -c, 'for p in $(cat pids); do test ! -e /proc/$p || exit; done']]"
    )
    ran = scenario(tmp_path, PREDICATES, "timeout: 0.5", steps, text, flags=["--jobs", "1"])
    assert ran.outcomes == {"s": outcome, "s #2": "passed"}
    assert len((tmp_path / "pids").read_text().split()) == 20


def test_a_case_that_keeps_forking_is_stopped(tmp_path):
    steps = "steps: [{call: leaves_daemons, args: [60, pids]}, call: spins]"
    case = scenario(tmp_path, PREDICATES, steps, flags=["--max-processes", "30"]).only
    assert case["outcome"] == "failed" and "limit of 30" in case["message"]
    assert survivors(tmp_path / "pids") == []


def test_a_case_that_kills_its_worker_is_an_error_and_the_next_one_runs(tmp_path):
    text = """
        matrix: {code: ['os.kill(os.getppid(), 9); time.sleep(100)', '1']}
        setup: import os, time
        steps: [python: "${{ matrix.code }}"]
        """
    ran = scenario(tmp_path, text, flags=["--jobs", "1"])
    assert sorted(ran.outcomes.values()) == ["error", "passed"]


def start(folder):
    (folder / "tmp").mkdir()
    variables = {**os.environ, "BUILD": str(BUILD), "TMPDIR": str(folder / "tmp")}
    command = [GPUFAULT, "test", "--jobs", "1", "--report", "report", "s.yaml"]
    return subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True)


def await_true(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("gave up waiting")


def test_a_flood_of_output_takes_little_memory(tmp_path):
    text = """
        steps:
          - run: [sh, -c, 'echo first; head -c 400000000 /dev/zero; echo last']
            stdout: (?s)^first.*last$
        ---
        timeout: 0.3
        steps: [call: floods]
        """
    write(tmp_path, text, PREDICATES)
    # A child's peak starts at its parent's size, so a small process starts the harness.
    measure = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:]); "
    measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    command = (GPUFAULT, "test", "--jobs", "1", "--report", "report", "s.yaml")
    done = run(sys.executable, "-c", measure, *command, cwd=tmp_path)
    *_, totals, peak = done.stdout.splitlines()
    assert totals == "1 passed, 1 failed, 0 skipped"
    assert int(peak) < 150_000
    assert (tmp_path / "report/results.json").stat().st_size < 20_000


STUCK = """
name: stuck
matrix: {last: [has_gpu, spins, has_gpu]}
steps:
  - {call: leaves_daemons, args: [3, pids]}
  - run: [sh, -c, 'dirname "$GPUFAULT_WORLD" > ${{ matrix.last }}']
  - call: ${{ matrix.last }}
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_ends_every_process_removes_the_folder_and_reports(tmp_path, number):
    write(tmp_path, PREDICATES, STUCK)
    with start(tmp_path) as harness:
        await_true(lambda: (tmp_path / "spins").exists())
        harness.send_signal(number)
        assert harness.communicate()[0].endswith("1 passed, 0 failed, 0 skipped\n")
    assert harness.returncode == -number
    assert survivors(tmp_path / "pids") == []
    assert not os.path.exists((tmp_path / "has_gpu").read_text().strip())
    assert list((tmp_path / "tmp").iterdir()) == []
    assert "stuck[has_gpu]" in (tmp_path / "report/results.json").read_text()
    junit = ElementTree.parse(tmp_path / "report/junit.xml").getroot()
    assert [error.get("type") for error in junit.iter("error")] == ["interrupted"]
    assert (junit.get("errors"), junit.get("tests")) == ("1", str(len(junit.findall("*/testcase"))))


@pytest.mark.parametrize(
    ("limit", "status", "says"), [(80, 0, "40 passed"), (40, 2, "raise 'ulimit -n'")]
)
def test_jobs_fit_the_limit_on_open_files(tmp_path, limit, status, says):
    write(tmp_path, f"matrix: {{n: {list(range(40))}}}", "steps: [run: ['true']]")
    script = f'ulimit -n {limit} && exec "$0" test --jobs 512 s.yaml 2>&1'
    assert says in run("sh", "-c", script, GPUFAULT, cwd=tmp_path, status=status).stdout


def test_nothing_outlives_a_harness_that_is_killed(tmp_path):
    write(tmp_path, PREDICATES, STUCK)
    with start(tmp_path) as harness:
        await_true(lambda: (tmp_path / "spins").exists())
        harness.kill()
    await_true(lambda: not survivors(tmp_path / "pids"))
