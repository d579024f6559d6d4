"""The recipes under examples/, and the help that comes with an install."""

import os
import re
import textwrap

import pytest
import yaml
from made_reports import contents
from support import BUILD, GPUFAULT, ROOT, gpufault, program, run

ON_PATH = {"PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
SCENARIO = """\
name: lists
matrix: {gpu: [t4, a100, h100], fault: [none, no-gpu]}
steps:
  - run: [nvidia-smi, -L]
"""
# Stands in for `sbatch --wait`: runs the tasks of an array here, one after another.
SBATCH = """\
#!/bin/bash
while [[ $1 == --* ]]; do
    [[ $1 != --array=1-* ]] || export SLURM_ARRAY_TASK_COUNT=${1#*=1-}
    shift
done
script=$(cat "$1")
for task in $(seq "$SLURM_ARRAY_TASK_COUNT"); do
    SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_ON_NODE=1 sh -c "$script" "$@"
done
"""


@pytest.fixture
def project(tmp_path):
    """Six cases, of which three fail, and their unsharded report."""
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios/s.yaml").write_text(SCENARIO)
    (tmp_path / "Makefile").write_text("all:\n")
    gpufault("test", "--report", "whole", "scenarios", cwd=tmp_path, env=ON_PATH, status=1)
    return tmp_path


def test_the_gnu_parallel_recipe_gives_the_unsharded_report(project):
    program("parallel")
    recipe = [ROOT / "examples/ci/parallel.sh", "4", "test", "--filter", "lists|{} 'x", "scenarios"]
    run(*recipe, cwd=project, env={**ON_PATH, "HOME": str(project)}, status=1)
    assert contents(project / "report") == contents(project / "whole")


def test_the_slurm_recipe_gives_the_unsharded_report(project):
    sbatch = project / "sbatch"
    sbatch.write_text(SBATCH)
    sbatch.chmod(0o755)
    recipe = [ROOT / "examples/ci/slurm.sh", "4", "test", "--filter", "lists|{} 'x", "scenarios"]
    run(*recipe, cwd=project, env={"PATH": f"{project}:{ON_PATH['PATH']}"}, status=1)
    assert contents(project / "report") == contents(project / "whole")


def test_the_gitlab_jobs_give_the_unsharded_report(project):
    jobs = yaml.safe_load((ROOT / "examples/ci/gitlab.yml").read_text())
    total = jobs["shard"]["parallel"]
    for index in range(1, total + 1):
        node = {"CI_NODE_INDEX": str(index), "CI_NODE_TOTAL": str(total), **ON_PATH}
        run("bash", "-ec", "\n".join(jobs["shard"]["script"]), cwd=project, env=node)
    run("bash", "-ec", "\n".join(jobs["report"]["script"]), cwd=project, env=ON_PATH, status=1)
    assert contents(project / "report") == contents(project / "whole")


def test_the_ctest_recipe_passes(tmp_path):
    run(program("cmake"), "-S", ROOT / "examples/ctest", "-B", tmp_path, env=ON_PATH, status=0)
    run("cmake", "--build", tmp_path, status=0)
    assert "0 tests failed out of 3" in run("ctest", cwd=tmp_path, status=0).stdout


def commands_of(tool):
    return re.findall(r"^  ([a-z]+(?: [a-z]+)?)  *[A-Z]", run(tool, "--help").stdout, re.M)


def test_the_man_page_has_every_command_and_option():
    page = (ROOT / "packaging/man/gpufault.1").read_text()
    commands = commands_of(GPUFAULT)
    assert "merge" in commands
    for command in commands:
        assert f".It Cm {command}" in page
        for option in re.findall(r"^  (?:-., )?-(-[a-z-]+)", gpufault(command, "-h").stdout, re.M):
            assert re.search(rf"(Fl|,) {option}\s", page), f"add -{option} to the man page"


def test_the_man_pages_are_well_formed_and_their_scenario_passes(tmp_path):
    pages = ROOT / "packaging/man"
    run(program("mandoc"), "-Tlint", "-Wwarning", *pages.iterdir(), status=0)
    example = re.search(r"-literal\n(.*?)\.Ed", (pages / "gpufault-scenario.5").read_text(), re.S)
    (tmp_path / "s.yaml").write_text(example[1])
    gpufault("test", tmp_path, status=0)


def bash_completes(line):
    script = textwrap.dedent("""
        source "$0/gpufault.bash"
        COMP_LINE=$1 COMP_POINT=${#1}
        _gpufault gpufault "${1##*[ =:]}"
        printf '%s\\n' "${COMPREPLY[@]}"
    """)
    return run("bash", "-c", script, ROOT / "packaging/completion", line, env=ON_PATH).stdout


def fish_completes(line):
    script = "source $argv[1]/gpufault.fish; complete -C $argv[2]"
    return run(
        program("fish"), "-Nc", script, ROOT / "packaging/completion", line, env=ON_PATH
    ).stdout


def zsh_completes(line):
    # Completion works only in the line editor, so an inner shell gets a terminal and a Tab.
    script = textwrap.dedent("""
        zmodload zsh/zpty
        zpty inner zsh -f
        zpty -w inner "fpath=(${(q)0} \\$fpath); autoload -U compinit gpufault.zsh; compinit -D -u"
        zpty -w inner 'compdef gpufault.zsh gpufault'
        zpty -w inner "$1"$'\\t\\C-aprint -r -- \\C-e END""ED'
        zpty -r inner text '*ENDED*'
        print -r -- ${${${text%% ENDED*}##*$'\\n'}##* }
    """)
    return run(
        program("zsh"), "-fc", script, ROOT / "packaging/completion", line, env=ON_PATH, timeout=20
    ).stdout


@pytest.mark.parametrize("completes", [bash_completes, fish_completes, zsh_completes])
@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("gpufault swe", "sweep"),
        ("gpufault test --fail-u", "--fail-under"),
        ("gpufault matrix --basel", "--baseline"),
        ("gpufault run --gpu=tho", "thor"),
        ("gpufault run --gpu h100:count=2 --fault gpu-l", "gpu-lost"),
    ],
)
def test_shells_complete_commands_options_and_names(completes, line, word):
    assert completes(line).split()[0].removeprefix("--gpu=") == word
