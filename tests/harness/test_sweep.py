"""A sweep finds planted bugs, and none where there are none."""

import re
import sys

import pytest
from scenario_support import PREDICATES, SUBJECTS, reported, reproduce, scenario, write
from support import DEVCAP, ROOT, gpufault

PLANTED, FIXED = SUBJECTS / "planted", SUBJECTS / "planted-fixed"


def planted_line(comment):
    lines = (ROOT / "tests/subjects/planted.c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if comment in line)


def sweep(folder, *arguments):
    return reported(folder, "sweep", "--gpu", "h100", *arguments)


def test_an_unchecked_third_call_is_one_finding_with_both_places(tmp_path):
    ran = sweep(tmp_path, "--", PLANTED)
    crash, call = planted_line("crashes here"), planted_line("fails here")
    assert ran.status == 1 and len(ran.failures) >= 2
    assert len(re.findall("^CRASHED", ran.stdout, re.M)) == 1
    for case in ran.failures:
        assert case["faults"][0].startswith("cudaMallocHost:error=")
        assert "SIGSEGV" in case["message"]
        assert case["stack"] == [f"fill (planted.c:{crash})", case["stack"][1]]
        assert case["fault_stack"] == [f"main (planted.c:{call})"]
    assert reproduce(tmp_path, ran.failures[0]).returncode in (-11, 139)


def test_a_wrong_answer_under_one_error_is_found(tmp_path):
    ran = sweep(tmp_path, "--expect-exit", "1", "--functions", "cudaGet*", "--", PLANTED)
    assert [case["faults"] for case in ran.failures] == [
        ["cudaGetDeviceCount:error=cudaErrorInsufficientDriver:when=1+"],
        ["cudaGetDeviceCount:error=cudaErrorInsufficientDriver:when=1"],
    ]


def test_functions_that_the_command_never_calls_are_named_as_the_cause(tmp_path):
    ran = sweep(tmp_path, "--functions", "nvml*", "--", PLANTED)
    assert ran.status == 2 and "made no call that --functions names" in ran.stderr


def test_the_corrected_program_has_no_finding(tmp_path):
    ran = sweep(tmp_path, "--expect-exit", "1", "--", FIXED)
    swept = {fault.split(":")[0] for case in ran.cases for fault in case["faults"]}
    assert set(ran.outcomes.values()) == {"passed"} and ran.status == 0
    assert swept == {
        "cudaGetDeviceCount",
        "cudaSetDevice",
        "cudaMallocHost",
        "cudaDeviceGetAttribute",
    }


@pytest.mark.parametrize("gpu", ["thor", "h100:count=2+t4", "mi300x"])
def test_libdevcap_has_no_finding(tmp_path, gpu):
    ran = reported(tmp_path, "sweep", "--gpu", gpu, "--per-site", "all", "--", DEVCAP, "info")
    assert set(ran.outcomes.values()) == {"passed"} and len(ran.cases) > 10, ran.stdout


@pytest.mark.parametrize(("flags", "most"), [([], 3), (["--per-site", "all"], 8)])
def test_only_the_first_calls_of_a_site_are_swept_and_the_rest_are_counted(tmp_path, flags, most):
    ran = reported(tmp_path, "sweep", "--gpu", "t4:count=8", *flags, "--", FIXED)
    assert max(int(n) for n in re.findall(r"when=(\d+)", " ".join(ran.outcomes))) == most
    assert ("left out 5 of 11 GPU calls" in ran.stderr) == (most == 3)


def test_calls_that_differ_between_runs_are_pointed_out(tmp_path):
    script = f"echo >> runs; test $(wc -l < runs) != 2 || {FIXED}"
    ran = sweep(tmp_path, "--", "sh", "-c", script)
    assert "the GPU calls differ between runs: 0 and then 1 of" in ran.stderr
    assert list(ran.outcomes.values()).count("skipped") == len(ran.cases) - 1 > 0


@pytest.mark.parametrize(
    ("command", "message"),
    [("false", "needs a clean run that exits 0"), ("true", "no GPU call"), ("./x", "cannot run")],
)
def test_a_command_that_cannot_be_swept_exits_2(command, message):
    assert message in gpufault("sweep", "--gpu", "t4", "--", command, status=2).stderr


def test_the_shards_of_a_sweep_are_the_whole_sweep(tmp_path):
    whole = gpufault("sweep", "--gpu", "h100", "--list", "--", FIXED, status=0).stdout.split()
    shards = [list(sweep(tmp_path, "--shard", f"{i}/3", FIXED).outcomes) for i in (1, 2, 3)]
    assert all(shards) and sorted(sum(shards, [])) == sorted(whole)


SWEPT = "gpu: h100\nsweep: true"


def test_a_swept_step_is_held_to_its_on_fault(tmp_path):
    steps = """
        matrix: {function: [has_gpu, trusts_other_errors]}
        steps: [{call: "${{ matrix.function }}", returns: true, on_fault: {returns: false}}]
        """
    ran = scenario(tmp_path, PREDICATES, SWEPT, steps)
    assert {case["name"] for case in ran.failures} == {
        f"s[trusts_other_errors][cudaGetDeviceCount:error=cudaErrorUnknown:when={when}]"
        for when in ("1", "1+")
    }
    assert reproduce(tmp_path, ran.failures[0]).stdout.endswith("0 passed, 1 failed, 0 skipped\n")


def test_without_on_fault_a_swept_step_need_only_survive(tmp_path):
    steps = """
        matrix: {function: [has_gpu, aborts]}
        steps: [{call: "${{ matrix.function }}", returns: true}]
        """
    ran = scenario(tmp_path, PREDICATES, SWEPT, steps)
    for name, outcome in ran.outcomes.items():
        assert outcome == ("crashed" if name.startswith("s[aborts][") else "passed")
    assert ran.failures


def test_later_steps_meet_either_expectation_and_the_count_outlasts_fault_steps(tmp_path):
    steps = """
        steps:
          - {call: has_gpu, returns: true, on_fault: {returns: false}}
          - fault: no-nvml
          - {call: has_gpu, returns: true, on_fault: {returns: false}}
          - {call: counter, returns: 1, on_fault: {returns: 5}}
        """
    ran = scenario(tmp_path, PREDICATES, SWEPT, steps, flags=["--no-skip"])
    assert ran.status == 0, ran.stdout
    assert any(name.endswith("when=2]") for name in ran.outcomes)


def test_python_exceptions_are_grouped_by_where_they_were_raised(tmp_path):
    module = """
        import ctypes
        cudart = ctypes.CDLL("libcudart.so.13")
        def share():
            count = ctypes.c_int(0)
            cudart.cudaGetDeviceCount(ctypes.byref(count))
            return 1 / count.value
        """
    write(tmp_path, module, name="careless.py")
    text = "setup: import careless\nsteps: [python: careless.share()]"
    ran = scenario(tmp_path, SWEPT, text, flags=["--python", sys.executable])
    causes = {case["cause"] for case in ran.failures}
    assert causes == {"ZeroDivisionError in share (careless.py:6)"}


def test_two_runs_give_the_same_report_whatever_their_addresses_and_jobs(tmp_path):
    steps = """
        library: libcudart.so.13
        declare: ['int cudaMallocHost(void **, size_t)', int cudaFreeHost(void *)]
        steps:
          - {call: cudaMallocHost, args: [out: block, 8]}
          - {call: cudaFreeHost, args: [ref: block]}
        """
    one, other = (scenario(tmp_path, SWEPT, steps, flags=["--jobs", n]) for n in "13")
    assert one.cases == other.cases
    assert "cudaMallocHost([p1], 8) = cudaSuccess" in one.failures[0]["calls"]
