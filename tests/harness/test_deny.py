"""--deny makes a warning a finding, in every command."""

import sys

import pytest
from scenario_support import reported, reproduce, scenario, write
from support import on

UNMODELLED = (
    sys.executable,
    "-Sc",
    "import ctypes; cudart = ctypes.CDLL('libcudart.so.13'); cudart.cudaSetDevice(0); "
    "cudart.cudaDeviceFlushGPUDirectRDMAWrites(0, 100)",
)


@pytest.mark.parametrize(
    ("flags", "status", "says"),
    [
        ("", 0, "warning: not modelled"),
        ("--deny skipped-kernel", 0, "warning: not modelled"),
        ("--deny skipped-kernel,not-modelled", 125, "error: not modelled"),
        ("--deny not-modelled --allow not-modelled", 0, ""),
        ("--deny not-modeled", 125, "did you mean 'not-modelled'"),
    ],
)
def test_run_fails_on_what_is_denied_and_not_allowed(flags, status, says):
    errors = on(f"--gpu t4 {flags}", *UNMODELLED, status=status).stderr
    assert says in errors and bool(says) == bool(errors)


@pytest.mark.parametrize("command", ["matrix", "sweep"])
def test_a_denied_warning_fails_a_case_and_its_reproduce_command(tmp_path, command):
    ran = reported(tmp_path, command, "--gpu", "t4", "--deny", "not-modelled", "--", *UNMODELLED)
    assert (ran.status, ran.only["outcome"]) == (1, "error")
    assert "cudaDeviceFlushGPUDirectRDMAWrites" in ran.only["message"]
    assert reproduce(tmp_path, ran.only).returncode == 125


def test_a_scenario_may_allow_what_the_command_denies(tmp_path):
    text = f"gpu: t4\nsteps: [run: {list(UNMODELLED)}]"
    flags = ["--deny", "not-modelled"]
    denied = scenario(tmp_path, text, flags=flags).only
    assert denied["outcome"] == "error" and reproduce(tmp_path, denied).returncode == 1
    assert scenario(tmp_path, "allow: not-modelled", text, flags=flags).status == 0


LIBRARY = """\
from ctypes import *
cuda = CDLL("libcuda.so.1")
PTX = b".version 7.0\\n.target sm_75\\n.address_size 64\\n.visible .entry nothing() { ret; }"
def result():
    context, module, kernel, memory = (c_void_p() for _ in range(4))
    assert not cuda.cuInit(0) and not cuda.cuCtxCreate_v2(byref(context), 0, 0)
    assert not cuda.cuModuleLoadData(byref(module), PTX)
    assert not cuda.cuModuleGetFunction(byref(kernel), module, b"nothing")
    assert not cuda.cuMemAlloc_v2(byref(memory), 4)
    assert not cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None)
    cuda.cuMemcpyDtoH_v2(byref(c_int()), memory, 4)
"""


READS_RESULT = (sys.executable, "-Sc", LIBRARY + "result()")


def test_under_compute_a_skipped_kernel_is_a_finding_unless_allowed():
    errors = on("--gpu t4 --compute", *READS_RESULT, status=125).stderr
    assert "error: skipped-kernel: " in errors and "no operator of Python's torch" in errors
    assert not on("--gpu t4 --compute --allow skipped-kernel", *READS_RESULT, status=0).stderr


@pytest.mark.parametrize("command", ["matrix", "sweep"])
def test_under_compute_a_skipped_kernel_fails_a_case_and_its_reproduce_command(tmp_path, command):
    ran = reported(tmp_path, command, "--gpu", "t4", "--compute", "--", *READS_RESULT)
    assert ran.only["outcome"] == "error" and "skipped-kernel: " in ran.only["message"]
    assert reproduce(tmp_path, ran.only).returncode == 125


def test_a_skipped_kernel_names_the_line_outside_installed_packages(tmp_path):
    write(tmp_path, LIBRARY, name="site-packages/library.py")
    write(tmp_path, "import library\n\nlibrary.result()", name="app.py")
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": "site-packages"}}
    done = on("--gpu t4 --deny skipped-kernel", sys.executable, "app.py", status=125, **options)
    assert done.stderr.endswith("; read at app.py:3\n")
    steps = """
        matrix: {gpu: [t4, a100, h100]}
        env: {PYTHONPATH: site-packages}
        setup: import library
        steps: [python: library.result()]
        """
    ran = scenario(tmp_path, steps, flags=["--python", sys.executable, "--jobs", "1"])
    assert [case["message"].split("; ")[-1] for case in ran.failures] == ["read at s.yaml:4"] * 3
