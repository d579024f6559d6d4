"""Suites that pass in fresh processes, and would fail if their whole start were shared."""

import sys

import pytest
from plugin_support import QUIET_HEADER, Suite
from support import ROOT, program, run

THRICE = "@on('t4', 't4:count=2', 't4:count=3')\ndef test_it(gpufault):\n    "
# For a value that no other test may have had.
NEW = "with open(f'seen-{{{}}}', 'x'): pass"

# What the summary says: the module's code, and the test's.
DOUBTS = {
    "starts a thread": (
        "thread = threading.Thread(target=time.sleep, args=[60], daemon=True); thread.start()",
        "assert thread.is_alive()",
    ),
    "starts a thread ": (
        "libc = ctypes.CDLL(None)\n"
        "libc.pthread_create(ctypes.byref(ctypes.c_ulong()), None, libc.pause, None)",
        "assert len(os.listdir('/proc/self/task')) == 2",
    ),
    "leaves a process running": (
        "cat = subprocess.Popen(['cat'], stdin=subprocess.PIPE)",
        "cat.stdin.close(); assert os.waitpid(cat.pid, 0)[1] == 0",
    ),
    "starts a process in test_it.py": (
        "name = subprocess.getoutput('echo $GPUFAULT_GPU')",
        "assert name == gpufault.gpu",
    ),
    "keeps subject.py open": ("file = open('subject.py', 'rb')", "assert file.read()"),
    "maps shared memory": (
        "import mmap; page = mmap.mmap(-1, 1)",
        "assert page[0] == 0; page[0] = 1",
    ),
    "asks for its process id in test_it.py": ("pid = os.getpid()", "assert pid == os.getpid()"),
    "has a handler for forks in test_it.py": (
        "forks = []; os.register_at_fork(after_in_child=lambda: forks.append(1))",
        "assert not forks",
    ),
    "draws random numbers in test_it.py": ("import uuid; name = uuid.uuid4()", NEW.format("name")),
    "seeds or draws random numbers": (
        "import random; random.seed(1)",
        "assert random.random() == random.Random(1).random()",
    ),
    "changes a file in test_it.py": ("open('made', 'w').close()", "os.remove('made')"),
    "uses GPUFAULT_GPU in test_it.py": (
        "name = os.environ.get('GPUFAULT_GPU')",
        "assert name == gpufault.gpu",
    ),
    "uses GPUFAULT_GPU": (
        "import contextlib, gpufault\n"
        "with contextlib.suppress(gpufault.GpufaultError): machine = gpufault.Machine()",
        "assert machine.gpu == gpufault.gpu",
    ),
    "sets a timer": ("signal.alarm(600)", "assert signal.alarm(0)"),
    "handles SIGCHLD": (
        "signal.signal(signal.SIGCHLD, lambda *_: None)",
        "assert callable(signal.getsignal(signal.SIGCHLD))",
    ),
}


@pytest.fixture
def suite(tmp_path):
    return Suite(tmp_path)


@pytest.mark.parametrize("why", DOUBTS)
def test_what_forks_cannot_share_is_done_by_each_test_and_named(suite, why):
    start, test = DOUBTS[why]
    suite.write(f"{start}\n{THRICE}{test}\n", header=QUIET_HEADER)
    suite.run(status=0)
    (reason,) = suite.reasons()
    assert reason.startswith("test_it.py: tests share their start only up to the import of ")
    assert reason.endswith(f", as what follows {why.strip()}")
    suite.run("--gpufault-cold", status=0)


def installed(suite, source):
    """The environment in which `package` is an installed one."""
    suite.write(source, "site-packages/package.py", header="")
    return {"PYTHONPATH": f"{ROOT / 'packaging/python'}:{suite.folder / 'site-packages'}"}


def test_the_generators_of_a_shared_start_are_seeded_anew(suite):
    environment = installed(suite, "import random\ngenerator = random.Random()\n")
    draws = "\n    ".join(NEW.format(f"{name}.random()") for name in ("random", "generator"))
    source = f"import random\nfrom package import generator\n{THRICE}{draws}\n"
    suite.write(source, header=QUIET_HEADER)
    suite.run(status=0, env=environment)
    assert suite.starts() == 1


@pytest.mark.parametrize(
    "look",
    [
        "len(glob.glob('/dev/nvidia[0-9]'))",
        "subprocess.getoutput('nvidia-smi -L').count('UUID')",
    ],
)
def test_a_start_that_looks_at_the_machine_serves_only_that_machine(suite, look):
    environment = installed(suite, f"import glob, subprocess\nCOUNT = {look}\n")
    source = """
        import package

        @on("t4", "t4:count=2")
        @pytest.mark.parametrize("again", range(2))
        def test_it(again):
            assert package.COUNT == count()
    """
    suite.write(source, header=QUIET_HEADER)
    suite.run(status=0, env=environment)
    assert suite.reasons()


def test_a_start_is_made_again_when_a_test_changes_what_it_read_or_inherited(suite):
    source = """
        TEXT, VARIABLE = open("text").read(), os.environ.get("VARIABLE")

        @on("t4")
        def test_change():
            open("text", "w").write("changed")

        @on("t4")
        def test_file():
            assert TEXT == "changed"

        def test_unmarked():
            os.environ["VARIABLE"] = "set"

        @on("t4")
        def test_variable():
            assert VARIABLE == "set"
    """
    (suite.folder / "text").write_text("old")
    suite.write(source, header=QUIET_HEADER)
    suite.run(status=0)
    assert suite.reasons() == [
        "test_it.py: a start was made again, as it had read text, which changed",
        "test_it.py: a start was made again, as pytest's environment changed",
    ]


