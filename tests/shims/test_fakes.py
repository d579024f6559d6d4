"""The faked runtimes and driver, through the vendors' headers and beside their real libraries."""

import re
import sys

import pytest
from fake_support import (
    DRIVER_FLAGS,
    PRIVATE,
    checks,
    exports,
    real_answers,
    with_cudart,
    with_hip,
)
from support import BUILD, CUDA_INCLUDE, ROOT, compiled, on, real_library, run


@checks("runtime_checks.c")
def test_cuda_runtime(check, machine):
    on(machine, with_cudart("runtime_checks.c", "-pthread"), check, status=0)


@checks("driver_checks.c")
def test_cuda_driver(check, machine):
    on(machine, with_cudart("driver_checks.c", *DRIVER_FLAGS), check, status=0)


@checks("memory_checks.c")
def test_cuda_memory(check, machine):
    assert on(machine, with_cudart("memory_checks.c", *DRIVER_FLAGS), check, status=0).stderr == ""


def with_core(source, *flags):
    """For a program that calls the model itself, and links the core as a stand-in does."""
    headers = (f"-I{ROOT}", f"-I{BUILD / 'gen'}")
    core = (PRIVATE / "libgpufault-core.so", f"-Wl,-rpath,{PRIVATE}", "-pthread")
    return with_cudart(source, *headers, *core, *flags)


@checks("compute_checks.c")
def test_cuda_under_compute(check, machine):
    program = with_core("compute_checks.c", *DRIVER_FLAGS)
    assert on(f"--gpu {machine} --compute", program, check, status=0).stderr == ""


@pytest.mark.parametrize(
    "check",
    [
        "each_launch_does_a_job_until_its_graph_ends",
        "a_job_that_raises_leaves_nothing_known",
        "a_job_waits_behind_a_stuck_stream_and_a_wait_lends_it_the_interpreter",
    ],
)
def test_a_job_that_is_put_off(check):
    command = sys.executable, ROOT / "tests/programs/jobs.py", PRIVATE / "libgpufault-core.so"
    assert on("--gpu h100 --compute", *command, check, status=0).stderr == ""


def backlog_checks(*flags):
    return with_core("backlog_checks.c", *flags)


@checks("backlog_checks.c")
def test_cuda_backlog(check, machine):
    assert on(machine, backlog_checks(), check, status=0).stderr == ""


def test_thread_sanitizer_sees_that_a_query_waited():
    check = "a_query_that_succeeds_shows_the_works_result"
    assert on("h100", backlog_checks("-fsanitize=thread"), check, status=0).stderr == ""


def test_cuda_work_that_waits_is_skipped_in_its_turn():
    done = on("h100", backlog_checks(), "skip_in_turn")
    assert "device memory was read after kernel late was skipped" in done.stderr


@checks("hip_checks.c")
def test_hip(check, machine):
    on(machine, with_hip("hip_checks.c"), check, status=0)


def test_without_a_driver_the_runtime_prints_what_the_real_one_does():
    program = with_cudart("broken.c")
    real = real_answers(program)
    version = int(re.search(r"RuntimeGetVersion\(&value\).*; (\d+)", real)[1])
    machine = f"--gpu h100 --fault no-driver --cudart 13.{version % 1000 // 10}"
    assert on(machine, program, status=0).stdout == real


