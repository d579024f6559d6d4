"""Every route by which a program reaches a GPU library ends at the fake."""

import shutil
import sys

import pytest
from fake_support import cudart_flags, with_cudart
from support import GPUFAULT, compiled, gpufault, on, program, real_library, run

THREE = "h100:count=3"
FOUND = "0 3\n"


def loader():
    return compiled("load.c", "-D_GNU_SOURCE")


def linked(*flags):
    return with_cudart("load.c", "-DLINKED", *flags)


@pytest.fixture
def renamed(tmp_path):
    """The real runtime as a wheel's repair tool leaves it."""
    path = tmp_path / "libcudart-1a2b3c.so.13.0"
    shutil.copy(real_library("libcudart.so.13"), path)
    run(program("patchelf"), "--set-soname", path.name, path, status=0)
    return path


def test_rpath():
    assert on(THREE, linked()).stdout == FOUND


@pytest.mark.parametrize("route", ["dlopen", "deepbind", "dlmopen"])
@pytest.mark.parametrize("name", ["libcudart.so.12", "libcudart.so", "libcuda.so", "libcuda.so.1"])
def test_opening_by_name(route, name):
    assert on(THREE, loader(), route, name).stdout == FOUND


@pytest.mark.parametrize("route", ["dlopen", "deepbind"])
def test_a_renamed_library_by_absolute_path(route, renamed):
    assert on(THREE, loader(), route, renamed, "libcudart.so.13").stdout == FOUND * 2


def test_dlmopen_with_a_path_gets_past_and_is_reported():
    done = on(THREE, loader(), "dlmopen", real_library("libcudart.so.13"), status=125)
    assert "real-runtime: libcudart.so.13 was opened by dlmopen" in done.stderr


def test_a_renamed_library_as_a_dependency(renamed, tmp_path):
    copy = shutil.copy(linked(), tmp_path / "program")
    run("patchelf", "--replace-needed", "libcudart.so.13", renamed.name, copy, status=0)
    run("patchelf", "--set-rpath", tmp_path, copy, status=0)
    assert on(THREE, copy).stdout == FOUND


def test_cuda_12_and_13_share_a_process():
    assert on(THREE, loader(), "dlopen", "libcudart.so.12", "libcudart.so.13").stdout == FOUND * 2
    done = on("--gpu h100 --driver 12.4", loader(), "dlopen", "libcudart.so.12", "libcudart.so.13")
    assert done.stdout == "0 1\n35 -1\n"


@pytest.mark.parametrize("route", ["execve", "execle", "execvp", "posix_spawn", "system"])
def test_a_child_with_a_cleared_environment(route):
    assert on(THREE, loader(), route).stdout == FOUND


def test_env_i_and_python_subprocesses():
    assert on(THREE, "env", "-i", linked()).stdout == FOUND
    assert on(THREE, "env", "-i", "nvidia-smi", "-L").stdout.count("H100") == 3
    script = f"import subprocess; subprocess.run([{str(linked())!r}], env={{}})"
    assert on(THREE, sys.executable, "-c", script).stdout == FOUND


@pytest.mark.parametrize(
    ("machine", "name"),
    [
        ("mi300x", "libcuda.so.1"),
        ("--gpu h100 --fault no-driver", "libcuda.so"),
        ("--gpu h100 --fault no-nvml", "libnvidia-ml.so.1"),
        ("--gpu h100 --fault missing:library=libcudart.so.13", "libcudart.so.13"),
        ("--gpu h100 --fault missing:library=libm.so.6", "libm.so.6"),
    ],
)
def test_an_absent_library_fails_as_usual(machine, name):
    expected = f"{name}: cannot open shared object file: No such file or directory\n"
    assert on(machine, loader(), "dlopen", name).stdout == expected


