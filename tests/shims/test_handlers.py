"""The compiler holds each handler to its row, and a search finds it."""

import re

import pytest
from support import BUILD, ROOT, run

STRUCTS = """
struct extent { size_t width, height, depth; };
struct pitched_ptr { void *base; size_t pitch, width, height; };
"""


def compile_handler(library, head, structs=STRUCTS, tail=""):
    folders = (ROOT, BUILD / "gen", BUILD / "gen/libs" / library)
    handler = f"FAKE(NEEDS_DRIVER, {head}) {{ return 0; }}"
    source = "\n".join(['#include "shims/gate/fake.h"', structs, handler, tail])
    return run("gcc", "-fsyntax-only", *(f"-I{f}" for f in folders), "-xc", "-", input=source)


@pytest.mark.parametrize(
    ("library", "head"),
    [
        ("cudart-13", "cudaMalloc, void **pointer, size_t size"),
        ("cudart-13", "cudaDeviceReset, void"),
        ("cudart-13", "cudaMemset3D, struct pitched_ptr to, int value, struct extent extent"),
        ("cudart-12", "cudaMemAdvise, void *address, size_t size, int advice, int device"),
        ("cuda-1", "cuParamSetf, void *kernel, int offset, float value"),
    ],
)
def test_a_handler_that_fits_its_row_compiles(library, head):
    done = compile_handler(library, head)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("library", "head"),
    [
        ("cudart-13", "cudaMalloc, void **pointer"),
        ("cudart-13", "cudaMalloc, void **pointer, size_t size, int more"),
        ("cudart-13", "cudaMalloc, void **pointer, int size"),
        ("cudart-13", "cudaMalloc, size_t size, void **pointer"),
        ("cudart-13", "cudaMalloc, void **pointer, double size"),
        ("cudart-13", "cudaSetDevice, size_t ordinal"),
        ("cudart-13", "cudaGetDeviceCount, size_t *count"),
        ("cudart-13", "cudaDeviceReset, int ordinal"),
        ("cudart-13", "cudaMemset3D, struct extent to, int value, struct extent extent"),
        ("cudart-13", "cudaMemAdvise, void *address, size_t size, int advice, int device"),
        ("cuda-1", "cuParamSetf, void *kernel, int offset, double value"),
        ("cuda-1", "cuParamSetf, void *kernel, int offset, int value"),
    ],
)
def test_a_handler_that_differs_from_its_row_does_not(library, head):
    done = compile_handler(library, head)
    assert done.returncode != 0
    assert re.search(f"error.*{head.partition(',')[0]}", done.stderr)


def test_a_struct_of_the_wrong_size_does_not():
    head = "cudaMemset3D, struct pitched_ptr to, int value, struct extent extent"
    done = compile_handler("cudart-13", head, STRUCTS.replace(", depth", ""))
    assert "the parameters of cudaMemset3D differ from its row" in done.stderr


@pytest.mark.parametrize("name", ["hipLogsUnregisterCallback", "cudaFree"])
def test_a_handler_with_no_row_in_its_library_does_not(name):
    done = compile_handler("hip-7", f"{name}, void *handle")
    assert f"{name} has a handler and no row" in done.stderr


def test_an_alias_needs_the_same_parameters():
    head = "cudaMalloc, void **pointer, size_t size"
    assert not compile_handler(
        "cudart-13", head, tail="FAKE_ALIAS(cudaMallocHost, cudaMalloc);"
    ).stderr
    done = compile_handler("cudart-13", head, tail="FAKE_ALIAS(cudaHostAlloc, cudaMalloc);")
    assert "the parameters of cudaHostAlloc differ" in done.stderr


def test_searching_for_a_modelled_function_finds_its_handler():
    sources = "".join(path.read_text() for path in (ROOT / "shims/libs").rglob("*.[ch]"))
    listing = run("nm", *(BUILD / "lib/gpufault").glob("**/lib*.so.*"), status=0).stdout
    modelled = set(re.findall(r" [dr] handler_(\w+)", listing))
    assert {"cudaMalloc", "hipMalloc", "cuMemsetD2D16_v2", "nvmlInit_v2"} <= modelled
    # cuBLAS's forms with 64-bit sizes stand under the plain name.
    assert {name.removesuffix("_64") for name in modelled} <= set(re.findall(r"\w+", sources))


def test_no_library_can_do_a_streams_work_except_through_the_one_way():
    core = run("nm", "-D", "--defined-only", BUILD / "lib/gpufault/libgpufault-core.so").stdout
    exported = set(re.findall(r" T gpufault_(\w+)", core))
    assert {"work_copy", "work_launch"} <= exported
    assert not {name for name in exported if re.match("transfer_|skipped_|stream_admit", name)}
