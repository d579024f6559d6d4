"""libdevcap as a whole: its interface, its command line, and running out of memory."""

import re

import pytest
from support import BUILD, DEVCAP, ROOT, gpufault, run

HEADERS = sorted(ROOT.glob("src/include/devcap/*.h"))


def test_the_library_exports_what_its_headers_declare_and_links_no_gpu_library():
    declared = {
        name
        for header in HEADERS
        for name in re.findall(r"^DEVCAP_API [^(]*?(\w+)\(", header.read_text(), re.M)
    }
    library = BUILD / "lib/libdevcap.so"
    symbols = run("nm", "-D", "--defined-only", "--format=just-symbols", library, status=0).stdout
    assert {
        name for name in symbols.split() if not re.match("__gcov|mangle_path", name)
    } == declared
    dynamic = run("readelf", "-d", library, status=0).stdout
    assert "[libdevcap.so.0]" in dynamic and not re.search("libcuda|libnvrtc|hip64", dynamic)


@pytest.mark.parametrize("compiler", [["gcc", "-std=c11", "-xc"], ["g++", "-std=c++11", "-xc++"]])
def test_each_header_stands_alone_in_c_and_cpp(compiler):
    flags = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{ROOT}/src/include"]
    run(*compiler, *flags, *HEADERS, status=0)


@pytest.mark.parametrize(
    "workload", ["dispatch", "expression", "flops", "compile", "compile_error", "update", "select"]
)
def test_each_allocation_can_fail_with_no_crash_or_leak(tmp_path, workload):
    (tmp_path / "k.h").write_text('extern "C" __global__ void k() {}\n')
    program = [BUILD / "tests/devcap/allocations", workload, ROOT / "tests/devcap/logic-files"]
    machine = ["--gpu", "mi300x" if workload == "select" else "h100"]
    env = {"DEVCAP_CACHE_DIR": "cache"}
    done = gpufault("run", *machine, "--", *program, cwd=tmp_path, env=env, status=0)
    assert int(done.stdout.split()[0]) > 3
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.parametrize(
    "command",
    ["", "info", "arch", "compile", "cost", "expr", "logic", "logic update", "logic select"],
)
def test_each_command_has_help(command):
    assert run(DEVCAP, *command.split(), "--help", status=0).stdout.startswith("Usage: devcap ")


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "Usage"),
        ("infos", "unknown command `infos`"),
        ("logic", "`update` or `select`"),
        ("info --major 9", "unknown option --major"),
        ("info --majors", "--majors needs a value"),
        ("info --majors 9,x", "not `x`"),
        ("info --majors " + "9," * 40 + "9", "at most 32"),
        ("info 0", "unexpected argument"),
        ("arch -- --help", "unexpected argument `--help`"),
        ("compile", "name a file"),
        ("compile a.cu b.cu", "one file"),
        ("compile absent.cu", "absent.cu: No such file"),
        ("compile /", "Is a directory"),
        ("compile /dev/zero", "limit of 64 MiB"),
        ("compile a.cu --kernel 0k", "not a kernel name"),
        ("cost", "name an operator"),
        ("cost mm 1,1 1,1 --dtype int3", "not `int3`"),
        ("cost mm 1,1 1,1 --transposed=1", "takes no value"),
        ("expr a b", "one expression"),
        ("expr a --subs a", "K=V"),
        ("logic update", "--logic_path"),
        ("logic select . 1 1 1", "four sizes"),
        ("logic select . 1 1 0 1", "BATCH must be"),
    ],
)
def test_bad_usage_exits_2_and_says_why(words, message):
    done = run(DEVCAP, *words.split(), status=2)
    assert message in done.stderr and done.stdout == ""


def test_a_missing_folder_or_an_unwritable_output_is_a_failure():
    update = [DEVCAP, "logic", "update", "--logic_path"]
    assert "No such file" in run(*update, "absent", status=1).stderr
    assert "is empty" in run(*update, "absent", "--output_path=", status=1).stderr
    assert "No space" in run("sh", "-c", '"$0" --version >/dev/full', DEVCAP, status=1).stderr


def test_make_without_cuda_headers_says_what_it_left_out(tmp_path):
    command = ["make", "-n", "-C", ROOT, f"BUILD={tmp_path}", "CUDA_INCLUDE="]
    plan = run(*command, env={"MAKEFLAGS": ""}, status=0).stdout
    assert "Left out libdevcap" in plan and "bin/gpufault" in plan and "src/" not in plan