def test_machines_with_other_libraries_have_starts_of_their_own_and_few_are_kept(suite):
    source = """
        def has(library):
            try:
                return bool(ctypes.CDLL(library))
            except OSError:
                return False

        HAS_DRIVER = has("libcuda.so.1")

        @on("t4", "none", "mi300x", "thor", "t4:count=2")
        @on("t4", driver="12.4")
        @pytest.mark.parametrize("again", range(2))
        def test_it(gpufault, again):
            assert HAS_DRIVER == (gpufault.gpu not in (None, "mi300x"))
    """
    suite.write(source, header=QUIET_HEADER)
    assert len(suite.run(status=0)) == 12
    assert 5 <= suite.starts() <= 7
    assert suite.reasons() == ["test_it.py: only 4 machines' starts are kept at a time"]


def test_a_rule_on_registration_meets_the_start(suite):
    source = """
        @on("t4")
        @on("t4", fault="__cudaRegisterFatBinary:delay=1ms", allow="unfired-rule")
        @pytest.mark.parametrize("again", range(2))
        def test_it(again):
            pass
    """
    suite.write(source, header=QUIET_HEADER)
    suite.run(status=0)
    assert suite.starts() == 3
    assert "has a rule on the registration of kernels" in suite.reasons()[0]


def test_under_a_sanitizer_each_test_starts_afresh_and_its_report_is_found(suite):
    source = """
        @on("t4")
        @pytest.mark.parametrize("size", [4, 64, 4])
        def test_it(size):
            libc = ctypes.CDLL(None)
            libc.malloc.restype = ctypes.c_void_p
            libc.memset(ctypes.c_void_p(libc.malloc(4)), 0, ctypes.c_size_t(size))
    """
    suite.write(source, header=QUIET_HEADER)
    runtime = run(program("gcc"), "-print-file-name=libasan.so").stdout.strip()
    environment = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"}
    assert list(suite.run(status=1, env=environment).values()) == ["passed", "failure", "passed"]
    assert "heap-buffer-overflow" in suite.output and suite.starts() == 3
    assert suite.reasons() == ["test_it.py: a test starts afresh, as its process has a sanitizer"]


def test_the_tests_after_one_that_hangs_or_kills_its_start_are_unharmed(suite):
    source = """
        pytestmark = on("t4")

        def test_first():
            pass

        @on("t4", timeout=3)
        def test_hang():
            time.sleep(60)

        def test_second():
            pass

        @on("thro")
        def test_misspelt():
            pass

        def test_kill():
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(60)

        def test_third():
            assert count() == 1
    """
    suite.write(source, header=QUIET_HEADER)
    outcomes = list(suite.run(status=1).values())
    assert outcomes == ["passed", "failure", "passed", "failure", "failure", "passed"]
    assert "hung" in suite.text("test_hang[t4]")
    assert "did you mean 'thor'" in suite.text("test_misspelt[thro]")


def test_each_worker_of_xdist_shares_a_start_and_coverage_counts_every_fork(suite):
    source = """
        import subject

        @on("t4", "t4:count=2")
        @pytest.mark.parametrize("again", range(6))
        def test_it(again):
            subject.describe()
    """
    suite.write("import time\nSTART = time.monotonic_ns()\n", "heavy.py", header="")
    suite.write(source, header=QUIET_HEADER + "from heavy import START\n")
    plugins = ["-p", "xdist.plugin", "-p", "pytest_cov.plugin", "-n2"]
    suite.run(*plugins, "--cov=subject", "--cov-fail-under=85", status=0)
    assert suite.starts() <= 4 and "calls cuDeviceGetCount" in suite.reasons()[0]
    assert not list(suite.folder.glob(".coverage.*"))


def test_nothing_outlives_a_pytest_that_is_killed(suite):
    source = """
        @on("t4", "t4:count=2")
        def test_first():
            open("start", "w").write(str(os.getppid()))

        def test_kill():
            os.kill(os.getpid(), signal.SIGKILL)
    """
    suite.write(source, header=QUIET_HEADER)
    (suite.folder / "tmp").mkdir()
    command = sys.executable, "-m", "pytest", "-p", "gpufault.plugin"
    environment = {**suite.environment, "TMPDIR": str(suite.folder / "tmp")}
    run(*command, cwd=suite.folder, env=environment, status=-9)
    start = (suite.folder / "start").read_text()
    gone = f"while [ -e /proc/{start} ] || ls tmp | grep -q gpufault; do sleep 0.1; done"
    run("sh", "-c", gone, cwd=suite.folder, status=0, timeout=20)


def test_the_ini_file_turns_sharing_off(suite):
    suite.write("@on('t4', 'h100')\ndef test_it():\n    pass\n", header=QUIET_HEADER)
    suite.run("-o", "gpufault_cold=true", status=0)
    assert suite.starts() == 2
    suite.run("-o", "gpufault_cold=perhaps", status=4)
    assert "gpufault_cold is true or false" in suite.errors