def test_with_the_stub_driver_the_runtime_prints_what_the_real_one_does(tmp_path):
    program = with_cudart("broken.c")
    (tmp_path / "libcuda.so.1").symlink_to(real_library("stubs/libcuda.so"))
    real = real_answers(program, env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert on("--gpu h100 --fault stub-driver", program, status=0).stdout == real


def test_without_a_gpu_hip_prints_what_the_real_one_does():
    program = with_hip("broken.c")
    real = real_answers(program)
    if "; 50221153" not in real:
        pytest.skip("the real HIP is not 5.2")
    assert on("--gpu mi300x --fault no-gpu", program, status=0).stdout == real


@pytest.mark.parametrize(
    ("fake", "real"),
    [
        ("libcudart.so.13", "libcudart.so.13"),
        ("driver/libcuda.so.1", "stubs/libcuda.so"),
    ],
)
def test_a_fake_has_every_real_export_under_its_real_version(fake, real):
    assert exports(real_library(real)) - exports(PRIVATE / fake) == set()


def test_hip_has_every_real_export_under_its_real_version():
    listing = run("ldd", with_hip("broken.c"), status=0).stdout
    soname, real = re.search(r"(libamdhip64\S+) => (\S+)", listing).groups()
    assert exports(real) - exports(PRIVATE / soname) == set()


def test_every_attribute_in_the_header_is_answered():
    header = (CUDA_INCLUDE / "cuda.h").read_text()
    numbers = re.findall(r"CU_DEVICE_ATTRIBUTE_\w+\s*= (\d+)", header)
    release = int(re.search(r"define CUDA_VERSION (\d+)", header)[1])
    script = f"""if True:
        import ctypes
        cuda, value = ctypes.CDLL("libcuda.so.1"), ctypes.byref(ctypes.c_int())
        cuda.cuInit(0)
        print([n for n in {numbers} if cuda.cuDeviceGetAttribute(value, int(n), 0)])"""
    machine = f"--gpu h100 --driver 13.{release % 1000 // 10}"
    assert len(numbers) > 100
    assert on(machine, sys.executable, "-c", script, status=0).stdout == "[]\n"


@pytest.mark.parametrize(
    ("fault", "cuda", "hip"),
    [
        ("no-gpu", 100, 100),
        ("no-driver", 35, 100),
        ("stub-driver", 34, 100),
        ("old-driver", 35, 100),
        ("driver-mismatch", 803, 100),
        ("system-not-ready", 802, 100),
        ("unknown-error", 999, 999),
        ("gpu-lost", 999, 999),
    ],
)
def test_a_named_fault_gives_each_runtime_its_error(fault, cuda, hip):
    program = compiled("visible.c")
    assert on(f"--gpu h100 --fault {fault}", program).stdout == f"error {cuda}\n"
    assert on(f"--gpu mi300x --fault {fault}", program, "hip").stdout == f"error {hip}\n"


@pytest.mark.parametrize(("major", "kept"), [(6, 0), (7, 101)])
def test_only_hip_7_keeps_an_error_past_a_success(major, kept):
    script = f"""if True:
        import ctypes
        hip = ctypes.CDLL("libamdhip64.so.{major}")
        print(hip.hipSetDevice(5), hip.hipSetDevice(0), hip.hipGetLastError())"""
    assert on("mi300x", sys.executable, "-c", script).stdout == f"101 0 {kept}\n"


def test_a_function_that_is_not_modelled_fails_and_is_named():
    script = "import ctypes; print(ctypes.CDLL('libcudart.so.12').cudaDestroyExternalMemory(0))"
    done = on("h100", sys.executable, "-c", script, status=0)
    assert done.stdout == "801\n"
    assert re.search("warning: not modelled.*cudaDestroyExternalMemory", done.stderr)


def test_a_ctypes_script_gets_the_drivers_first_forms():
    script = """if True:
        from ctypes import *
        cuda, context, size = CDLL("libcuda.so.1"), c_void_p(), c_size_t()
        print(cuda.cuInit(0), cuda.cuDeviceTotalMem(byref(size), 0), size.value)
        print(cuda.cuCtxCreate(byref(context), 0, 1), cuda.cuMemGetInfo(None, byref(size)))
        print(size.value, cuda.cuCtxDetach(context), cuda.cuCtxSynchronize())"""
    done = on("h100+t4:memory=1GiB", sys.executable, "-c", script, status=0)
    assert done.stdout == f"0 0 {2**32 - 1}\n0 0\n{2**30} 0 201\n"


def test_hip_hands_out_its_functions_by_name_and_version():
    script = """if True:
        from ctypes import *
        hip, found, status = CDLL("libamdhip64.so.7"), c_void_p(), c_int()
        def find(name, version):
            error = hip.hipGetProcAddress(name, byref(found), version, 0, byref(status))
            return error, status.value, found.value
        def export(name):
            return 0, 0, cast(hip[name], c_void_p).value
        assert find(b"hipGetDeviceProperties", 700) == export("hipGetDevicePropertiesR0600")
        assert find(b"hipGetDeviceProperties", 507) == export("hipGetDeviceProperties")
        assert find(b"hipFree", 700) == find(b"hipNothing", 700) == (1, 1, None)
        assert (hip.hipSetDevice(1), hip.hipGetStreamDeviceId(None)) == (0, 1)"""
    machine = "--gpu mi300x:count=2 --fault missing:symbol=hipFree"
    on(machine, sys.executable, "-c", script, status=0)


def test_a_misspelt_missing_symbol_is_refused_unless_it_is_another_librarys():
    done = on("--fault missing:symbol=cuInitt", "true", status=125)
    assert "did you mean 'cuInit'" in done.stderr
    on("--fault missing:symbol=cublasCreate_v2", "true", status=0)


def in_a_context(call):
    script = f"""if True:
        from ctypes import *
        cuda, word, memory = CDLL("libcuda.so.1"), c_size_t(), c_void_p()
        cuda.cuInit(0), cuda.cuCtxCreate_v2(byref(word), 0, 0), cuda.cuMemAlloc_v2(byref(memory), 8)
        print(cuda.{call})"""
    return sys.executable, "-c", script


@pytest.mark.parametrize(
    ("call", "named"),
    [
        ("cuCtxGetLimit(byref(word), 8)", "limit 8"),
        ("cuPointerGetAttribute(byref(word), 5, memory)", "attribute 5 of a pointer"),
        ("cuMemGetAllocationGranularity(byref(word), (c_int * 8)(1, 0, 3), 0)", "on the host"),
        ("cuCtxCreate_v4(byref(word), (c_size_t * 3)(1, 1), 0, 0)", "execution affinity"),
    ],
)
def test_an_argument_that_is_not_modelled_is_named(call, named):
    done = on("--gpu h100 --deny not-modelled", *in_a_context(call), status=125)
    assert done.stdout == "801\n"
    assert named in done.stderr


@pytest.mark.parametrize(
    ("call", "refusal"),
    [
        ("cuCtxGetLimit(byref(word), 10)", 215),
        ("cuMemGetAllocationGranularity(byref(word), (c_int * 8)(1, 0, 6), 0)", 1),
        ("cuMemPoolCreate(byref(word), (c_int * 22)(1, 0, 6))", 1),
    ],
)
def test_a_new_argument_is_the_programs_mistake_only_on_a_driver_that_lacks_it(call, refusal):
    old = on("--gpu h100 --driver 13.3 --deny not-modelled", *in_a_context(call), status=0)
    new = on("--gpu h100 --driver 13.4 --deny not-modelled", *in_a_context(call), status=125)
    assert (old.stdout, new.stdout) == (f"{refusal}\n", "801\n")
