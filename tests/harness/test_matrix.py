"""`matrix` runs every machine under every fault, and groups equal results."""

import re
import sys

import pytest
from scenario_support import SUBJECTS, reported, reproduce
from support import gpufault, run

PLANTED = SUBJECTS / "planted"


def matrix(folder, flags, *command):
    return reported(folder, "matrix", *flags.split(), "--", *command)


def test_equal_results_share_a_line(tmp_path):
    ran = matrix(tmp_path, "--gpu h100,t4,b200", PLANTED)
    assert [line.split() for line in ran.stdout.splitlines()[:2]] == [
        ["passed", "h100,", "b200", "|", "228", "KiB"],
        ["passed", "t4", "|", "64", "KiB"],
    ]
    assert ran.status == 0


def test_the_odd_machine_stands_out_of_the_whole_catalog(tmp_path):
    gpus = gpufault("list", "gpus", status=0).stdout.splitlines()
    ran = matrix(tmp_path, "", "sh", "-c", 'test "$GPUFAULT_GPU" != thor')
    assert ran.stdout.splitlines()[:2] == ["passed  every machine but thor", "FAILED  thor"]
    assert ran.stdout.endswith(f"{len(gpus) - 1} passed, 1 failed, 0 skipped\n")
    assert (ran.status, reproduce(tmp_path, ran.failures[0]).returncode) == (1, 1)


def test_commas_list_alternatives_and_repeated_faults_combine():
    flags = "--gpu t4 --gpu h100+t4 --driver 12.8,13.0 --fault none,no-gpu --fault no-nvml"
    names = gpufault("matrix", *flags.split(), "--list", "true", status=0).stdout.splitlines()
    assert len(names) == 8
    assert names[-1] == "true[h100+t4 driver=13.0-no-gpu+no-nvml]"


@pytest.mark.parametrize("switches", ["--any-image", "--compute", "--any-image --compute"])
def test_a_switch_holds_for_every_machine_and_is_reproduced(tmp_path, switches):
    ran = matrix(tmp_path, f"--gpu thor,orin {switches}", "false")
    assert set(ran.outcomes) == {"false[thor]", "false[orin]"}
    assert re.findall(rf"(\w+) --gpu thor {switches} -- ", ran.stdout) == ["run", "explain"]


def test_expect_exit_says_which_endings_pass(tmp_path):
    ran = matrix(tmp_path, "--gpu t4 --fault none,no-gpu,out-of-memory --expect-exit 1", PLANTED)
    assert ran.outcomes["planted[t4-none]"] == "failed"
    assert ran.outcomes["planted[t4-no-gpu]"] == "passed"


@pytest.mark.parametrize(("gpus", "status"), [("t4,t4:count=2", 0), ("t4,h100", 1)])
def test_a_rule_must_fire_on_some_machine(tmp_path, gpus, status):
    flags = f"--gpu {gpus} --fault cudaDeviceGetAttribute:error=1:when=2 --expect-exit any"
    ran = matrix(tmp_path, flags, PLANTED)
    assert ran.status == status
    assert ("never fired on any machine" in ran.stderr) == bool(status)


def test_a_word_with_any_bytes_is_reproduced(tmp_path):
    script = 'printf %s "$0" | od -An -tx1; exit 1'
    case = matrix(tmp_path, "--gpu t4", "sh", "-c", script, "'\udcff $x").only
    assert reproduce(tmp_path, case).stdout == " 27 ff 20 24 78\n"


def test_a_misspelt_alternative_stops_everything(tmp_path):
    done = gpufault("matrix", "--gpu", "t4,thr", "touch", "ran", cwd=tmp_path, status=2)
    assert "did you mean 'thor'?" in done.stderr and not (tmp_path / "ran").exists()


def test_warnings_do_not_crowd_out_the_answer(tmp_path):
    ran = matrix(tmp_path, "--gpu t4", "sh", "-c", "echo answer; seq 20 >&2")
    assert "| answer\n" in ran.stdout and "! 20\n" in ran.stdout


def test_of_a_long_output_the_line_that_differs_is_shown(tmp_path):
    ran = matrix(tmp_path, "--gpu t4,thor", "sh", "-c", 'seq 20; echo "on $GPUFAULT_GPU"; seq 20')
    assert "| on t4\n" in ran.stdout and "| on thor\n" in ran.stdout
    assert len(ran.stdout.splitlines()) < 20


def headings(ran):
    return [line.split("  ")[1] for line in ran.stdout.splitlines() if line.startswith("passed")]


NOISY = """
import logging, os, sys, tempfile, time
start = time.perf_counter()
logging.basicConfig(format="%(asctime)s pid=%(process)d %(message)s")
with tempfile.TemporaryDirectory() as folder:
    logging.warning("%s in %s", object(), folder)
print(f"took {time.perf_counter() - start:.6f} s at {time.time()}", os.environ["LD_PRELOAD"])
print("memory:", {"t4": 16, "l4": 24}.get(os.environ["GPUFAULT_GPU"], 80), "GiB")
"""


