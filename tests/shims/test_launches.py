"""Kernels from real compilers launch on the GPUs that could run them, and on no others."""

import pytest
from fake_support import checks, with_hip
from support import compiled, gpufault, on, program, run

GPUS = ["t4", "a100", "rtx-4090", "orin", "h100", "b200", "b300", "thor", "rtx-5090"]


def built_for(code, *flags):
    target = f"arch={code.replace('sm_', 'compute_')},code={code}"
    return compiled("launch.cu", "-gencode", target, *flags, compiler="nvcc")


def shared(code):
    return built_for(code, "-cudart", "shared")


@pytest.mark.parametrize(
    ("code", "runs_on"),
    [
        ("sm_80", ["a100", "rtx-4090"]),
        ("sm_90", ["h100"]),
        ("compute_90", ["h100", "b200", "b300", "thor", "rtx-5090"]),
        ("compute_90a", ["h100"]),
        ("sm_100f", ["b200", "b300"]),
        ("sm_100a", ["b200"]),
    ],
)
def test_code_runs_only_where_nvidia_says_it_does(code, runs_on):
    results = {gpu: on(gpu, shared(code), "print_result", status=0).stdout for gpu in GPUS}
    failure = "cudaErrorNoKernelImageForDevice\n"
    assert results == {gpu: "cudaSuccess\n" if gpu in runs_on else failure for gpu in GPUS}


@pytest.mark.parametrize(
    ("gpu", "result"),
    [
        ("edge-next-minor", "cudaSuccess"),
        ("edge-two-digit-minor", "cudaSuccess"),
        ("edge-next-major", "cudaErrorNoKernelImageForDevice"),
    ],
)
def test_a_cubin_runs_on_any_later_minor_and_on_no_later_major(gpu, result):
    assert on(gpu, shared("sm_120"), "print_result", status=0).stdout == result + "\n"


@checks("launch.cu")
def test_launch(check, machine):
    assert on(machine, shared("sm_90"), check, status=0).stderr == ""


@pytest.mark.parametrize(
    "check", ["read_result", "read_a_copy_of_the_result", "read_an_untouched_variable"]
)
def test_reading_after_a_skipped_kernel_is_reported(check):
    done = on("h100", shared("sm_90"), check, status=0)
    assert "warning: skipped-kernel: device memory was read after kernel work was" in done.stderr
    assert on("--gpu h100 --allow skipped-kernel", shared("sm_90"), check).stderr == ""


@pytest.mark.parametrize("check", ["first_use_a_managed_variable", "wait_with_a_managed_variable"])
def test_a_managed_variable_means_nothing_after_a_launch(check):
    done = on("h100", shared("sm_90"), check, status=0)
    assert "to the host after kernel work was skipped" in done.stderr
    assert f"read at {check}" in done.stderr


@pytest.mark.parametrize("check", ["variables_start_with_their_values", "launch_bounds_bind"])
def test_a_program_with_only_compressed_ptx_is_read_too(check):
    assert on("b200", shared("compute_90"), check, status=0).stderr == ""


def test_the_jit_variables_apply():
    ptx = on("h100", shared("compute_90"), "print_result", env={"CUDA_DISABLE_PTX_JIT": "1"})
    cubin = on("h100", shared("sm_90"), "print_result", env={"CUDA_FORCE_PTX_JIT": "1"})
    assert ptx.stdout == "cudaErrorJitCompilationDisabled\n"
    assert cubin.stdout == "cudaErrorNoKernelImageForDevice\n"


@pytest.mark.parametrize("flags", [(), ("-rdc=true", "-Xcompiler=-no-pie")])
def test_a_static_runtime_is_redirected(flags):
    static = built_for("sm_90", *flags)
    assert on("h100", static, "print_result", status=0).stdout == "cudaSuccess\n"
    assert on("thor", static, "print_result").stdout == "cudaErrorNoKernelImageForDevice\n"


@pytest.mark.parametrize("option", ["--strip-all", "--discard-all"])
def test_a_stripped_static_runtime_is_refused_with_the_remedy(option, tmp_path):
    stripped = tmp_path / "stripped"
    run("strip", option, built_for("sm_90"), "-o", stripped, status=0)
    assert "-cudart shared" in on("h100", stripped, "print_result", status=125).stderr
    assert "-cudart shared" in gpufault("doctor", stripped, status=1).stdout
    on("--gpu h100 --allow real-runtime", stripped, "print_result", status=0)
    reached = on("--gpu h100 --fault no-gpu", stripped, "print_result", status=0)
    assert reached.stdout == "cudaErrorNoDevice\n"


@pytest.mark.parametrize(
    ("target", "runs_on"),
    [("gfx90a", ["mi250x"]), ("gfx90a:xnack+", []), ("gfx1030", ["rx-6900-xt"])],
)
def test_a_hip_code_object_runs_only_on_its_target(target, runs_on):
    flags = ("-nogpulib", "-nogpuinc", "-fhip-new-launch-api", f"--offload-arch={target}")
    built = with_hip("launch.hip", *flags, compiler="clang++-15")
    for gpu in ("mi250x", "mi300x", "rx-6900-xt"):
        expected = "hipSuccess\n" if gpu in runs_on else "hipErrorNoBinaryForGpu\n"
        assert on(gpu, built, status=0).stdout == expected


def test_nvcc_finds_the_native_architecture(tmp_path):
    (tmp_path / "empty.cu").write_text("__global__ void work() {}\n")
    on("thor", program("nvcc"), "-arch=native", "-ptx", "empty.cu", cwd=tmp_path, status=0)
    assert ".target sm_110" in (tmp_path / "empty.ptx").read_text()


def test_cmake_finds_the_native_architecture(tmp_path):
    program("nvcc")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.24)\nproject(native CUDA)\n"
        'message(STATUS "native: ${CMAKE_CUDA_ARCHITECTURES_NATIVE}")\n'
    )
    cmake = (program("cmake"), "-S", ".", "-B", "out", "-DCMAKE_CUDA_ARCHITECTURES=native")
    assert "native: 110-real" in on("thor", *cmake, cwd=tmp_path, status=0).stdout