def test_a_missing_library_is_named_exactly():
    machine = f"--gpu {THREE} --fault missing:library=libcuda.so"
    lines = on(machine, loader(), "dlopen", "libcuda.so", "libcuda.so.1").stdout.splitlines()
    assert "cannot open" in lines[0]
    assert lines[1] == "0 3"


def test_a_missing_symbol_stops_a_program_that_links_it():
    done = on("--gpu h100 --fault missing:symbol=cudaGetDeviceCount", linked(), status=127)
    assert "undefined symbol: cudaGetDeviceCount" in done.stderr


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_a_sanitized_program(sanitizer):
    done = on(THREE, linked(f"-fsanitize={sanitizer}"), status=0)
    assert (done.stdout, done.stderr) == (FOUND, "")


def test_the_room_for_a_sanitizer_is_not_passed_on():
    sanitized = compiled("load.c", "-D_GNU_SOURCE", "-fsanitize=thread")
    shell = on(THREE, "env", "LD_PRELOAD=libjemalloc.so.2", "sh", "-c", "echo $GLIBC_TUNABLES")
    assert on(THREE, sanitized, "execvp").stdout == FOUND
    assert shell.stdout == "\n"


def test_valgrind_still_finds_errors():
    valgrind = (program("valgrind"), "-q", "--error-exitcode=9")
    assert on(THREE, *valgrind, linked(), status=0).stdout == FOUND
    assert "Invalid read" in on(THREE, *valgrind, linked(), "overflow", status=9).stderr


def test_gdb():
    done = on(THREE, program("gdb"), "-q", "-batch", "-ex", "run", linked(), status=0)
    assert FOUND in done.stdout


def test_the_inner_of_two_runs_wins():
    inner = (GPUFAULT, "run", "--gpu", THREE, "--")
    assert on("--gpu t4 --fault no-gpu", *inner, "env", "-i", linked(), status=0).stdout == FOUND
    tools = on("t4", GPUFAULT, "run", "--gpu", "mi300x", "--", "sh", "-c", "command -v nvidia-smi")
    assert tools.stdout == ""


@pytest.mark.parametrize(
    ("machine", "present"),
    [
        ("", ""),
        ("h100", "/dev/nvidiactl /dev/nvidia0 /proc/driver/nvidia/version /usr/bin/nvidia-smi"),
        ("--gpu h100 --fault no-driver", ""),
        ("--gpu thor --fault no-driver", "/etc/nv_tegra_release"),
        ("mi300x", "/dev/kfd /opt/rocm/bin/rocminfo"),
    ],
)
def test_the_files_of_a_machine(machine, present):
    paths = "/dev/nvidiactl /dev/nvidia0 /dev/nvidia1 /proc/driver/nvidia/version /dev/kfd"
    paths += " /usr/bin/nvidia-smi /etc/nv_tegra_release /opt/rocm/bin/rocminfo"
    script = f"import os; print(*filter(os.path.exists, {paths.split()}))"
    assert on(machine, sys.executable, "-c", script).stdout.split() == present.split()


def test_the_kernel_module_has_the_drivers_version():
    done = on("--gpu h100 --driver 550.54.15", "cat", "/proc/driver/nvidia/version", status=0)
    assert "Kernel Module  550.54.15 " in done.stdout


def test_a_static_program_is_an_error_that_doctor_explains(tmp_path):
    static = compiled("visible.c", "-static")
    assert "gpufault doctor" in on("h100", static, status=125).stderr
    assert "statically linked" in gpufault("doctor", static, status=1).stdout


def test_doctor_follows_scripts_and_libraries(tmp_path):
    script = tmp_path / "script"
    script.write_text(f"#!{compiled('load.c', '-D_GNU_SOURCE', '-DLINKED', *cudart_flags())} -x\n")
    assert "intercepted: libcudart.so.13" in gpufault("doctor", script, status=0).stdout
    assert "links no GPU library" in gpufault("doctor", "true", status=0).stdout
    assert "cannot find" in gpufault("doctor", tmp_path / "absent", status=2).stderr
