"""--coverage on a user's own build, and shards that merge into the unsharded report."""

import re
import shutil

import pytest
from made_reports import contents, results
from support import gpufault, run

APP = """\
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int start(void)
{
    int (*init)(unsigned) = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuInit");
    if (init(0) != 0)
        return 1; /* fault */
    return 0;
}
int main(int argc, char **argv)
{
    if (argc > 2)
        return 3; /* LCOV_EXCL_LINE */
    if (argc > 1)
        return atoi(argv[1]); /* argument */
    start();
    return 0;
}
"""
SCENARIO = """\
name: starts
matrix: {gpu: [t4, h100], fault: [none, no-gpu]}
library: build/libapp.so
declare: [int start(void)]
steps:
  - run: [build/app]
  - call: start
"""


def line_of(mark):
    return APP[: APP.index(mark)].count("\n") + 1


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Compiled in one place and used in another, as a CI artifact is."""
    folder = tmp_path_factory.mktemp("a project")
    (folder / "app.c").write_text(APP)
    (folder / "idle.c").write_text("int idle(void)\n{\n    return 0;\n}\n")
    (folder / "first").mkdir()
    for command in (
        "-fPIC -c ../app.c ../idle.c",
        "app.o -ldl -o app",
        "-shared app.o -ldl -o libapp.so",
    ):
        run("gcc", "--coverage", *command.split(), cwd=folder / "first", status=0)
    (folder / "first").rename(folder / "build")
    return folder


def measure(built, out, *flags, scenario=SCENARIO, status=0, env=None):
    (built / "s.yaml").write_text(scenario)
    arguments = ["--coverage", "build", "--report", out, *flags, "s.yaml"]
    return gpufault("test", *arguments, cwd=built, status=status, env=env)


def counts(out):
    return dict(results(out)["coverage"]["files"][0]["counts"])


def test_lines_that_need_a_fault_and_lines_never_reached_are_named(built, tmp_path):
    before = contents(built / "build")
    (tmp_path / "tmp").mkdir()
    done = measure(built, tmp_path, env={"TMPDIR": str(tmp_path / "tmp")})
    assert done.stdout.startswith(
        f"Lines that only a fault reaches:\n  app.c: {line_of('fault')}\n"
        f"Lines that nothing reached:\n  app.c: {line_of('argument')}\n  idle.c: 1-3\n"
        "Coverage: 76.9% (10 of 13 lines), 1 reached only with a fault\n"
    )
    assert counts(tmp_path)[line_of("fault")] == 4
    assert line_of("LCOV_EXCL_LINE") not in counts(tmp_path)
    summary = run("lcov", "--summary", tmp_path / "coverage.info", status=0)
    assert "(10 of 13 lines)" in summary.stdout + summary.stderr
    assert any(tmp_path.glob("coverage/**/app.c.gcov.html"))
    assert contents(built / "build") == before and not (built / "first").exists()
    assert not list((tmp_path / "tmp").iterdir())


def test_a_long_list_of_files_is_left_to_the_report_if_there_is_one(built, tmp_path):
    project = shutil.copytree(built, tmp_path / "project")
    names = [f"idle{number}.c" for number in range(4)]
    for name in names:
        shutil.copy(project / "idle.c", project / name)
        run("gcc", "--coverage", "-c", f"../{name}", cwd=project / "build", status=0)
    short = measure(project, tmp_path / "out").stdout
    assert "Lines that nothing reached: in 6 files, which the report lists\nCoverage: " in short
    assert f"app.c: {line_of('fault')}\n" in short
    page = (tmp_path / "out/index.html").read_text()
    whole = gpufault("test", "--coverage", "build", "s.yaml", cwd=project, status=0).stdout
    for name in names:
        assert f'{name}","0.0%","","1-3"]' in page and f"{name}: 1-3\n" in whole


def test_the_counts_equal_lcovs_for_the_same_runs(built, tmp_path):
    measure(
        built, tmp_path / "out", scenario="name: n\ngpu: t4\nsteps:\n" + "- run: [build/app]\n" * 3
    )
    copy = shutil.copytree(built / "build", tmp_path / "copy")
    there = {"GCOV_PREFIX": str(copy), "GCOV_PREFIX_STRIP": "99"}
    for _ in range(3):
        gpufault("run", "--gpu", "t4", "--", copy / "app", env=there, status=0)
    theirs = run("lcov", "-q", "--capture", "-d", copy, "-o", "-", status=0).stdout
    lines = re.findall(r"^DA:(\d+),(\d+)", theirs, re.M)
    assert counts(tmp_path / "out") == {int(line): int(count) for line, count in lines}


def test_crashed_and_hung_cases_add_nothing_and_take_nothing(built, tmp_path):
    bad = """\
