"""Every command, and a scenario's key, read a timeout in the same way."""

import pytest
from scenario_support import reported, scenario
from support import gpufault

TENTH = ["0.1", "0.1s", ".1", "+1e-1", "100E-3s", " 0.1", "0x1.999999999999ap-4"]
LONG = ["30", "30s", "0x1e", "0o36", "inf", "Infinity", "infs", ".inf", "1e999"]
BAD = ["", "s", "0", "0s", "-1", "-inf", "nan", ".nan", "1m", "1ss", "1 s", "soon"]


def for_run(folder, timeout, *command):
    done = gpufault("run", f"--timeout={timeout}", "--", *command)
    return done.returncode, done.stderr


def for_matrix(folder, timeout, *command):
    ran = reported(folder, "matrix", "--gpu=t4", f"--timeout={timeout}", "--", *command)
    return ran.status, ran.stderr + str(ran.cases)


def for_test(folder, timeout, *command):
    ran = scenario(folder, f"steps: [run: {list(command)}]", flags=[f"--timeout={timeout}"])
    return ran.status, ran.stderr + ran.stdout


def for_key(folder, timeout, *command):
    ran = scenario(folder, f"timeout: '{timeout}'\nsteps: [run: {list(command)}]")
    return ran.status, ran.stderr + ran.stdout


everywhere = pytest.mark.parametrize("given", [for_run, for_matrix, for_test, for_key])


@everywhere
def test_each_spelling_of_a_tenth_of_a_second_ends_a_hang(given, tmp_path):
    for timeout in TENTH:
        status, output = given(tmp_path, timeout, "sleep", "20")
        assert status == (125 if given is for_run else 1) and " 0.1 s" in output, timeout


@everywhere
def test_a_long_or_endless_timeout_lets_the_command_end(given, tmp_path):
    assert [text for text in LONG if given(tmp_path, text, "sleep", "0.02")[0]] == []


@everywhere
def test_anything_else_is_bad_usage(given, tmp_path):
    for timeout in BAD:
        status, output = given(tmp_path, timeout, "true")
        assert status == (125 if given is for_run else 2), timeout
        assert "a number of seconds above 0" in output
