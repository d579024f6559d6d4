"""`--baseline` forgives what an earlier report has, and nothing else."""

import json
import re
import shutil
import sys
import textwrap
import xml.etree.ElementTree as ET

import pytest
from made_reports import contents, results
from scenario_support import PREDICATES, SUBJECTS, reported, write
from support import BUILD, gpufault, run

PLANTED = SUBJECTS / "planted"
SWEEP = "sweep", "--gpu=h100", "--functions=cudaMallocHost"

UNCHECKED = "cudaMallocHost(&{0}, 4);\n*{0} = 1;\n"
CHECKED = "if (cudaMallocHost(&{0}, 4))\n return 1;\n*{0} = 1;\n"
A, B = UNCHECKED.format("a"), UNCHECKED.format("b")


def build(folder, body, *flags):
    start = "int cudaMallocHost(void *, long);\nint main(void) {\nint *a = 0, *b = 0, *c = 0;\n"
    write(folder, start + body + "}", name="app.c")
    (runtime,) = BUILD.glob("lib/gpufault/libcudart.so.13")
    link = "-Wl,--allow-shlib-undefined,--unresolved-symbols=ignore-in-shared-libs"
    run("gcc", *(flags or ["-g"]), "app.c", "-o", "app", runtime, link, cwd=folder, status=0)


def record(folder, *arguments, status=1):
    gpufault(arguments[0], "--report=known", *arguments[1:], cwd=folder, status=status)


def again(folder, command, *arguments, **options):
    return reported(folder, command, "--baseline=known", *arguments, **options)


def called_from(cases):
    return {case["fault_stack"][0] for case in cases}


@pytest.fixture(scope="module")
def first_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first checkout")
    build(folder, A)
    record(folder, *SWEEP, folder / "app")
    return folder / "known"


@pytest.fixture
def moved(first_report, tmp_path):
    """Another checkout, with the report of a program whose one bug is A."""
    shutil.copytree(first_report, tmp_path / "known")
    return tmp_path


def test_a_finding_stays_known_when_lines_numbers_flags_and_the_folder_change(moved):
    build(moved, "\n\n" + CHECKED.format("c") + A.replace(";", " ; // why"), "-g", "-O1")
    summary = moved / "summary.md"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    ran = again(moved, *SWEEP, moved / "app", env=github)
    known = [case for case in ran.cases if case.get("known")]
    assert ran.status == 0 and {(c["outcome"], c["known"]) for c in known} == {
        ("xfailed", "crashed")
    }
    assert re.search(
        rf"^known: .*SIGSEGV in main \(app.c:\d+\) \({len(known)} cases\)", ran.stdout, re.M
    )
    assert not re.search("CRASHED|reproduce|gone|::error", ran.stdout)
    assert "baseline: 1 known, 0 gone" in summary.read_text()
    junit = ET.parse(moved / "report/junit.xml").getroot()
    assert junit.get("failures") == "0" and len(junit.findall(".//*[@type='known']")) == len(known)
    assert results(moved / "report")["summary"]["failed"] == 0


@pytest.mark.parametrize(("body", "line"), [(A + B, 6), (B + A, 4), (CHECKED.format("a") + B, 7)])
def test_another_unchecked_call_in_the_same_function_is_new(moved, body, line):
    build(moved, body)
    ran = again(moved, *SWEEP, "./app")
    assert ran.status == 1 and called_from(ran.failures) == {f"main (app.c:{line})"}
    assert ("gone: " in ran.stdout) == (A not in body)


@pytest.mark.parametrize(("body", "flag"), [(A + "a = 0;\n" + A, "-g"), (A + B, "-g0")])
def test_where_no_text_tells_them_apart_their_number_does_in_every_shard(moved, body, flag):
    build(moved, body, flag)
    ran = again(moved, *SWEEP, "./app")
    assert ran.status == 1 and len(called_from(ran.failures)) == 2
    assert "nothing tells which of them is new" in ran.stderr
    for i in "123":
        again(moved, *SWEEP, f"--shard={i}/3", f"--report={i}", "./app")
    gpufault("merge", "--report=merged", *"123", cwd=moved, status=1)
    assert contents(moved / "merged") != {} and results(moved / "merged")["cases"] == ran.cases


