"""`gpufault explain`, on the planted bugs of tests/subjects/picky.c and on small scripts."""

import os
import re
import shlex
import signal
import subprocess
import sys

import pytest
from support import BUILD, GPUFAULT, gpufault, run

PICKY = BUILD / "tests/subjects/picky"
THOR = "--gpu thor --versus h100"
NAME = "$(nvidia-smi --query-gpu=name --format=csv,noheader)"
CC = "$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader)"


def explain(flags, *command, status=0, **options):
    return gpufault("explain", *shlex.split(flags), "--", *command, status=status, **options)


def lines(done, key):
    return re.findall(rf"(?m)^{key}: (.*)", done.stdout)


def scenario_of(done, folder):
    path = folder / "kept.yaml"
    path.write_text(done.stdout.partition("\nscenario:\n")[2])
    return path


@pytest.mark.parametrize(
    ("flags", "bug", "cause"),
    [
        (THOR, "new", "cc=11.0"),
        (THOR, "integrated", "integrated=1"),
        (THOR, "tegra", "jetson=1"),
        (THOR, "name", "name=NVIDIA Thor"),
        (THOR, "either", "integrated=1"),
        (THOR, "chatty", "cc=11.0"),
        (THOR, "new-and-integrated", "cc=11.0:integrated=1"),
        (THOR, "crash", "cc=11.0:multiProcessorCount=20"),
        ("--gpu t4 --versus h100", "narrow-and-small", "memoryBusWidth=256:l2CacheSize=4194304"),
        ("--gpu l4 --driver 13.3 --versus h100", "ada-on-new-driver", "cc=8.9 --driver 13.3"),
        ("--gpu t4 --versus h100", "tile", "sharedMemPerBlockOptin=65536"),
        ("--gpu a100:count=8 --versus h100", "many", "count=8"),
        ("--gpu h100+t4 --versus h100:count=2", "mixed", "--gpu h100+h100:cc=7.5"),
        ("--gpu t4 --fault no-nvml --fault no-gpu --versus h100", "new", "--fault no-gpu"),
        ("--gpu t4 --driver 13.3 --platform wsl2", "driver", "--driver 13.3"),
        ("--gpu t4 --versus edge-mixed-pair", "tile", "--gpu h100:sharedMemPerBlockOptin=65536+t4"),
        ("--gpu edge-64-gpus", "many", "count=64"),
        ("--gpu edge-next-major --versus h100", "new", "cc=13.0"),
        (r"--gpu 't4:name=a\x3a \xff' --versus h100", "ascii", r"name=a\x3a \xff"),
    ],
)
def test_the_cause_is_named_and_its_command_and_scenario_show_the_failure(
    tmp_path, flags, bug, cause
):
    done = explain(flags, PICKY, bug)
    assert lines(done, "cause") == [cause]
    assert int(*lines(done, "runs")) <= 50
    assert done.stderr == ""

    original = gpufault("run", *shlex.split(re.sub(r"--versus \S+", "", flags)), "--", PICKY, bug)
    again = run("sh", "-c", "exec " + lines(done, "reproduce")[0])
    assert again.returncode == original.returncode != 0
    assert again.stderr.rpartition("): ")[2] == original.stderr.rpartition("): ")[2]

    kept = scenario_of(done, tmp_path)
    assert "0 passed, 1 failed" in gpufault("test", kept, status=1).stdout
    kept.write_text(kept.read_text().replace(f", {bug}]", ", mended]"))
    assert "1 passed, 0 failed" in gpufault("test", kept, status=0).stdout


def test_what_an_override_would_bring_along_is_held_back():
    done = explain("--gpu rtx-5090:sharedMemPerBlockOptin=232448 --versus h100", PICKY, "big-tiles")
    assert lines(done, "cause") == ["cc=12.0:sharedMemPerBlockOptin=232448"]
    assert "sharedMemPerBlockOptin stays as h100 has it" in done.stdout


