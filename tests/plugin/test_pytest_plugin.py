"""The pytest plugin, used from a separate pytest on small suites."""

import json

import pytest
from plugin_support import Suite
from support import BUILD, run


@pytest.fixture
def suite(tmp_path):
    return Suite(tmp_path)


def test_each_machine_gets_a_fresh_import_and_unmarked_tests_stay_here(suite):
    suite.write("""
        @on("thor", "h100:count=8")
        def test_count(gpufault):
            assert subject.COUNT == {"thor": 1, "h100:count=8": 8}[gpufault.gpu]

        @on("thor", fault="no-gpu")
        def test_broken(gpufault):
            assert (subject.COUNT, gpufault.faults) == (0, ("no-gpu",))

        def test_plain():
            assert "GPUFAULT_GPU" not in os.environ
    """)
    names = ["test_count[thor]", "test_count[h100:count=8]", "test_broken[thor-no-gpu]"]
    assert suite.run("-W", "error", status=0) == dict.fromkeys([*names, "test_plain"], "passed")
    assert suite.run(f"test_it.py::{names[1]}", status=0) == {names[1]: "passed"}
    assert suite.run("-k", "no-gpu", status=0) == {names[2]: "passed"}


def test_the_closest_marker_wins_and_inherits_gpus(suite):
    (suite.folder / "conftest.py").write_text(
        "import pytest\n"
        "def pytest_collection_modifyitems(items):\n"
        "    items[-1].add_marker(pytest.mark.gpufault('t4'))\n"
    )
    suite.write("""
        @on("t4:count=3")
        @pytest.mark.parametrize("want", [
            3,
            pytest.param(2, marks=on("t4+t4", "h100:count=2")),
            pytest.param(0, marks=on(fault="no-gpu")),
        ])
        def test_p(want):
            assert subject.COUNT == want

        @on("orin", driver="12.6", any_image=True)
        class TestOld(unittest.TestCase):
            def test_method(self):
                self.assertEqual(subject.COUNT, 1)

        @on("t4", platform="wsl2", arch="aarch64")
        def test_where():
            names = __import__("os").uname()
            assert "WSL2" in names.release and names.machine == "aarch64"

        def test_late():
            assert subject.COUNT == 1
    """)
    names = ["3-t4:count=3", "2-t4+t4", "2-h100:count=2", "0-t4:count=3-no-gpu"]
    names = [f"test_p[{name}]" for name in names]
    names += ["test_method[orin-driver=12.6-any_image=true]", "test_late[t4]"]
    names += ["test_where[t4-platform=wsl2-arch=aarch64]"]
    assert suite.run(status=0) == dict.fromkeys(names, "passed")


def test_failures_skips_and_warnings_read_like_any_others(suite):
    suite.write("""
        pytestmark = on("thor")

        def test_wrong():
            print("from Python")
            os.write(2, b"from C")
            warnings.warn("careful", DeprecationWarning)
            assert subject.COUNT == 2

        @pytest.mark.skipif(subject.COUNT == 1, reason="decided on the machine")
        def test_skipped():
            raise AssertionError

        def test_fixture(missing):
            pass
    """)
    assert list(suite.run("-rs", status=1).values()) == ["failure", "skipped", "error"]
    assert ">       assert subject.COUNT == 2\nE       assert 1 == 2" in suite.output
    lines = [line.strip("- ") for line in suite.output.splitlines()]
    assert lines[lines.index("Captured stdout call") + 1] == "from Python"
    assert lines[lines.index("Captured stderr call") + 1] == "from C"
    assert "test_it.py:9: DeprecationWarning: careful" in suite.output
    assert "decided on the machine" in suite.output
    last_failed = json.loads((suite.folder / ".pytest_cache/v/cache/lastfailed").read_text())
    assert sorted(last_failed) == ["test_it.py::test_fixture[thor]", "test_it.py::test_wrong[thor]"]
    assert list(suite.run("--last-failed", status=1)) == ["test_wrong[thor]", "test_fixture[thor]"]