def test_a_rebuild_without_debug_information_stays_known(moved):
    build(moved, CHECKED.format("c") + A, "-g0")
    assert again(moved, *SWEEP, "./app").status == 0


@pytest.mark.parametrize("other", ["--gpu=t4", "--driver=13.1"])
def test_the_same_crash_on_another_machine_is_new(moved, other):
    build(moved, A)
    ran = again(moved, *SWEEP, other, "./app")
    assert ran.status == 1 and not re.search("known:|gone:", ran.stdout)


def test_another_outcome_at_the_same_call_is_new(moved):
    build(moved, "cudaMallocHost(&a, 4);\nif (!a) __builtin_trap();\n")
    assert again(moved, *SWEEP, "./app").status == 1


FAILS = "int fork(void), wait(int *), failed = cudaMallocHost(&a, 8);\nvoid _exit(int);\n"
IN_A_CHILD = "if (!fork()) _exit(a[{0}] = 1);\nwait(0);\n"
OVERFLOWS = "volatile int {0} = 2147483647;\nif (failed) {0}++;\n"
UBSAN = "-fsanitize=signed-integer-overflow"


def one_case(runner, folder, flag, *parts):
    build(folder, FAILS + "".join(parts), "-g", flag)
    return runner(folder, *SWEEP, r"--filter=Value:when=1\]", "./app")


@pytest.mark.parametrize(
    ("flag", "old", "new"),
    [
        ("-g", IN_A_CHILD.format(0), IN_A_CHILD.format(1)),
        (UBSAN, OVERFLOWS.format("x"), OVERFLOWS.format("y")),
        (UBSAN, OVERFLOWS.format("x"), "*a = 1;\n"),
    ],
    ids=["child", "report", "death"],
)
def test_a_new_crash_does_not_hide_behind_a_known_one_in_the_same_case(tmp_path, flag, old, new):
    one_case(record, tmp_path, flag, old)
    assert one_case(again, tmp_path, flag, old, new).status == 1
    one_case(record, tmp_path, flag, old, new)
    assert one_case(again, tmp_path, flag, "\n", old, new).status == 0
    assert one_case(again, tmp_path, flag, "\n", old).status == 0


@pytest.mark.parametrize(
    ("flag", "bug"),
    [(UBSAN, OVERFLOWS), ("-fsanitize=address", "int {0}[1];\nreturn {0}[failed] = 0;\n")],
    ids=["UBSan", "ASan"],
)
def test_a_sanitizers_report_is_known_by_its_line_of_code(tmp_path, flag, bug):
    one_case(record, tmp_path, flag, bug.format("x"))
    assert one_case(again, tmp_path, flag, "\n", bug.format("x")).status == 0
    assert one_case(again, tmp_path, flag, bug.format("y")).status == 1


def test_a_mended_finding_is_named_as_gone_by_a_whole_run_or_by_merge(moved):
    build(moved, CHECKED.format("a"))
    whole = again(moved, *SWEEP, "./app")
    assert whole.status == 0 and re.search(r"^gone: .* in main \(app.c:5\)$", whole.stdout, re.M)
    report = contents(moved / "report")
    for i in "12":
        assert "gone" not in again(moved, *SWEEP, f"--shard={i}/2", f"--report={i}", "./app").stdout
    assert "gone: " in gpufault("merge", "--report=merged", *"12", cwd=moved, status=0).stdout
    assert contents(moved / "merged") == report
    assert "gone" not in again(moved, *SWEEP, r"--filter=h100\]$", "./app").stdout


def test_a_report_under_a_baseline_is_the_next_one_even_in_the_same_folder(moved):
    command = *SWEEP, "--baseline=known", "--report=known/.", "./app"
    build(moved, A + B)
    assert "It replaces the baseline" in gpufault(*command, cwd=moved, status=1).stdout
    for _ in range(2):
        assert gpufault(*command, cwd=moved, status=0).stdout.count("known: ") == 2