@pytest.mark.parametrize(
    ("flags", "bug", "edge", "sides"),
    [
        ("--gpu t4", "tile", "fails below 101,376 bytes of shared memory", 2),
        ("--gpu t4", "small", "fails below 25,769,803,776 bytes of memory", 2),
        ("--gpu t4", "pool", r"fails below 2[12],[\d,]+ bytes of memory", 2),
        ("--gpu t4:count=16", "many", "fails above 4 GPUs", 2),
        ("--gpu t4 --driver 13.4", "driver", r"fails from the driver for CUDA 13\.2 on", 2),
        ("--gpu thor", "new", r"fails from compute capability 10\.0 on", 2),
        ("--gpu thor", "eleven", r"fails at compute capability 11\.0, but not on either side", 3),
    ],
)
def test_an_edge_is_found_and_holds_on_both_sides(flags, bug, edge, sides):
    done = explain(f"{flags} --versus h100", PICKY, bug)
    found = re.fullmatch(rf"{edge} \((\w+=|--driver )(.*)\)", *lines(done, "edge"))
    witnesses = [witness.split() for witness in found[2].split(", ")]
    assert [verb for _, verb in witnesses] == ["fails"] + ["passes"] * (sides - 1)
    for value, verb in witnesses:
        machine = f"h100{' ' if '--' in found[1] else ':'}{found[1]}{value}"
        gpufault("run", "--gpu", *machine.split(), "--", PICKY, bug, status=int(verb == "fails"))


def test_the_call_that_read_the_cause_is_shown_with_its_site():
    assert re.search(
        r"read: cudaDeviceGetAttribute\(\[65536\], cudaDevAttrMaxSharedMemoryPerBlockOptin, 0\).*\n"
        r"  at attribute \(picky.c:\d+\), from main",
        explain("--gpu t4", PICKY, "tile").stdout,
    )


@pytest.mark.parametrize("command", [["sh", "-c", '"$0" new || exit 3', PICKY], [PICKY, "thread"]])
def test_a_cause_is_found_in_a_child_and_in_a_thread(command):
    done = explain(THOR, *command)
    assert lines(done, "cause") == ["cc=11.0"]
    assert lines(done, "read")[0].startswith("cudaGetDeviceProperties")


def test_an_exception_is_told_from_another_of_the_same_type(tmp_path):
    (tmp_path / "pick.py").write_text(
        "import ctypes\n"
        "def ask(attribute):\n"
        "    value = ctypes.c_int()\n"
        "    cudart = ctypes.CDLL('libcudart.so.13')\n"
        "    cudart.cudaDeviceGetAttribute(ctypes.byref(value), attribute, 0)\n"
        "    return value.value\n"
        "assert not ask(18)\n"
        "assert ask(75) < 10\n"
    )
    done = explain(THOR, sys.executable, "-S", "pick.py", cwd=tmp_path)
    assert lines(done, "cause") == ["integrated=1"]
    assert "\n  at ask (pick.py:5), from <module> (pick.py:7)\n" in done.stdout
    assert 'name: "pick.py works with integrated=1"' in done.stdout


def test_the_search_shares_a_start_and_finds_what_it_would_afresh(tmp_path):
    script = (
        "import ctypes, time; print(file=open('starts', 'a'), flush=True); time.sleep(0.1)\n"
        "value = ctypes.c_int()\n"
        "ctypes.CDLL('libcudart.so.13').cudaDeviceGetAttribute(ctypes.byref(value), 16, 0)\n"
        "raise SystemExit(value.value < 100)"
    )
    (tmp_path / "app.py").write_text(script)
    answers, starts = [], []
    for flag in "--cold", "":
        flags = f"--gpu t4 --versus h100 {flag}"
        answers.append(explain(flags, sys.executable, "-IS", "app.py", cwd=tmp_path))
        starts.append(len((tmp_path / "starts").read_text()))
        (tmp_path / "starts").unlink()
    assert answers[0].stdout == answers[1].stdout
    assert "edge: fails below 100 multiprocessors" in answers[0].stdout
    assert starts[1] + 5 < starts[0] == int(*lines(answers[0], "runs"))