def test_a_process_that_ends_badly_fails_only_its_test(suite):
    suite.write("""
        @on("thor")
        def test_abort():
            print("last words")
            os.abort()

        @on("thor")
        @pytest.mark.xfail(strict=True)
        def test_known():
            os.abort()

        @on("thor")
        def test_exit():
            os._exit(0)

        @on("thor", timeout=2)
        def test_hang():
            time.sleep(60)

        @on("thor", fault="cuMemFree:error=1")
        def test_unfired():
            pass

        @on("thro")
        def test_misspelt():
            pass
    """)
    outcomes = suite.run(status=1)
    assert outcomes.pop("test_known[thor]") == "skipped"
    assert list(outcomes.values()) == ["failure"] * 5
    assert suite.text("test_abort[thor]") == "crashed with SIGABRT on thor"
    assert "last words" in suite.output and "line 7 in test_abort" in suite.output
    assert "exited with status 0" in suite.text("test_exit[thor]")
    assert "gpufault: error:" in suite.text("test_hang[thor]")
    assert "never fired" in suite.text("test_unfired[thor-cuMemFree:error=1]")
    assert "did you mean 'thor'" in suite.text("test_misspelt[thro]")


def test_a_module_that_fails_to_import_on_a_machine_fails_its_test_there(suite):
    suite.write("""
        if subject.COUNT == 2:
            raise RuntimeError("not two")
        if subject.COUNT == 3:
            pytest.skip("not three", allow_module_level=True)

        @on("t4:count=2", "t4:count=3", "t4")
        @pytest.mark.parametrize("count", [subject.COUNT + 100 * ("GPUFAULT_GPU" in os.environ)])
        def test_it(count):
            pass
    """)
    assert list(suite.run(status=1).values()) == ["failure", "skipped", "failure"]
    assert "RuntimeError: not two" in suite.output
    assert "is not among its module's tests on t4" in suite.output


def test_the_fixture_injects_faults_and_counts_calls(suite):
    suite.write("""
        from gpufault import GpufaultError

        @on("h100")
        def test_inject(gpufault):
            assert gpufault.calls("cuInit") == 1 and gpufault.calls("cuMemAlloc") == 0
            gpufault.inject("cuDeviceGetCount:error=CUDA_ERROR_UNKNOWN")
            assert subject.count() == 0
            gpufault.inject("none")
            assert (subject.count(), gpufault.faults) == (1, ())
            assert gpufault.calls("cuDevice*") == 3 and gpufault.calls() == 6
            with pytest.raises(GpufaultError, match="did you mean 'cuInit'"):
                gpufault.calls("cuInnit")
            with pytest.raises(GpufaultError, match="did you mean 'gpu-lost'"):
                gpufault.inject("gpu-lots")

        def test_unmarked(gpufault):
            assert gpufault.gpu == "t4"
    """)
    assert list(suite.run(status=1).values()) == ["passed", "error"]
    assert "needs a machine" in suite.text("test_unmarked")
    suite.run(status=0, under=["gpufault", "run", "--gpu", "t4", "--"])


@pytest.mark.parametrize("workers", ["0", "2"])
def test_coverage_and_xdist_keep_working(suite, workers):
    suite.write("""
        @on("t4", "t4+t4")
        def test_describe(tmp_path):
            warnings.warn("kept")
            assert subject.describe() in ("few", "many")
    """)
    plugins = ["-p", "xdist.plugin", "-p", "pytest_cov.plugin", "-n", workers]
    coverage = ["--cov=subject", "--cov-report=json", "--cov-fail-under=80"]
    assert list(suite.run(*plugins, *coverage, status=0).values()) == ["passed"] * 2
    measured = json.loads((suite.folder / "coverage.json").read_text())["files"]["subject.py"]
    assert {13, 21, 22} <= set(measured["executed_lines"])
    assert not list(suite.folder.glob(".coverage.*"))


def test_pytest_timeout_ends_a_marked_test(suite):
    suite.write("""
        @on("t4")
        def test_hang():
            import signal
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            time.sleep(60)
    """)
    assert suite.run("-p", "pytest_timeout", "--timeout=2", status=1) == {
        "test_hang[t4]": "failure"
    }
    assert "Timeout" in suite.text("test_hang[t4]")


def test_options_and_profiles_apply_and_fixtures_end_with_their_module(suite):
    (suite.folder / "conftest.py").write_text(
        "def pytest_addoption(parser):\n    parser.addoption('--size')\n"
    )
    source = """
        @pytest.fixture(scope="module")
        def held():
            os.environ["HELD"] = "1"
            yield
            del os.environ["HELD"]

        def test_first(held):
            pass

        @on("mine.yaml:count=2")
        def test_profile(request):
            assert request.config.getoption("size") == "a b"
            assert subject.COUNT == 2 and os.path.exists("pytest.ini")
    """
    suite.write(source, "a/test_a.py")
    suite.write("def test_after():\n    assert 'HELD' not in os.environ\n", "test_b.py")
    profile = run(BUILD / "bin/gpufault", "show", "t4", status=0).stdout
    (suite.folder / "a/mine.yaml").write_text(profile)
    assert list(suite.run("--size=a b", "a", "test_b.py", status=0).values()) == ["passed"] * 3