def test_outputs_that_differ_only_from_run_to_run_share_a_group_that_shows_real_text(tmp_path):
    ran = matrix(tmp_path, "--gpu a100,t4,h100,l4", sys.executable, "-S", "-c", NOISY)
    assert headings(ran) == ["a100, h100", "t4", "l4"]
    assert f"! {ran.cases[0]['stderr']}" in ran.stdout


def test_noise_of_another_length_does_not_split_outputs_that_were_cut(tmp_path):
    script = """case $GPUFAULT_GPU in t4) p=77;; *) p=1234567;; esac
                seq -f "pid $p step %g" 2000; [ $GPUFAULT_GPU != l4 ] || echo odd; seq 400"""
    ran = matrix(tmp_path, "--gpu t4,h100,l4", "sh", "-c", script)
    assert headings(ran) == ["t4, h100", "l4"]


def test_ignored_text_tells_no_outputs_apart_and_is_shown_last(tmp_path):
    script = 'echo "on $GPUFAULT_GPU"; seq 4; [ $GPUFAULT_GPU = t4 ] && echo warning; true'
    ran = matrix(tmp_path, r"--gpu t4,h100 --ignore on.\w+$ --ignore ^warn.*", "sh", "-c", script)
    assert headings(ran) == ["t4, h100"]
    assert "| 1\n" in ran.stdout and "warning" not in ran.stdout


def test_ignore_does_not_reach_exit_statuses(tmp_path):
    ran = matrix(tmp_path, "--gpu t4,h100 --ignore .*", "sh", "-c", "exit ${#GPUFAULT_GPU}")
    assert ran.stdout.count("FAILED") == 2


def test_a_bad_regex_stops_everything(tmp_path):
    done = gpufault("matrix", "--ignore", "b(ad", "touch", "ran", cwd=tmp_path, status=2)
    assert "--ignore: " in done.stderr and "b(ad" in done.stderr
    assert not (tmp_path / "ran").exists()


def test_any_bytes_are_compared(tmp_path):
    script = r'printf "\0\377 pid $$ \0%s" ${#GPUFAULT_GPU}'
    assert headings(matrix(tmp_path, "--gpu t4,l4,h100", "sh", "-c", script)) == ["t4, l4", "h100"]


def test_of_a_long_line_each_part_that_differs_is_shown(tmp_path):
    script = """g=$GPUFAULT_GPU; gap=$(seq -s é 200)
                echo "pid $$ $gap first=${g%%[0-9]*} $gap second=${g#?} $gap" """
    ran = matrix(tmp_path, "--gpu a100,h100,h200,b200", "sh", "-c", script)
    lines = [line for line in ran.stdout.splitlines() if "| pid" in line]
    assert [re.findall(r"=(\w+)", line) for line in lines] == [
        ["a"],
        ["h", "100"],
        ["h", "200"],
        ["b"],
    ]
    assert max(map(len, lines)) < 250


RAISES = """
import os
gpu = os.environ["GPUFAULT_GPU"]
print("on", gpu)
if gpu == "l4":
    {}[gpu]
{"h100": 1}[gpu], 1 / (gpu != "h100")
"""


def test_an_exception_is_one_group_for_each_type_and_place_whatever_it_says(tmp_path):
    ran = matrix(tmp_path, "--gpu t4,a100,l4,h100,b200,b300,thor", sys.executable, "-Sc", RAISES)
    lines = [
        line.strip() for line in ran.stdout.splitlines() if line.startswith(("FAILED", " " * 9))
    ]
    assert [line for line in lines if not line.startswith(("reproduce: ", "explain: "))] == [
        "FAILED  every machine but l4, h100",
        "KeyError in <module> (<string>:7)",
        *(f"! KeyError: '{gpu}'  ({gpu})" for gpu in ("t4", "a100", "b200", "b300")),
        "(and 1 other message)",
        "FAILED  l4",
        "KeyError in <module> (<string>:6)",
        "! KeyError: 'l4'",
        "FAILED  h100",
        "ZeroDivisionError in <module> (<string>:7)",
        "! ZeroDivisionError: division by zero",
    ]


FITS = "test $(nvidia-smi --query-gpu=memory.total --format=csv,noheader,nounits) -gt 1000"
TWO = "test $(nvidia-smi -L | wc -l) = 2"


@pytest.mark.parametrize(
    ("flags", "script", "cause"),
    [
        ("--gpu t4,edge-256mib --ignore it's.\\d+", f'echo "it\'s $$"; {FITS}', "memory="),
        ("--gpu t4 --fault none,no-gpu --expect-exit 3", "nvidia-smi -L && exit 3", "no-gpu"),
        ("--gpu t4,t4:count=2", TWO, "count"),
    ],
)
def test_a_failed_group_prints_the_command_that_explains_it(tmp_path, flags, script, cause):
    ran = matrix(tmp_path, flags, "sh", "-c", script)
    (command,) = re.findall(r"^ +explain: (.*)", ran.stdout, re.MULTILINE)
    assert ("--ignore" in command) == ("--ignore" in flags)
    done = run("sh", "-c", command, cwd=tmp_path, status=0)
    assert re.search(f"^cause: .*(\\n .*)?{cause}", done.stdout, re.MULTILINE), done.stdout
