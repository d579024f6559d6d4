"""Every way to install, from outside the checkout. Each builds gpufault: `make test-packaging`."""

import os
import re
import shutil
import sys
import tarfile

import pytest
import yaml
from made_reports import contents, results
from support import ROOT, program, run

pytestmark = pytest.mark.timeout(900)

VERSION = (ROOT / "VERSION").read_text().strip()
SCENARIO = """\
name: each kind of step sees the machine
matrix: {gpu: [t4, h100]}
library: libcuda.so
declare: [int cuInit(unsigned)]
steps:
  - {call: cuInit, args: [0], returns: 0}
  - {run: [nvidia-smi, -L], stdout: GPU 0}
---
name: so does Python
gpu: t4
fault: no-gpu
steps:
  - {python: "__import__('ctypes').CDLL('libcuda.so.1').cuInit(0)", returns: 100}
"""


@pytest.fixture(autouse=True)
def quick_builds(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")


def clean(*command, env=None, status=0, **options):
    """Run without the settings of the make that started the tests."""
    unset = ["-uMAKEFLAGS", "-uMAKELEVEL", "-uBUILD", "-uPYTHONPATH", "-uCUDA_INCLUDE"]
    return run("env", *unset, *command, env=env, status=status, timeout=900, **options)


def make(folder, *arguments, **options):
    return clean("make", f"-j{os.cpu_count()}", *arguments, cwd=folder, **options)


def check_runs_a_scenario(command, folder):
    (folder / "s.yaml").write_text(SCENARIO)
    clean(command, "test", "--report", "report", "s.yaml", cwd=folder)
    assert results(folder / "report")["summary"] == {"passed": 3, "failed": 0, "skipped": 0}
    assert sorted(contents(folder / "report")) == ["index.html", "junit.xml", "results.json"]


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    make(ROOT, "dist", f"DIST={folder}")
    return folder / f"gpufault-{VERSION}.tar.gz"


def unpack(tarball, folder):
    run("tar", "-xf", tarball, "-C", folder, status=0)
    return folder / f"gpufault-{VERSION}"


@pytest.fixture(scope="module")
def source(tarball, tmp_path_factory):
    return unpack(tarball, tmp_path_factory.mktemp("source code"))


def scripts_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.py")}


def test_the_tarball_is_reproducible_and_holds_no_build(tarball, tmp_path):
    make(ROOT, "dist", f"DIST={tmp_path}")
    assert (tmp_path / tarball.name).read_bytes() == tarball.read_bytes()
    with tarfile.open(tarball) as archive:
        tops = {name.split("/")[1] for name in archive.getnames()}
    assert "Makefile" in tops and not tops & {"build", ".git"}


def test_an_install_can_be_moved_to_a_folder_with_a_space(source, tmp_path):
    make(source, "install", f"PREFIX={tmp_path}/first")
    prefix = (tmp_path / "first").rename(tmp_path / "my tools")
    (source / "build").rename(source / "away")
    try:
        check_runs_a_scenario(prefix / "bin/gpufault", tmp_path)
        on_thor = [prefix / "bin/gpufault", "run", "--gpu=thor", "--"]
        assert "Thor" in clean(*on_thor, prefix / "bin/devcap", "info").stdout
    finally:
        (source / "away").rename(source / "build")
    assert (prefix / "share/man/man1/gpufault.1").is_file()
    assert scripts_in(prefix / "lib/gpufault/python") == scripts_in(source / "harness/python")

    (tmp_path / "use.c").write_text(
        "#include <devcap/devcap.h>\nint main(void) { return devcap_is_available() ? 7 : 0; }\n"
    )
    (tmp_path / "Makefile").write_text(
        "use:\n\t$(CC) use.c -o use $(shell pkg-config --cflags --libs devcap)\n"
    )
    found = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    make(tmp_path, env=found)
    clean(*on_thor, tmp_path / "use", env=found, status=7)


def test_uninstall_removes_what_a_staged_install_wrote_and_no_more(source, tmp_path):
    settings = [f"DESTDIR={tmp_path}/it's staged", "PREFIX=/opt/g f"]
    prefix = tmp_path / "it's staged/opt/g f"
    for _ in range(2):
        make(source, "install", *settings, umask=0o077)
    assert (prefix / "lib/gpufault/driver/libcuda.so").is_symlink()
    assert all(path.stat().st_mode & 0o004 for path in prefix.rglob("*"))
    (prefix / "bin/other").write_text("mine")
    make(source, "uninstall", *settings)
    assert contents(prefix) == {"bin/other": b"mine"}
    assert not (prefix / "lib/gpufault").exists() and not (prefix / "include/devcap").exists()


@pytest.fixture
def without_jansson(tmp_path):
    finder = tmp_path / "pkg-config"
    finder.write_text('#!/bin/sh\ncase "$*" in *jansson*) exit 1;; esac\nexec pkg-config "$@"\n')
    finder.chmod(0o755)
    return {"PKG_CONFIG": str(finder)}


def test_a_build_that_lacks_a_library_names_its_package(tarball, tmp_path, without_jansson):
    fresh = unpack(tarball, tmp_path)
    for command in (["make"], [sys.executable, "-m", "pip", "wheel", "--no-deps", "."]):
        done = clean(*command, cwd=fresh, env=without_jansson, status=None)
        assert done.returncode != 0
        assert "sudo apt-get install libjansson-dev\n" in done.stdout + done.stderr


def check_pip_installs(requirement, folder):
    tools = folder / "my venv/bin"
    clean(sys.executable, "-m", "venv", tools.parent)
    clean(tools / "python", "-m", "pip", "install", requirement, "pytest")
    check_runs_a_scenario(tools / "gpufault", folder)

    # The plugin finds the command although the environment is not on PATH.
    page = (ROOT / "docs/pytest.md").read_text()
    (folder / "test_gpus.py").write_text(re.search(r"file=test_gpus.py\n(.*?)```", page, re.S)[1])
    output = clean(tools / "pytest", "-v", "-W", "error", cwd=folder).stdout
    assert "4 passed" in output and "::test_a_call_fails_once[h100] PASSED" in output
    return tools.parent


def test_the_wheel_needs_only_glibc(source, tmp_path):
    make(source, "wheel", f"DIST={tmp_path}")
    [wheel] = tmp_path.glob("*.whl")
    venv = check_pip_installs(wheel, tmp_path)
    assert scripts_in(venv / "lib/gpufault/python") == scripts_in(source / "harness/python")
    programs = [venv / "bin/gpufault", *venv.glob("lib/gpufault/*worker*")]
    loaded = set(re.findall(r"=> (.*) \(0x", run("ldd", *programs, status=0).stdout))
    outside = {os.path.basename(path) for path in loaded if not path.startswith(str(venv))}
    assert "libc.so.6" in outside and outside <= {
        "libc.so.6",
        "libm.so.6",
        "libdl.so.2",
        "libpthread.so.0",
    }
    clean(venv / "bin/python", "-m", "pip", "uninstall", "-y", "gpufault")
    assert not list(venv.glob("lib/gpufault/**/*.so*"))


def test_pip_installs_from_a_git_url(tarball, tmp_path, monkeypatch):
    monkeypatch.delenv("CFLAGS")
    repository = unpack(tarball, tmp_path)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "--all"], [*identity, "commit", "-m", "All"]):
        run("git", *command, cwd=repository, status=0)
    (tmp_path / "user").mkdir()
    check_pip_installs(f"git+{repository.as_uri()}", tmp_path / "user")


