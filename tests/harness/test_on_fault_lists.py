"""Any one entry of an `on_fault` list will do, and nothing else."""

import sys

import pytest
from scenario_support import scenario

SWEPT = "gpu: t4\nsweep: true"
# The count's error, which is 0 in a clean run.
ASK = 'ctypes.CDLL("libcudart.so.13").cudaGetDeviceCount(ctypes.byref(ctypes.c_int()))'


def failures(folder, *parts):
    """The messages of the cases that failed when their first call did, by its error."""
    flags = ["--python", sys.executable, "--filter", r"^s$|when=1\]$"]
    ran = scenario(folder, SWEPT, *parts, flags=flags)
    assert len(ran.cases) > 3, ran.stdout + ran.stderr
    return {case["faults"][0].split("=")[1].split(":")[0]: case["message"] for case in ran.failures}


def test_a_python_step_may_return_or_raise_what_any_entry_says(tmp_path):
    text = f"""
        setup: import ctypes
        steps:
          - python: '{{0: "cuda", 35: "cuda", 100: "cpu"}}[{ASK}]'
            returns: cuda
            on_fault: ENTRIES
        """
    wrong = failures(tmp_path, text.replace("ENTRIES", "[returns: cuda, returns: cpu]"))
    assert wrong == {
        "cudaErrorUnknown": "the Python step: expected 'cuda' or 'cpu' under the fault, "
        "got KeyError: 999"
    }
    entries = (
        "[{raises: KeyError, match: other}, {raises: LookupError, match: '999'}, returns: cpu]"
    )
    wrong = failures(tmp_path, text.replace("ENTRIES", entries))
    assert list(wrong) == ["cudaErrorInsufficientDriver"]
    assert wrong["cudaErrorInsufficientDriver"].splitlines()[::3] == [
        "the Python step met none of the 3 entries of its on_fault",
        "3. the Python step: expected 'cpu' under the fault, got 'cuda'",
    ]


def test_each_entry_of_a_call_is_held_to_its_own_outputs_and_counts(tmp_path):
    text = """
        library: libcudart.so.13
        allow: pending-error
        declare: cudaError_t cudaGetDeviceCount(int *)
        steps:
          - call: cudaGetDeviceCount
            args: [out: n]
            outputs: {n: 1}
            calls: {cudaGetDeviceCount: 1}
            on_fault:
              - {returns: cudaErrorNoDevice, outputs: {n: 0}, calls: {cudaFree: 0}}
              - {returns: cudaErrorUnknown, outputs: {n: 7}}
              - {returns: cudaErrorUnknown, calls: {cudaGetDeviceCount: 2}}
              - returns: cudaErrorInsufficientDriver
                outputs: {n: 0}
                calls: {cudaGetDeviceCount: 1}
        """
    wrong = failures(tmp_path, text)
    assert list(wrong) == ["cudaErrorUnknown"]
    assert wrong["cudaErrorUnknown"].splitlines()[2:4] == [
        "2. n of cudaGetDeviceCount: expected 7 under the fault, got 0",
        "3. calls to cudaGetDeviceCount: expected 2 under the fault, got 1",
    ]


def test_a_command_must_meet_one_entry_whole(tmp_path):
    code = (
        f"import ctypes, os; e = {ASK}; print(e, flush=True); e == 35 and os.abort(); exit(e > 0)"
    )
    text = f"""
        steps:
          - run: [{sys.executable}, -c, '{code}']
            on_fault: ENTRIES
        """
    entries = "[{exit: 0, stdout: '999'}, {exit: 1, stdout: '100'}, {exit: SIGABRT}]"
    assert list(failures(tmp_path, text.replace("ENTRIES", entries))) == ["cudaErrorUnknown"]
    wrong = failures(tmp_path, text.replace("ENTRIES", "[exit: 0, exit: 1]"))
    assert wrong == {"cudaErrorInsufficientDriver": f"{sys.executable} died of SIGABRT"}


def test_a_later_step_may_meet_its_own_expectations_or_any_entry(tmp_path):
    steps = f"""
        setup: import ctypes
        steps:
          - python: 'error = {ASK}'
          - {{python: error, returns: 0, on_fault: [returns: 35, returns: 100]}}
        """
    assert list(failures(tmp_path, steps)) == ["cudaErrorUnknown"]


@pytest.mark.parametrize("entries", ["{returns: 1}", "[returns: 1]"])
def test_a_list_of_one_is_that_mapping(tmp_path, entries):
    steps = f"setup: import ctypes\nsteps: [{{python: '{ASK}', on_fault: {entries}}}]"
    wrong = failures(tmp_path, steps)
    assert wrong["cudaErrorNoDevice"] == "the Python step: expected 1 under the fault, got 100"


def test_a_value_that_some_entry_equals_is_never_shown(tmp_path):
    """Showing a tensor would make GPU calls of its own."""
    text = f"""
        setup: |
          import ctypes, os
          class Tensor:
              def tolist(self): return {ASK} == 0
              def __repr__(self): os.abort()
        steps: [{{python: Tensor(), returns: true, on_fault: [returns: true, returns: false]}}]
        """
    assert failures(tmp_path, text) == {}


@pytest.mark.parametrize(("answer", "is_suggested"), [("'cuda'", True), ("error or 'cuda'", False)])
def test_a_list_is_suggested_where_the_normal_answer_fails(tmp_path, answer, is_suggested):
    text = f"""
        setup: import ctypes
        steps:
          - python: error = {ASK}; {answer}
            returns: cuda
            on_fault: {{returns: cpu}}
        """
    ran = scenario(tmp_path, SWEPT, text, flags=["--python", sys.executable])
    assert {case["expected"] for case in ran.failures} == {"'cpu'"}
    assert ran.stderr.count("make on_fault a list") == is_suggested