def test_a_hang_is_explained_and_its_command_ends():
    done = explain("--gpu h100 --fault cudaMalloc:hang --timeout 0.5", PICKY, "pool")
    assert lines(done, "cause") == ["--fault cudaMalloc:hang"]
    assert "--timeout 0.5" in lines(done, "reproduce")[0]


def test_a_pass_is_explained_where_the_other_machine_fails(tmp_path):
    done = explain("--gpu h100 --versus thor", PICKY, "new")
    assert lines(done, "cause") == ["cc=9.0"]
    assert "gpu: thor\n" in scenario_of(done, tmp_path).read_text()


def test_where_both_pass_the_output_is_explained_and_not_its_banner(tmp_path):
    done = explain("--gpu t4 --versus h100", PICKY, "path")
    assert lines(done, "cause") == ["cc=7.5"]
    assert "using" not in done.stdout
    kept = scenario_of(done, tmp_path)
    gpufault("test", kept, status=1)
    kept.write_text(kept.read_text().replace("gpu: h100:cc=7.5", "gpu: h100"))
    gpufault("test", kept, status=0)


def test_a_number_beside_the_name_is_explained_if_nothing_else_differs():
    assert lines(explain(THOR, "sh", "-c", f"echo {NAME}: {CC}"), "cause") == ["cc=11.0"]


@pytest.mark.parametrize(
    ("flags", "script", "verdict"),
    [
        (THOR, "echo $$ >/dev/null; date +%T.%N", "passes on both, with the same output"),
        (THOR, f"echo {NAME}", "passes on both, and its output differs only in the GPU's name"),
        (THOR, f"echo error on {NAME} >&2; exit 1", "fails in the same way on both"),
        (f"{THOR} --ignore 'cc .*'", f"echo cc {CC}", "passes on both, with the same output"),
    ],
)
def test_machines_that_behave_alike_are_said_to(flags, script, verdict):
    done = explain(flags, "sh", "-c", script, status=1)
    assert (lines(done, "alike"), lines(done, "cause")) == ([f"the command {verdict}"], [])
    assert lines(done, "runs") == ["8"]


@pytest.mark.parametrize("failing", ["1", "1|4", "8", "1|3|5", "1|3|6", "1|3|5|7|8"])
def test_a_program_that_fails_by_chance_gets_no_cause(tmp_path, failing):
    script = f"echo >>runs; case $(wc -l <runs) in {failing}) exit 1;; esac"
    done = explain(THOR, "sh", "-c", script, status=1, cwd=tmp_path)
    assert (len(lines(done, "flaky")), lines(done, "cause")) == (1, [])


def test_output_that_changes_by_itself_is_flaky_until_it_is_ignored(tmp_path):
    command = "sh", "-c", f"echo >>runs; echo loss $(wc -l <runs); echo {CC}"
    done = explain(THOR, *command, status=1, cwd=tmp_path)
    assert lines(done, "flaky")
    assert "--ignore" in done.stdout
    done = explain(f"{THOR} --ignore 'loss \\d+'", *command, cwd=tmp_path)
    assert lines(done, "cause") == ["cc=11.0"]


def test_the_default_is_the_nearest_gpu_that_passes():
    assert "\norin: passed\n" in explain("--gpu thor", PICKY, "new").stdout
    done = explain("--gpu thor", "false", status=1)
    assert "no other GPU of the catalog passes" in done.stdout


def test_the_default_is_not_a_gpu_that_passes_only_since_its_driver_is_too_old():
    script = f"{PICKY} narrow-and-small 2>&1 | grep 'narrow-and-small$'; test $? = 1"
    assert "driver" not in lines(explain("--gpu t4", "sh", "-c", script), "cause")[0]