def test_a_version_written_as_a_float_is_refused_as_it_loses_its_last_zero(suite):
    suite.write("@on('h100', driver=550.90)\ndef test_it():\n    pass\n")
    suite.run(status=2)
    assert "gpufault marker: write driver as a string" in suite.output


def test_a_misspelt_keyword_stops_the_collection(suite):
    suite.write("@on('thor', falt='no-gpu')\ndef test_it():\n    pass\n")
    suite.run(status=2)
    assert (
        "test_it.py::test_it: gpufault marker: unknown keyword 'falt'; try 'fault'" in suite.output
    )


# log(-1) is NaN on any GPU, but the kernel never runs.
NO_NAN = """
    from ctypes import byref, c_float, c_size_t, c_void_p

    PTX = b".version 7.0\\n.target sm_75\\n.address_size 64\\n.visible .entry log() { ret; }\\n"

    def log():
        cuda, value, size = subject.driver, c_float(-1), c_size_t(4)
        context, module, kernel, memory = c_void_p(), c_void_p(), c_void_p(), c_void_p()
        assert not any([
            cuda.cuCtxCreate_v2(byref(context), 0, 0),
            cuda.cuModuleLoadData(byref(module), PTX),
            cuda.cuModuleGetFunction(byref(kernel), module, b"log"),
            cuda.cuMemAlloc_v2(byref(memory), size),
            cuda.cuMemcpyHtoD_v2(memory, byref(value), size),
            cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None),
            cuda.cuMemcpyDtoH_v2(byref(value), memory, size),
        ])
        return value.value

    @on("t4")
    def test_plain():
        os.write(2, b"no newline")
        assert log() == log()

    @on("t4", deny="skipped-kernel")
    def test_denied():
        assert log() == log()

    @on("t4", allow={"skipped-kernel"})
    def test_allowed():
        log()

    @on("t4", deny=["not-modelled", "skipped-kernel"])
    def test_skips():
        subject.driver.cuGraphicsUnregisterResource(log() and None)
        pytest.skip()
"""


def summary(suite):
    return suite.output.partition("warnings summary")[2].partition("short test summary")[0]


@pytest.mark.parametrize("flags", [[], ["-s"], ["-p", "xdist.plugin", "-n1"]], ids=str)
def test_a_skipped_kernels_result_warns_in_the_summary_and_fails_under_deny(suite, flags):
    suite.write(NO_NAN)
    outcomes = suite.run(*flags, "-k", "plain or denied", status=1)
    assert outcomes == {"test_plain[t4]": "passed", "test_denied[t4]": "failure"}
    assert "gpufault: error: skipped-kernel: " in suite.text("test_denied[t4]")
    assert "test_plain[t4]" in summary(suite) and "warning: skipped-kernel: " in summary(suite)
    assert "test_denied" not in summary(suite)
    assert ("no newline" in suite.errors) == (flags == ["-s"])


def test_under_compute_a_skipped_kernels_result_fails_the_test(suite):
    suite.write(NO_NAN.replace('"t4")', '"t4", compute=True)'))
    assert suite.run("-k", "plain", status=1) == {"test_plain[t4-compute=true]": "failure"}
    assert "gpufault: error: skipped-kernel: " in suite.text("test_plain[t4-compute=true]")


def test_the_ini_file_denies_for_every_marked_test_that_does_not_allow(suite):
    suite.write(NO_NAN)
    with open(suite.folder / "pytest.ini", "a") as ini:
        ini.write("gpufault_deny =\n  Skipped-Kernel,\n  not-modelled\n")
    outcomes = suite.run("-k", "not denied", status=1)
    assert list(outcomes.values()) == ["failure", "passed", "skipped"]
    assert "skipped-kernel" in summary(suite) and "cuGraphicsUnregisterResource" in summary(suite)
    suite.run("-o", "gpufault_deny=skipped-kernels", status=4)
    assert "gpufault_deny: unknown warning 'skipped-kernels'; did you mean" in suite.errors
