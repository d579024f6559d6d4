"""The harness can fail: each way of being wrong gets its own outcome."""

import pytest
from scenario_support import PREDICATES, reproduce, scenario


@pytest.mark.parametrize(
    ("keys", "step", "outcome", "message"),
    [
        ("gpu: h100", "call: has_gpu, returns: true", "passed", ""),
        ("", "call: aborts", "crashed", "aborts died of SIGABRT"),
        ("", "call: exits", "failed", "exits ended the process with exit(0)"),
        ("timeout: 0.2", "call: spins", "hung", "spins did not end within 0.2 s"),
        ("gpu: thor", "call: major_version, returns: 10", "failed", "expected 10, got 11"),
        ("gpu: t4", "call: leaves_error", "failed", "left cudaErrorInvalidDevice pending"),
        ("gpu: t4\nallow: pending-error", "call: leaves_error", "passed", ""),
        ("gpu: t4\nfault: no-gpu", "call: leaves_error", "passed", ""),
        ("gpu: t4\nfault: cudaMalloc:error=2", "call: has_gpu", "error", "never fired"),
        ("gpu: t4\nfault: cudaMalloc:error=2\nallow: unfired-rule", "call: has_gpu", "passed", ""),
        ("gpu: t4", "call: has_gpu, calls: {cudaGet*: 2..3}", "failed", "expected 2..3, got 1"),
        ("gpu: t4", "call: has_gpu, calls: {cudaGet*: 1+, cudaMalloc: 0}", "passed", ""),
        ("", "call: overruns, args: [{out: x, size: 8}, 8]", "failed", "wrote past the 8 bytes"),
        ("", "call: greets, args: [you], stdout: 'you$', stderr: complaint", "passed", ""),
        ("", "call: greets, args: [you], stdout: complaint", "failed", 'got "hello, you"'),
        ("", "call: returns_twice, returns: 1", "passed", ""),
        ("", "run: [sh, -c, exit 3]", "failed", "expected exit status 0, got exit status 3"),
        ("", "run: [sh, -c, exit 3], exit: [1, 3]", "passed", ""),
        ("", "run: [sh, -c, kill -SEGV $$]", "crashed", "sh died of SIGSEGV"),
        ("", "run: [sh, -c, kill -SEGV $$], exit: SIGSEGV", "passed", ""),
        ("", "run: [sh, -c, trap '' TERM; kill 0]", "passed", ""),
        ("", "run: [./absent]", "error", "cannot run ./absent"),
        ("requires: absent_program", "call: aborts", "skipped", "requires absent_program"),
        ("requires: [sh, json, ./s.yaml]", "call: has_gpu", "passed", ""),
        ("xfail: a bug", "call: aborts", "xfailed", "a bug"),
        ("xfail: a bug", "call: has_gpu", "failed", "passed, but is marked xfail"),
        ("xfail: {reason: a bug, match: SIGABRT}", "call: aborts", "xfailed", "a bug"),
        ("xfail: {reason: a bug, match: SIGSEGV}", "call: aborts", "crashed", "does not match"),
        ("xfail: a bug", "run: [./absent]", "error", "cannot run"),
        ("xfail: a bug\nfault: cudaMalloc:error=2", "call: counter, returns: 2", "error", "fired"),
    ],
)
def test_a_case_gets_the_outcome_that_it_deserves(tmp_path, keys, step, outcome, message):
    ran = scenario(tmp_path, PREDICATES, keys, f"steps: [{{{step}}}]")
    assert ran.only["outcome"] == outcome, ran.stdout
    assert message in ran.only["message"]
    assert ran.status == len(ran.failures)


def test_a_failure_shows_its_line_values_calls_and_a_command_that_repeats_it(tmp_path):
    ran = scenario(
        tmp_path,
        """
        name: it's "odd" (very) $HOME
        matrix: {gpu: [thor, h100]}
        steps:
          - call: has_gpu
          - call: major_version
            returns: 9
          - run: [touch, "${{ matrix.gpu }}"]
        """,
        PREDICATES,
    )
    (failure,) = ran.failures
    assert "s.yaml:5: major_version: expected 9, got 11" in ran.stdout
    assert (failure["expected"], failure["actual"]) == ("9", "11")
    assert failure["calls"][0] == "cudaGetDeviceCount([1]) = cudaSuccess"
    assert ran.stdout.endswith("1 passed, 1 failed, 0 skipped\n")
    assert (tmp_path / "h100").exists() and not (tmp_path / "thor").exists()
    assert reproduce(tmp_path, failure).stdout.endswith("0 passed, 1 failed, 0 skipped\n")


def test_a_crash_has_a_stack_with_source_lines(tmp_path):
    stack = scenario(tmp_path, PREDICATES, "steps: [call: aborts]").only["stack"]
    assert stack[-1].startswith("aborts (predicates.c:")


@pytest.mark.parametrize(
    ("library", "message"), [("./absent.so", "cannot load"), ("libm.so.6", "does not export f")]
)
def test_a_library_or_function_that_is_not_there_is_an_error(tmp_path, library, message):
    case = scenario(tmp_path, f"library: {library}\ndeclare: int f()\nsteps: [call: f]").only
    assert case["outcome"] == "error" and message in case["message"]


def test_a_fault_step_replaces_the_faults_and_restarts_their_counts(tmp_path):
    ran = scenario(
        tmp_path,
        PREDICATES,
        """
        gpu: h100
        fault: cudaGetDeviceCount:error=cudaErrorNoDevice:when=2
        steps:
          - {call: has_gpu, returns: true}
          - {call: has_gpu, returns: false}
          - fault: cudaGetDeviceCount:error=cudaErrorNoDevice:when=2+
          - {call: has_gpu, returns: true}
          - {call: has_gpu, returns: false}
          - run: [sh, -c, 'echo "$GPUFAULT_GPU $GPUFAULT_FAULT"']
            stdout: ^h100 cudaGetDeviceCount.*2\\+$
          - fault: none
          - {call: has_gpu, returns: true}
        """,
    )
    assert ran.only["outcome"] == "passed", ran.stdout


def test_a_rule_that_a_fault_step_replaces_must_have_fired(tmp_path):
    ran = scenario(tmp_path, "steps: [fault: 'cudaMalloc:error=2', fault: none]")
    assert ran.only["outcome"] == "error" and "cudaMalloc" in ran.only["message"]


def test_each_step_is_held_to_its_own_output(tmp_path):
    ran = scenario(tmp_path, "steps: [run: [echo, one], {run: [echo, two], stdout: one}]")
    assert ran.only["outcome"] == "failed"


def test_no_skip_makes_an_absent_requirement_an_error(tmp_path):
    ran = scenario(tmp_path, "requires: pytest==0.1\nsteps: [run: ['true']]", flags=["--no-skip"])
    assert (ran.status, ran.only["outcome"]) == (1, "error")


def test_the_details_of_an_xfail_stay_out_of_a_case_name(tmp_path):
    row = "{xfail: {reason: a bug, match: status}, gpu: t4}"
    ran = scenario(tmp_path, f"name: n\nmatrix: {{include: [{row}]}}\nsteps: [run: ['false']]")
    assert (ran.only["name"], ran.only["outcome"]) == ("n[t4]", "xfailed")
