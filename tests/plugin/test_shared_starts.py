"""Marked tests are forked from one start, and find what fresh processes find."""

import re

import pytest
from plugin_support import QUIET_HEADER, Suite

ENDINGS = """
    pytestmark = on("t4")
    CRASH = [sys.executable, "-Sc", "import os; os.abort()"]

    class Handle:
        cache = None

        def __del__(self, abort=os.abort):
            abort()

    def test_exit_handler():
        atexit.register(os.abort)

    def test_held_by_a_class():
        Handle.cache = Handle()

    def test_static_destructor():
        libc = ctypes.CDLL(None)
        getattr(libc, "__cxa_atexit")(libc.abort, None, None)

    def test_late_thread():
        threading.Thread(target=lambda: (threading.main_thread().join(), os.abort())).start()

    def test_child():
        subprocess.run(CRASH)

    @on("t4", fault="cuMemFree:error=1")
    def test_unfired():
        pass

    def test_litter(tmp_path):
        Handle.litter = os.environ["LITTER"] = "1"
        (tmp_path / "litter").touch()
        stray = subprocess.Popen(["sleep", "60"], start_new_session=True)
        open("stray", "w").write(str(stray.pid))
        count()

    @on("h100:count=8", fault="cuInit:error=100:when=1")
    def test_clean(gpufault, tmp_path):
        assert not hasattr(Handle, "litter") and "LITTER" not in os.environ
        assert not os.path.exists(f"/proc/{open('stray').read()}") and not os.listdir(tmp_path)
        assert (gpufault.gpu, gpufault.calls(), count(), count()) == ("h100:count=8", 0, 100, 8)
        assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])
"""


@pytest.fixture
def suite(tmp_path):
    return Suite(tmp_path)


def findings(suite, *flags):
    outcomes = suite.run(*flags, "-W", "ignore::ResourceWarning", status=1)
    texts = {name: suite.text(name) for name in outcomes if outcomes[name] != "passed"}
    warned = re.findall(r"gpufault: warning: .* died of SIGABRT", suite.output)
    return outcomes, texts, warned, suite.output.count("\nimported\n")


def test_forked_tests_find_what_fresh_ones_do(suite):
    suite.write(ENDINGS, header=QUIET_HEADER)
    warm = outcomes, texts, warned, _ = findings(suite)
    assert (suite.starts(), suite.reasons()) == (1, [])
    assert list(outcomes.values()) == ["failure"] * 4 + ["passed", "failure", "passed", "passed"]
    assert list(texts.values())[:4] == ["crashed with SIGABRT on t4, after the test"] * 4
    assert len(warned) == 1
    assert findings(suite, "--gpufault-cold") == warm
    assert suite.starts() == len(outcomes)


def test_a_start_that_calls_the_gpu_is_shared_up_to_its_last_import_before_that(suite):
    suite.write("import time\nSTART = time.monotonic_ns()\n", "heavy.py", header="")
    source = """
        from heavy import START
        from subject import COUNT

        @on("t4:count=1", "t4:count=2", "t4:count=3")
        def test_it(gpufault):
            assert gpufault.gpu == f"t4:count={COUNT}"
    """
    suite.write(source, header=QUIET_HEADER)
    suite.run(status=0)
    assert suite.starts() == 2
    assert suite.reasons() == [
        "test_it.py: tests share their start only up to the import of heavy, as what follows"
        " calls cuDeviceGetCount"
    ]