name: ends badly
gpu: t4
matrix:
  include: [{end: "kill -SEGV $$", timeout: 60}, {end: sleep 60, timeout: 1}]
steps:
  - run: [build/app, "0"]
  - run: [sh, -c, "${{ matrix.end }}"]
"""
    measure(built, tmp_path / "alone")
    done = measure(built, tmp_path / "both", "--jobs=1", scenario=f"{bad}---\n{SCENARIO}", status=1)
    assert "CRASHED" in done.stdout and "HUNG" in done.stdout
    assert counts(tmp_path / "both") == counts(tmp_path / "alone")


@pytest.mark.parametrize(("percent", "status"), [("76.9", 0), ("77", 1)])
def test_fail_under_compares_with_the_exact_share(built, tmp_path, percent, status):
    done = measure(built, tmp_path, "--fail-under", percent, status=status)
    assert ("coverage is 76.9%, below --fail-under 77" in done.stderr) == bool(status)
    assert done.stdout.endswith("4 passed, 0 failed, 0 skipped\n")


@pytest.mark.parametrize(
    ("flags", "env", "complaint"),
    [
        (["--coverage", "absent"], {}, "cannot read the --coverage folder 'absent'"),
        (["--coverage", "empty"], {}, "no .gcno files under 'empty'"),
        (["--coverage", "build"], {"GCOV": "false"}, "cannot measure the coverage of 'build'"),
        (["--fail-under", "50"], {}, "needs --coverage"),
    ],
)
def test_coverage_that_cannot_be_measured_stops_the_run_first(built, flags, env, complaint):
    (built / "empty").mkdir(exist_ok=True)
    done = gpufault("matrix", *flags, "--", "touch", "ran", cwd=built, env=env, status=2)
    assert complaint in done.stderr and not (built / "ran").exists()


@pytest.mark.parametrize(
    "command",
    [
        ["test", "s.yaml"],
        ["matrix", "--gpu=t4,h100", "--fault=none,no-gpu,no-driver", "--", "build/app"],
        ["sweep", "--gpu=t4", "--", "build/app"],
    ],
    ids=lambda command: command[0],
)
def test_merged_shards_equal_the_whole_run(built, tmp_path, command):
    (built / "s.yaml").write_text(SCENARIO)

    def report(name, *flags):
        flags = ["--coverage=build", "--report", tmp_path / name, *flags]
        return gpufault(command[0], *flags, *command[1:], cwd=built).returncode

    status = report("whole")
    # More shards than the scenario has cases, so one is empty. None is judged by itself.
    assert {report(f"s{i}", f"--shard={i}/5", "--fail-under=99") for i in range(1, 6)} <= {
        0,
        status,
    }
    shards = [tmp_path / f"s{i}" for i in (3, 1, 5, 4, 2)]
    gpufault("merge", "--report", tmp_path / "merged", *shards, status=status)
    whole, merged = contents(tmp_path / "whole"), contents(tmp_path / "merged")
    assert sorted(whole) == sorted(merged)
    for name in ("results.json", "junit.xml", "index.html", "coverage.info"):
        assert whole[name] == merged[name], name