def test_the_action_builds_gpufault_and_runs_a_shard(source, tmp_path):
    action = yaml.safe_load((source / "action.yml").read_text())
    inputs = {name: entry["default"] for name, entry in action["inputs"].items()}
    inputs.update(scenarios="my scenarios\n\n", shard="1/2")
    [step] = action["runs"]["steps"]
    runner = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(source),
        "GITHUB_PATH": str(tmp_path / "path"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "RUNNER_TEMP": str(tmp_path),
        **{k: inputs[re.search(r"inputs\.(\S+)", v)[1]] for k, v in step["env"].items()},
    }
    (tmp_path / "my scenarios").mkdir()
    (tmp_path / "my scenarios/s.yaml").write_text(SCENARIO)
    if (source / "build").exists():  # spares compiling it again
        shutil.copytree(source / "build", tmp_path / "gpufault/build", symlinks=True)
    clean("bash", "-ec", step["run"], cwd=tmp_path, env=runner)
    shard = results(tmp_path / "gpufault-report")["shard"]
    assert (shard["index"], shard["count"]) == (1, 2)
    assert "0 failed" in (tmp_path / "summary").read_text()
    check_runs_a_scenario((tmp_path / "path").read_text().strip() + "/gpufault", tmp_path)


def test_actionlint_accepts_the_workflow_and_its_use_of_the_action(tmp_path):
    linter = program("actionlint")
    for folder in (".git", ".github/workflows", ".gpufault"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", tmp_path / ".gpufault")
    steps = re.search(r"```yaml\n(- uses: .*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[1]
    job = {"runs-on": "ubuntu-latest", "steps": yaml.safe_load(steps)}
    manual = yaml.safe_dump({"on": "push", "jobs": {"test": job}})
    for workflow in ((ROOT / "examples/ci/github.yml").read_text(), manual):
        for text, status in ((workflow, 0), (workflow.replace("scenarios:", "scenarois:"), 1)):
            (tmp_path / ".github/workflows/gpufault.yml").write_text(text)
            run(linter, cwd=tmp_path, status=status)
