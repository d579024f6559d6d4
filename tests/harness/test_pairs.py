"""`--depth 2` sweeps the code that only a fault reaches."""

import re
import subprocess
import sys

import pytest
from made_reports import results
from scenario_support import SUBJECTS, reported, reproduce, scenario, write
from support import GPUFAULT, ROOT, gpufault

FALLBACK = SUBJECTS / "fallback"
ALLOCATIONS = "--functions=cudaMalloc,cudaHostAlloc"


def line_of(comment):
    lines = (ROOT / "tests/subjects/fallback.c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if comment in line)


def sweep(folder, *arguments):
    return reported(folder, "sweep", "--gpu", "h100", "--depth", "2", *arguments)


def functions(cases):
    return {tuple(fault.split(":")[0] for fault in case["faults"]) for case in cases}


def test_an_unchecked_fallback_needs_a_pair_and_is_one_finding(tmp_path):
    gpufault("sweep", "--gpu", "h100", FALLBACK, "fallback", status=0)
    ran = sweep(tmp_path, FALLBACK, "fallback")
    assert ran.status == 1 and len(re.findall("^CRASHED", ran.stdout, re.M)) == 1
    assert functions(ran.failures) == {("cudaMalloc", "cudaHostAlloc")}
    case = ran.failures[0]
    assert case["name"] == "fallback[h100][{}][{}]".format(*case["faults"])
    assert case["stack"][0] == f"fall_back (fallback.c:{line_of('crashes here')})"
    assert case["fault_stack"][0] == f"fall_back (fallback.c:{line_of('the second fails')})"
    assert reproduce(tmp_path, case).returncode in (-11, 139)


@pytest.mark.parametrize("command", [[FALLBACK, "thread"], ["sh", "-c", f"{FALLBACK} fallback; :"]])
def test_a_pair_is_found_in_a_thread_and_in_a_child(tmp_path, command):
    ran = sweep(tmp_path, ALLOCATIONS, *command)
    assert {case["fault_stack"][0].split()[0] for case in ran.failures} == {"fall_back"}


def test_only_new_calls_are_swept_and_sound_code_passes(tmp_path):
    ran = sweep(tmp_path, FALLBACK)
    assert set(ran.outcomes.values()) == {"passed"} and ran.status == 0
    assert {pair for pair in functions(ran.cases) if len(pair) == 2} == {
        ("cudaSetDevice", "cudaDeviceReset"),
        ("cudaGetDeviceCount", "cudaDeviceReset"),
        ("cudaMalloc", "cudaHostAlloc"),
    }


def test_the_same_clean_up_is_swept_for_each_call_that_leads_to_it(tmp_path):
    ran = sweep(tmp_path, FALLBACK, "clean-up")
    assert functions(ran.failures) == {("cudaGetDeviceCount", "cudaDeviceReset")}


def test_a_retry_from_the_same_site_is_new(tmp_path):
    ran = sweep(tmp_path, FALLBACK, "retry")
    assert ("cudaMallocHost", "cudaMallocHost") in functions(ran.cases)
    assert not any(case["faults"][0].endswith("+") for case in ran.cases if case["faults"][1:])


@pytest.mark.parametrize("arguments", [[FALLBACK, "single"], ["--expect-exit=0", FALLBACK]])
def test_what_a_single_fault_shows_is_not_reported_again(tmp_path, arguments):
    ran = sweep(tmp_path, "--no-skip", *arguments)
    repeats = [case for case in ran.cases if case["outcome"] == "xfailed"]
    assert {second for _, second in functions(repeats)} == {"cudaDeviceReset"}
    assert not any("cudaDeviceReset" in pair for pair in functions(ran.failures))
    assert ("cudaSetDevice",) in functions(ran.failures)
    assert "xfailed: a single fault shows this too" in ran.stdout


def test_errors_that_lead_to_the_same_calls_are_left_out_aloud_unless_all_are_wanted(tmp_path):
    few = sweep(tmp_path, ALLOCATIONS, FALLBACK, "one-error")
    assert re.search(
        r"left out the pairs of each first fault \(\d+ in all\).*--per-site all", few.stderr
    )
    every = sweep(tmp_path, ALLOCATIONS, "--per-site=all", FALLBACK, "one-error")
    assert (few.status, every.status) == (0, 1) and "left out" not in every.stderr


def test_a_program_without_such_code_is_told_so(tmp_path):
    ran = sweep(tmp_path, "--functions=cudaSetDevice", FALLBACK)
    assert ran.status == 0 and "so there are no pairs" in ran.stderr


def test_jobs_shards_lists_and_filters_agree(tmp_path):
    command = ALLOCATIONS, FALLBACK, "fallback"
    whole = sweep(tmp_path, "--jobs=1", *command)
    assert sweep(tmp_path, "--jobs=4", *command).cases == whole.cases
    assert sorted(sweep(tmp_path, "--list", *command).stdout.split()) == sorted(whole.outcomes)
    last = whole.failures[-1]
    assert sweep(tmp_path, "--filter", re.escape(last["name"]), *command).cases == [last]
    for i in "12":
        sweep(tmp_path, f"--shard={i}/2", f"--report={i}", *command)
    gpufault("merge", "--report=merged", "1", "2", cwd=tmp_path, status=1)
    assert results(tmp_path / "merged")["cases"] == whole.cases
    sweep(tmp_path, "--shard=2/2", "--report=2", "--depth=1", *command)
    refused = gpufault("merge", "--report=merged", "1", "2", cwd=tmp_path, status=2)
    assert "other cases or options" in refused.stderr


CTYPES = """
    gpu: h100
    sweep: true
    setup: |
      import ctypes
      cudart = ctypes.CDLL("libcudart.so.13")
      def takes():
          return cudart.cudaMalloc(ctypes.byref(ctypes.c_void_p()), 4) == 0
    """
PYTHON = ["--depth=2", "--python", sys.executable]


def test_a_fallback_through_ctypes_is_found_though_its_calls_look_like_the_clean_ones(tmp_path):
    steps = """
        steps:
          - python: |
              if takes():
                  takes()
              elif not takes() and takes():
                  raise MemoryError
        """
    assert scenario(tmp_path, CTYPES, steps, flags=PYTHON[1:]).status == 0
    ran = scenario(tmp_path, CTYPES, steps, flags=PYTHON)
    assert functions(ran.failures) == {("cudaMalloc", "cudaMalloc")}
    assert reproduce(tmp_path, ran.failures[0]).stdout.endswith("0 passed, 1 failed, 0 skipped\n")


def test_a_helper_that_raises_every_error_is_a_repeat_only_from_the_same_caller(tmp_path):
    code = """
        import ctypes
        cudart, out = ctypes.CDLL("libcudart.so.13"), ctypes.byref(ctypes.c_void_p())
        def check(error):
            if error:
                raise RuntimeError(error)
        if cudart.cudaMalloc(out, 4):
            check(cudart.cudaHostAlloc(out, 4, 0))
        check(cudart.cudaMalloc(out, 4))
        """
    write(tmp_path, code, name="app.py")
    flags = ALLOCATIONS, "--expect-exit=0", r"--filter=\]\[.*\]\[.*Allocation:when=\d\]"
    ran = sweep(tmp_path, *flags, sys.executable, "-S", "app.py")
    assert functions(ran.failures) == {("cudaMalloc", "cudaHostAlloc")}
    repeats = [case for case in ran.cases if case["outcome"] == "xfailed"]
    assert functions(repeats) == {("cudaMalloc", "cudaMalloc")}


def test_each_fault_of_a_pair_counts_in_its_own_step_and_outlasts_fault_steps(tmp_path):
    steps = """
        steps:
          - {python: takes(), returns: true, on_fault: {returns: false}}
          - fault: no-nvml
          - {python: takes(), returns: true, on_fault: {returns: false}}
          - {python: takes(), returns: true, on_fault: {returns: false}}
        """
    ran = scenario(tmp_path, CTYPES, steps, flags=[*PYTHON, "--no-skip"])
    assert set(ran.outcomes.values()) == {"passed"}, ran.stdout
    assert any(re.search(r"when=1\]\[.*when=3\]", name) for name in ran.outcomes)


def test_a_long_second_level_says_so_before_it_starts(tmp_path):
    command = "sweep", "--gpu=t4", "--depth=2", "--per-site=all", FALLBACK, "many"
    with subprocess.Popen([GPUFAULT, *command], cwd=tmp_path, stderr=-1, text=True) as running:
        said = next(line for line in running.stderr if "left" not in line)
        running.terminate()
    assert re.search(r"second level of .* takes \d{4} runs, which is more than 1000", said)


def test_the_second_levels_of_several_scenarios_count_together(tmp_path):
    cases = "matrix: {gpu: [t4, a100, h100, thor]}\nsweep: true"
    write(tmp_path, cases, f"steps: [run: [{FALLBACK}, many]]")
    command = "test", "--depth=2", "--per-site=50", "--functions=cudaSetDevice,cudaMallocHost", "."
    with subprocess.Popen([GPUFAULT, *command], cwd=tmp_path, stderr=-1, text=True) as running:
        said = next(line for line in running.stderr if "left" not in line)
        running.terminate()
    assert re.search(r"takes \d{3} runs, and \d{4} with those before it, which is more than", said)


@pytest.mark.parametrize("depth", ["0", "3", "two", "", "-1", "2.0"])
def test_another_depth_is_refused(depth):
    done = gpufault("sweep", "--gpu", "t4", f"--depth={depth}", FALLBACK, status=2)
    assert f"--depth takes 1, or 2 for pairs of faults, not '{depth}'" in done.stderr
