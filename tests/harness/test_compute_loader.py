"""--compute puts its package into each process that imports torch, and into no other.

Both are stand-ins here: tests/compute/ has the real ones.
"""

import json
import shutil
import sys

import pytest
from scenario_support import scenario, write
from support import BUILD, GPUFAULT, compiled, oldest_python, run

# `installed` has an entry for each call of install(): whether torch was whole by then.
TORCH = """
    import os, time
    installed = []
    from torch import _C
    time.sleep(float(os.environ.get("PAUSE", 0)))
    if "BROKEN_TORCH" in os.environ:
        raise ImportError("torch is broken")
    is_whole = True
    """
PACKAGE = """
    import os, time, torch

    def install():
        from . import part
        time.sleep(float(os.environ.get("PAUSE", 0)))
        torch.installed.append(hasattr(torch, "is_whole"))
        if "BROKEN_PACKAGE" in os.environ:
            raise KeyError("no such operator")
    """
SHOW = "import torch; print(torch.installed)"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An install with its own package, and a torch beside it."""
    prefix = tmp_path_factory.mktemp("my tools")
    private = prefix / "lib/gpufault"
    shutil.copytree(
        BUILD / "lib/gpufault/python", private / "python", ignore=lambda *_: ["compute"]
    )
    for path in (BUILD / "lib/gpufault").iterdir():
        if path.name != "python":
            (private / path.name).symlink_to(path)
    (prefix / "bin").mkdir()
    shutil.copy(GPUFAULT, prefix / "bin")
    write(private, PACKAGE, name="python/compute/__init__.py")
    write(private, "", name="python/compute/part.py")
    module = compiled("torch_module.c", "-shared", "-fPIC")
    for folder, text in ("torch", TORCH), ("other/torch", "from . import _C"):
        write(prefix, text, name=f"{folder}/__init__.py")
        shutil.copy(module, prefix / folder / "_C.so")
    return prefix


def command(prefix, *words, env=None, **options):
    env = {"PYTHONPATH": str(prefix), "PYTHONDONTWRITEBYTECODE": "", **(env or {})}
    return run(prefix / "bin/gpufault", *words, env=env, **options)


def computed(prefix, *words, status=0, **options):
    return command(prefix, "run", "--gpu=t4", "--compute", "--", *words, status=status, **options)


def python(prefix, code, **options):
    return computed(prefix, sys.executable, "-c", code, **options)


@pytest.mark.parametrize(
    "code",
    [
        "import torch._C, torch",
        "import importlib; importlib.import_module('torch')",
        "import sys, importlib.util as u; s = u.find_spec('torch');"
        "s.loader = u.LazyLoader(s.loader); m = sys.modules['torch'] = u.module_from_spec(s);"
        "s.loader.exec_module(m); m.is_whole; assert not sys.getprofile()",
        "import other.torch",
    ],
    ids=["submodule", "by-name", "lazily", "after-a-namesake"],
)
def test_the_package_is_installed_once_when_torch_is_whole(prefix, code):
    done = python(prefix, f"{code}\n{SHOW}")
    assert (done.stdout, done.stderr) == ("[True]\n", "")
    assert not list(prefix.glob("lib/gpufault/python/**/__pycache__"))


def test_no_thread_sees_torch_without_the_package(prefix):
    code = """if True:
        import sys, threading, time
        threading.Thread(target=__import__, args=["torch"]).start()
        while not hasattr(sys.modules.get("torch"), "is_whole"):
            time.sleep(0.001)
        """
    assert python(prefix, code + SHOW, env={"PAUSE": "0.05"}).stdout == "[True]\n"


@pytest.mark.parametrize(
    "interpreter", [lambda: sys.executable, oldest_python], ids=["this", "3.8"]
)
def test_no_option_or_variable_of_python_keeps_it_out(prefix, interpreter):
    code = f"import sys; sys.path.append({str(prefix)!r}); {SHOW}"
    words = "env", "PYTHONPATH=/none", interpreter(), "-ISXdev", "-Werror", "-c", code
    done = computed(prefix, *words)
    assert (done.stdout, done.stderr) == ("[True]\n", "")


def test_children_get_it_but_a_nested_run_does_not(prefix, tmp_path):
    script = f"""
        import multiprocessing, subprocess, sys
        if __name__ == "__main__":
            for method in "fork", "spawn", "forkserver":
                context = multiprocessing.get_context(method)
                child = context.Process(target=exec, args=[{SHOW!r}, {{}}])
                child.start()
                child.join()
            for before in [], [{str(prefix / "bin/gpufault")!r}, "run", "--"]:
                subprocess.run([*before, sys.executable, "-c", {SHOW!r}])
        """
    done = computed(prefix, sys.executable, write(tmp_path, script, name="app.py"))
    assert done.stdout == "[True]\n" * 4 + "[]\n"


def test_it_goes_with_pythons_coverage(prefix, tmp_path):
    write(tmp_path, SHOW + "; assert torch.installed", name="app.py")
    words = "matrix", "--gpu=t4", "--compute", "--coverage-python=.", "--fail-under=100", "--"
    command(prefix, *words, sys.executable, "app.py", cwd=tmp_path, status=0)


def test_a_program_without_torch_sees_no_difference(prefix):
    code = """if True:
        import os, sys, other.torch
        print(sys.path, sys.meta_path[3:], sorted(os.environ), sys.getprofile())
        print([name for name in sys.modules if "gpufault" in name])
        """
    plain = command(prefix, "run", "--gpu=t4", "--", sys.executable, "-Sc", code, status=0)
    assert computed(prefix, sys.executable, "-Sc", code).stdout == plain.stdout


def test_a_package_that_raises_lets_the_program_go_on_and_fails_the_run(prefix):
    done = python(prefix, SHOW, env={"BROKEN_PACKAGE": "1"}, status=125)
    assert done.stdout == "[True]\n"
    assert done.stderr.endswith("error: --compute could not start: KeyError: 'no such operator'\n")


def test_a_torch_that_raises_is_the_programs_own_affair(prefix):
    code = "try: import torch\nexcept ImportError as error: print(error)"
    done = python(prefix, code, env={"BROKEN_TORCH": "1"})
    assert (done.stdout, done.stderr) == ("torch is broken\n", "")


def cases(prefix, folder, text, **options):
    write(folder, text)
    words = "test", "--jobs=1", "--report=report", f"--python={sys.executable}", "s.yaml"
    done = command(prefix, *words, cwd=folder, **options)
    found = json.loads((folder / "report/results.json").read_text())["cases"]
    return [case["outcome"] for case in found], done.stdout + done.stderr


def test_cases_share_a_warm_worker_only_with_their_like(prefix, tmp_path):
    text = """
        matrix:
          include:
            - {gpu: t4, compute: true, n: 1}
            - {gpu: t4, compute: false, n: 0}
            - {gpu: h100, compute: "Yes", n: 1}
        setup: import os, torch; loader = os.getpid()
        steps:
          - python: len(torch.installed), loader == os.getppid()
            returns: ["${{ matrix.n }}", true]
          - fault: no-nvml
          - run: [PYTHON, -c, "import torch; exit(len(torch.installed))"]
            exit: ${{ matrix.n }}
        """
    outcomes, output = cases(prefix, tmp_path, text.replace("PYTHON", sys.executable))
    assert outcomes == ["passed"] * 3, output


def test_a_package_that_raises_in_the_setup_fails_every_case(prefix, tmp_path):
    text = "{compute: true, matrix: {gpu: [t4, h100]}, setup: import torch, steps: [python: '1']}"
    outcomes, output = cases(prefix, tmp_path, text, env={"BROKEN_PACKAGE": "1"})
    assert outcomes == ["error"] * 2 and "KeyError" in output, output


@pytest.mark.parametrize(
    ("keys", "count", "warns"),
    [
        ("matrix: {compute: [sm_90]}\nname: ${{ matrix.compute }}", 0, False),
        ("matrix: {compute: [true]}\nname: ${{ matrix.compute }}", 0, False),
        ("matrix: {compute: [true]}\ncompute: ${{ matrix.compute }}", 1, False),
        ("matrix: {compute: [true], compute_cap: [9]}\nname: ${{ matrix.compute_cap }}", 1, False),
        ("matrix: {compute: [8.6]}\ncompute: true", 1, True),
        ("matrix: {compute: [ture], computes: [1]}", 0, True),
    ],
)
def test_a_matrix_may_have_a_compute_of_its_own(prefix, tmp_path, keys, count, warns):
    steps = f"\nsteps: [{{python: import torch; len(torch.installed), returns: {count}}}]"
    outcomes, output = cases(prefix, tmp_path, keys + steps)
    assert outcomes == ["passed"] and ("does not change the machine" in output) == warns, output


def test_the_key_takes_only_a_switch(prefix, tmp_path):
    write(tmp_path, "compute: cpu\nsteps: [run: ['true']]")
    done = command(prefix, "test", "s.yaml", cwd=tmp_path, status=2)
    assert "s.yaml:1:10: compute must be true or false" in done.stderr


@pytest.mark.parametrize(
    ("version", "is_built", "message"),
    [
        ("2.8.0+cu128", True, "--compute supports PyTorch 2.9 to 2.16, and this is 2.8.0+cu128"),
        ("2.15.0+cpu", False, "built for GPUs, which 2.15.0+cpu is not"),
    ],
)
def test_the_real_package_names_a_torch_that_it_cannot_serve(tmp_path, version, is_built, message):
    cuda = f"Space(is_built=lambda: {is_built})"
    text = "from types import SimpleNamespace as Space\nfrom torch import _C\n"
    text += f"__version__, backends = {version!r}, Space(cuda={cuda})"
    write(tmp_path, text, name="torch/__init__.py")
    shutil.copy(compiled("torch_module.c", "-shared", "-fPIC"), tmp_path / "torch/_C.so")
    words = "run", "--gpu=t4", "--compute", "--", sys.executable, "-c", "import torch"
    assert message in run(GPUFAULT, *words, cwd=tmp_path, status=125).stderr
    steps = "gpu: t4\ncompute: true\nsetup: import torch\nsteps: [python: 'None']"
    case = scenario(tmp_path, steps, flags=("--python", sys.executable)).only
    assert case["outcome"] == "error" and message in case["message"]