@pytest.mark.parametrize("body", ["return 1;", 'system("kill -INT $(cat pid)"); pause();'])
def test_a_run_that_is_not_whole_leaves_the_baseline_in_its_folder(moved, body):
    build(moved, "int system(const char *), pause(void);" + body)
    before = contents(moved / "known")
    words = BUILD / "bin/gpufault", *SWEEP, "--baseline=known", "--report=known", "./app"
    done = run("sh", "-c", 'echo $$ > pid; exec "$@"', "sh", *words, cwd=moved)
    assert done.returncode in (2, -2) and "no report is written" in done.stderr
    assert contents(moved / "known") == before


def edited(folder, change):
    path = folder / "known/results.json"
    path.write_text(change(path.read_text()))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "known/results.json:"),
        (lambda text: text.replace('"crashed"', '"odd"'), "'outcome' is missing or damaged"),
        (lambda text: text.replace("{", '{"interrupted": true,', 1), "'known' is incomplete"),
        (lambda text: text.replace("{", '{"shard": {"index": 1, "count": 2},', 1), "shard 1/2"),
        (lambda text: text.replace("/app", "/other"), "'known' is a report of another command"),
        (lambda text: json.dumps({"version": 1, "cases": []}), "'known' has no case"),
        (None, "'known' is not a report folder"),
    ],
)
def test_a_baseline_that_does_not_fit_is_refused_before_anything_runs(moved, change, message):
    write(moved, "#!/bin/sh\ntouch ran", name="app").chmod(0o755)
    if change:
        edited(moved, change)
    else:
        shutil.rmtree(moved / "known")
    ran = again(moved, *SWEEP, "./app")
    assert ran.status == 2 and "error: --baseline: " in ran.stderr and message in ran.stderr
    assert not (moved / "ran").exists() and not (moved / "report").exists()


def test_a_baseline_of_other_arguments_or_another_subcommand_is_refused(tmp_path):
    write(tmp_path, "steps: [run: ['true']]")
    record(tmp_path, *SWEEP, PLANTED)
    for arguments in [(*SWEEP, PLANTED, "x"), ("matrix", "--gpu=h100", PLANTED), ("test", ".")]:
        ran = again(tmp_path, *arguments)
        assert ran.status == 2 and "--baseline: 'known' is a report of" in ran.stderr
    record(tmp_path, "matrix", "--gpu=h100", PLANTED, status=0)
    assert "not a report of 'gpufault sweep'" in again(tmp_path, *SWEEP, PLANTED).stderr


def matrix(folder, script, runner=again):
    write(folder, script, name="app.sh")
    return runner(folder, "matrix", "--gpu=t4,h100,thor", "sh", "app.sh")


def test_in_a_matrix_a_failure_is_known_only_on_its_machine_and_with_its_complaint(tmp_path):
    script = "case $GPUFAULT_GPU in {}) echo '{}' >&2; exit 1;; esac"
    matrix(tmp_path, script.format("thor|t4", "/a/app.c:12: error 209"), record)
    ran = matrix(tmp_path, script.format("thor", "/b/app.c:15: error 209"))
    assert ran.status == 0 and "FAILED" not in ran.stdout
    assert re.search(r"^known: .*\(1 case\)\ngone: sh\[t4\]: ", ran.stdout, re.M)
    ran = matrix(tmp_path, script.format("thor|h100", "/b/app.c:15: error 209"))
    assert ran.status == 1 and re.search(r"^FAILED +h100\b(?!,)", ran.stdout, re.M)
    assert matrix(tmp_path, script.format("thor", "/a/app.c:12: error 2")).status == 1


def test_another_failed_test_of_a_suite_is_new_and_one_fewer_is_not(tmp_path):
    def suite(*numbers):
        lines = "".join(f"echo 'FAILED t.py::test_x[{n}]'\n" for n in numbers)
        return f"{lines}echo '{len(numbers)} failed, 9 passed in 0.{numbers[0]}1s'; exit 1"

    matrix(tmp_path, suite(1, 2), record)
    assert [matrix(tmp_path, suite(*ns)).status for ns in [(2,), (1, 2, 3)]] == [0, 1]


def test_an_error_is_never_known(tmp_path):
    command = "matrix", "--gpu=t4", "--fault=cuInit:error=100", "true"
    record(tmp_path, *command)
    assert again(tmp_path, *command).status == 1


