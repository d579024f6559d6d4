"""`matrix` runs every machine under every fault, and groups equal results."""

import pytest
from scenario_support import SUBJECTS, reported, reproduce
from support import gpufault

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
    assert ran.stdout.count(f"--gpu thor {switches} -- ") == 1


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
