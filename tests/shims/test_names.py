"""The names inside the fakes are not the program's, which may use any of them for itself."""

import sys

from support import BUILD, on, run

# As vLLM's kernels have a variable `device_properties`.
LIBRARY = """
int cudaStreamCreate(void **);
int device_properties = 7;
int stream_create(void) { return 99; }
int ask(void) { void *stream; return cudaStreamCreate(&stream) ?: device_properties; }
"""


def test_the_core_exports_only_names_with_our_prefix():
    core = BUILD / "lib/gpufault/libgpufault-core.so"
    names = run("nm", "-Dj", "--defined-only", core, status=0).stdout.split()
    assert "gpufault_gate_call" in names
    # The underscores are the linker's and the sanitizers'.
    assert [name for name in names if not name.startswith(("gpufault_", "_"))] == []


def test_a_library_keeps_its_own_names_whether_it_loads_before_a_fake_or_after(tmp_path):
    library = tmp_path / "libown.so"
    run("gcc", "-shared", "-fPIC", "-o", library, "-xc", "-", input=LIBRARY, status=0)
    load = "CDLL('libcudart.so.13', RTLD_GLOBAL)"
    own = f"own = CDLL(None); own.dlopen(b'{library}', RTLD_GLOBAL | 1)"
    for first, second in ((load, own), (own, load)):
        script = f"from ctypes import *; {first}; {second}; print(own.ask())"
        assert on("h100", sys.executable, "-c", script, status=0).stdout == "7\n"