PYTHON = """
    import ctypes
    cudart = ctypes.CDLL("libcudart.so.13")
    def main():
        count = ctypes.c_int()
    """
DIVIDES = (
    "    count.value = 0\n    cudart.cudaGetDeviceCount(ctypes.byref({0}))\n    {0}.value ** -1\n"
)


def test_a_python_exception_is_known_by_its_line_of_code(tmp_path):
    def sweep(runner, *parts):
        (tmp_path / "app.py").write_text(textwrap.dedent(PYTHON) + "".join(parts) + "main()\n")
        flags = "--gpu=t4", "--expect-exit=0", r"--filter=Unknown:when=\d\]"
        return runner(tmp_path, "sweep", *flags, sys.executable, "-S", "app.py")

    one, other = DIVIDES.format("count"), DIVIDES.format("(count)")
    sweep(record, one)
    assert sweep(again, "    cudart.cudaGetDeviceCount(None)\n", one).status == 0
    assert sweep(again, other).status == 1
    assert sweep(again, one, one).status == 1


@pytest.mark.parametrize("noise", [0, 9000])
def test_a_python_exception_is_known_by_its_type_frame_and_words_even_if_the_output_lost_it(
    tmp_path, noise
):
    def raises(runner, exception, function="pick", gap=""):
        start = f"import atexit, os\natexit.register(os.write, 2, b'.\\n' * {noise})\n"
        code = f"def {function}():\n    raise {exception}\n{function}()\n"
        (tmp_path / "app.py").write_text(start + gap + code)
        return runner(tmp_path, "matrix", "--gpu=t4", sys.executable, "-S", "app.py")

    known = "OSError(f'process {os.getpid()} has no room')"
    raises(record, known)
    assert raises(again, known, gap="\n\n").status == 0
    assert raises(again, known.replace("OSError", "ValueError")).status == 1
    assert raises(again, known.replace("room", "driver")).status == 1
    assert raises(again, known, function="other").status == 1


def test_a_python_finding_is_known_from_a_release_that_had_no_frames_or_anchors(tmp_path):
    def sweep(runner, body):
        (tmp_path / "app.py").write_text(textwrap.dedent(PYTHON) + body + "main()\n")
        flags = "--gpu=t4", "--expect-exit=0", r"--filter=Unknown:when=\d\]"
        return runner(tmp_path, "sweep", *flags, sys.executable, "-S", "app.py")

    def age(text):
        report = json.loads(text)
        (case,) = report["cases"]
        del case["anchors"]
        case.update(message=case["message"].split(" after ")[0], fault_stack=["(Python)"])
        case.update(cause=case["message"] + " after cudaGetDeviceCount failed")
        return json.dumps(report)

    one = DIVIDES.format("count")
    sweep(record, one)
    edited(tmp_path, age)
    assert [sweep(again, body).status for body in ["\n" + one, one + one]] == [0, 1]


def test_scenarios_are_known_by_file_case_and_step_wherever_they_are(tmp_path):
    def suite(runner, checkout, steps, folders="a"):
        for folder in folders:
            write(tmp_path / checkout / folder, PREDICATES, f"gpu: h100\nsteps:\n{steps}")
        return runner(tmp_path, "test", tmp_path / checkout)

    good, bad = "- {call: has_gpu, returns: true}\n", "- {call: has_gpu, returns: false}\n"
    suite(record, "one", good + bad)
    assert suite(again, "two", "- call: counter\n" + good + bad).status == 0
    assert suite(again, "two", bad + bad).status == 1
    ran = suite(again, "two", good + bad, "ab")
    assert [case["file"][-8:] for case in ran.failures] == ["b/s.yaml"]


def test_pairs_are_known_and_not_gone_from_a_sweep_without_them(tmp_path):
    command = "sweep", "--gpu=h100", "--functions=cudaMalloc,cudaHostAlloc"
    program = SUBJECTS / "fallback", "fallback"
    record(tmp_path, *command, *program, status=0)
    assert again(tmp_path, *command, "--depth=2", *program).status == 1
    record(tmp_path, *command, "--depth=2", *program)
    assert again(tmp_path, *command, "--depth=2", *program).status == 0
    assert "gone" not in again(tmp_path, *command, *program).stdout
