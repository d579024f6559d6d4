"""An exit that leaves PyTorch standing runs every finalizer that a whole one would."""

import sys
import textwrap

import pytest
from support import ROOT, run

SCRIPT = ROOT / "harness/python/short_exit.py"
# A function makes each module a cycle, which only the collector can end.
TORCH = "import os\nclass Tensor: pass\ndef function(): pass\nregistry = []\n"
LIBRARY = """\
class State: pass
state = State()
def keep(thing):
    global kept
    kept = thing
"""
START = """\
import atexit, ctypes, gc, sys, weakref
import library, torch
class Handle:
    def __del__(self):
        print("ended", torch.function is not None)
def native():
    new = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)
    return new(("PyCapsule_New", ctypes.pythonapi))(1, None, ctypes.CDLL(None).abort)
def pause():
    if sys.argv[1:]:
        exec(compile(open(sys.argv[1]).read(), "short_exit", "exec"), {"__name__": "short_exit"})
"""


def ending(folder, text, *arguments):
    """What the program left, and whether Python ended torch."""
    packages = folder / "site-packages"
    (packages / "torch").mkdir(parents=True, exist_ok=True)
    (packages / "torch/__init__.py").write_text(TORCH)
    (packages / "library.py").write_text(LIBRARY)
    (folder / "app.py").write_text(START + textwrap.dedent(text))
    python = "env", f"PYTHONPATH={packages}", sys.executable, "-S", "-v"
    done = run(*python, "app.py", *arguments, cwd=folder)
    return (done.returncode, done.stdout), "removing torch\n" in done.stderr


SHORT = {
    "a global from before": "handle = Handle(); pause()",
    "a global from after": "pause(); handle = Handle()",
    "a cycle": "pause(); handle = Handle(); handle.itself = handle; del handle",
    "a class's attribute": "pause(); Handle.one = Handle()",
    "a traceback": "def main(handle):\n  pause(); 1 / 0\nkept = Handle(); main(Handle())",
    "a handler of atexit": "atexit.register(print, 'ended'); handle = Handle(); pause()",
    "a native object": "pause(); capsule = native()",
}
WHOLE = {
    "torch, from before": "torch.registry.append(Handle()); pause()",
    "torch, from after": "pause(); torch.registry.append(Handle())",
    "torch, by a function": "pause(); handle = Handle(); torch.registry.append(lambda: 0)",
    "torch, in atexit": "atexit.register(lambda: torch.registry.append(Handle())); pause()",
    "a library": "pause(); library.keep(Handle())",
    "a library's native object": "pause(); library.keep(native())",
    "a native object in a library's object": "pause(); library.state.capsule = native()",
    "a native object from before": "torch.registry.append(native()); pause()",
    "a tensor in torch": """
        class Tensor(torch.Tensor, Handle): pass
        pause()
        torch.registry.append(Tensor())
        """,
    "an older local's cycle": """
        def main():
            cycle = []
            pause()
            cycle += cycle, Handle()
        main()
        """,
    "a generator": """
        def steps():
            try:
                yield
            finally:
                print("ended")
        pause()
        torch.registry.append(steps())
        next(torch.registry[0])
        """,
    "a program without a collector": "pause(); gc.disable(); torch.registry.append(Handle())",
}


@pytest.mark.parametrize("holder", SHORT | WHOLE)
def test_a_finalizer_runs_whoever_holds_its_object(tmp_path, holder):
    text = (SHORT | WHOLE)[holder]
    plain, is_whole = ending(tmp_path, text)
    assert is_whole and (plain[0] == -6 or "ended" in plain[1])
    assert ending(tmp_path, text, SCRIPT)[0] == plain


@pytest.mark.parametrize("holder", [name for name in SHORT if "native" not in name])
def test_the_program_s_own_finalizers_leave_the_exit_short(tmp_path, holder):
    assert not ending(tmp_path, SHORT[holder], SCRIPT)[1]
