"""`missing:` takes away what it names and nothing else, and says when that was in vain."""

import sys

import pytest
from fake_support import with_cudart
from scenario_support import scenario
from support import GPUFAULT, compiled, on, real_library, run

VAIN = "had no effect"


def opening(*names):
    return (compiled("load.c", "-D_GNU_SOURCE"), "dlopen", *names)


def static_program():
    archive = real_library("libcudart_static.a")
    return compiled("load.c", "-D_GNU_SOURCE", "-DLINKED", archive, "-ldl", "-lrt", "-pthread")


def without(what, *command, **options):
    return on(f"--gpu h100 --fault missing:{what}", *command, **options)


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("libcdua.so.1", "libcuda.so.1"),
        ("libnvidia-ml.so.2", "libnvidia-ml.so.1"),
        ("libcudart.so.12", "libcudart.so.13"),
        ("libm.so.7", "libm.so.6"),
    ],
)
def test_a_library_that_nothing_asked_for_is_named_with_the_nearest(name, nearest):
    script = "import ctypes; ctypes.CDLL('libcudart.so.13'), ctypes.CDLL('libm.so.6')"
    done = without(f"library={name}", sys.executable, "-c", script, status=0)
    assert f"warning: missing:library={name} {VAIN}" in done.stderr
    assert f"did you mean '{nearest}'?" in done.stderr


def test_a_right_name_that_this_program_does_not_use_gets_no_suggestion():
    assert without("library=libnvidia-ml.so.1", "true").stderr.endswith("for that library\n")


@pytest.mark.parametrize(
    ("name", "opened"),
    [
        ("libcuda.so.1", "libcuda.so.1"),
        ("libcuda.so.1", "libcuda.so"),
        ("libcuda.so.1", "libcudart.so.13"),
        ("libnowhere.so.1", "libnowhere.so.1"),
    ],
)
def test_one_that_a_child_asked_for_is_not(name, opened):
    command = " ".join(map(str, opening(opened)))
    assert without(f"library={name}", "sh", "-c", f"{command}; true").stderr == ""


def test_replacing_the_faults_settles_those_that_end():
    load = " ".join(map(str, opening("libcuda.so.1")))
    script = f"{load}; {GPUFAULT} inject missing:library=libnvidia-ml.so.1:library=libcuda.so.1"
    done = without("library=libcuda.so.1:library=libcdua.so.1", "sh", "-c", script, status=0)
    assert [line.split()[2] for line in done.stderr.splitlines()] == [
        "missing:library=libcdua.so.1",
        "missing:library=libnvidia-ml.so.1",
    ]


def test_every_case_of_a_warm_worker_gets_the_same_warning(tmp_path):
    ran = scenario(
        tmp_path,
        """
        name: warm
        gpu: h100
        fault: missing:library=libwhileloading.so:library=libinastep.so
        matrix: {number: [1, 2, 3]}
        setup: |
          import contextlib, ctypes
          def ask(name):
              with contextlib.suppress(OSError):
                  ctypes.CDLL(name)
          ask("libwhileloading.so")
        steps:
          - python: ${{ matrix.number }} == 2 and ask("libinastep.so")
        """,
        flags=("--jobs", "1", "--python", sys.executable),
    )
    warnings = [str(case.get("warnings")) for case in ran.cases]
    assert ["libinastep.so had" in text for text in warnings] == [True, False, True]
    assert not any("libwhileloading.so had" in text for text in warnings)


def test_a_symbol_of_a_library_that_is_not_faked_can_go_missing(tmp_path):
    library, source = (
        tmp_path / "libcufile.so",
        "int cuFileRead(void) { return 0; } int cuFileWrite;",
    )
    run("gcc", "-shared", "-fPIC", "-xc", "-", "-o", library, input=source, status=0)
    script = f"""if True:
        import ctypes
        library = ctypes.CDLL("{library}")
        print(hasattr(library, "cuFileRead"), hasattr(library, "cuFileWrite"))"""
    done = without("symbol=cuFileRead", sys.executable, "-c", script, status=0)
    assert (done.stdout, done.stderr) == ("False True\n", "")


@pytest.mark.parametrize("name", ["cuFileRead", "cuptiGetVersio", "cudaNextYearsFunction"])
def test_a_symbol_that_no_library_had_is_named(name):
    assert f"missing:symbol={name} {VAIN}" in without(f"symbol={name}", "true", status=0).stderr


@pytest.mark.parametrize("what", ["library=libcudart.so.13", "symbol=cudaGetDeviceCount"])
def test_a_static_runtime_is_out_of_its_reach(what):
    assert without(what, static_program(), status=0).stdout == "0 1\n"
    without(what, with_cudart("load.c", "-DLINKED"), status=127)


def test_a_static_runtime_does_not_bring_the_missing_library_back():
    done = without("library=libcudart.so.13", static_program(), "first", "libcudart.so.13")
    assert done.stdout.startswith("0 1\nlibcudart.so.13: cannot open")