def test_expect_exit_says_what_passes():
    done = explain(f"{THOR} --expect-exit 1", PICKY, "new")
    assert done.stdout.startswith("thor: passed")
    assert lines(done, "cause") == ["cc=11.0"]


def test_a_search_past_the_limit_says_so_before_it_starts_and_stops_there(tmp_path):
    script = f'echo >>runs; "{PICKY}" narrow-and-small'
    merged = "sh", "-c", '"$@" 2>&1', "-", GPUFAULT, "explain", "--gpu", "t4", "--versus", "h100"
    done = run(*merged, "--max-runs", 9, "--", "sh", "-c", script, status=1, cwd=tmp_path)
    assert re.search(r"about \d\d runs.*limit of 9.*\nsuspects: .*\nruns: 9, stopped", done.stdout)
    assert not lines(done, "cause")
    assert (tmp_path / "runs").read_text() == "\n" * 9


def test_odd_arguments_stay_as_they_are_in_the_command_and_the_scenario(tmp_path):
    odd = ["a 'b' \"c\"", "${{ matrix.x }}", "$HOME\n", "", "null", "1.0", "é\\#: ["]
    script = f'printf "<%s>" "$@" >{tmp_path}/seen; exec "$0" new'
    done = explain(THOR, "sh", "-c", script, PICKY, *odd)
    command = re.search(r"(?s)reproduce: (.*)\nruns: ", done.stdout)[1]
    for again in ("sh", "-c", command), (GPUFAULT, "test", scenario_of(done, tmp_path)):
        (tmp_path / "seen").unlink()
        run(*again, status=1)
        assert (tmp_path / "seen").read_text() == "".join(f"<{word}>" for word in odd)


def test_an_interrupt_ends_it_and_leaves_nothing(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    os.mkfifo(started := tmp_path / "started")
    command = [GPUFAULT, "explain", *THOR.split(), "--", "sh", "-c", f"echo >{started}; sleep 60"]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as process:
        started.read_text()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-- true", "needs --gpu"),
        ("--gpu thor", "command"),
        ("--gpu thor -- ./no-such-program", "no-such-program"),
        ("--gpu thor --versus h10O -- true", "--versus 'h10O'"),
        ("--gpu thor --versus '' -- true", "--versus"),
        ("--gpu thor --fault no-nvm -- true", "no-nvml"),
        ("--gpu thor --ignore '(' -- true", "--ignore"),
        ("--gpu thor --max-runs 0 -- true", "--max-runs"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(arguments, message):
    done = gpufault("explain", *shlex.split(arguments), status=2)
    assert (done.stdout, message in done.stderr) == ("", True)


@pytest.mark.parametrize(
    ("target", "cause"), [("gfx942", "gfx=gfx942"), ("gfx942:sramecc+", r"gfx=gfx942\x3asramecc")]
)
def test_a_gfx_targets_features_are_named_only_if_they_matter(target, cause):
    done = explain("--gpu mi300x --versus mi210", "sh", "-c", f"! rocminfo | grep -qF {target}")
    assert lines(done, "cause")[0].partition(r"\x2b")[0] == cause


def test_the_whole_gpu_is_the_cause_only_where_no_override_will_do():
    done = explain("--gpu mi300x --versus h100", PICKY, "new")
    assert lines(done, "cause") == ["--gpu mi300x"]
    assert "no override changes the vendor" in done.stdout


def test_an_override_that_is_refused_does_not_hide_the_others():
    # The second GPU's profile has a bus below the first's.
    query = "nvidia-smi", "--query-gpu=memory.total", "--format=csv"
    done = explain("--gpu edge-mixed-pair --versus h100", *query)
    assert re.fullmatch(r"--gpu h100\+h100:memory=\d+:nvmlTotalMem=\d+", *lines(done, "cause"))
