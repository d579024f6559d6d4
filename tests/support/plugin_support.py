"""Runs a separate pytest, with the plugin, on a small suite."""

import os
import sys
import textwrap
import xml.etree.ElementTree as ElementTree

from support import BUILD, ROOT, run

# Like a framework, it asks the driver once, when it is imported.
SUBJECT = """\
import ctypes

try:
    driver = ctypes.CDLL("libcuda.so.1")
except OSError:
    driver = None


def count():
    found = ctypes.c_int()
    if not driver or driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(found)):
        return 0
    return found.value


COUNT = count()


def describe():
    if COUNT > 1:
        return "many"
    return "few"
"""
HEADER = "import os, sys, time, unittest, warnings, pytest, subject\non = pytest.mark.gpufault\n"

# It asks the driver nothing until a test does, and notes which start each test had.
QUIET_HEADER = """\
import atexit, ctypes, os, signal, subprocess, sys, threading, time, warnings, pytest
on = pytest.mark.gpufault
print("imported")
START = time.monotonic_ns()

def count():
    driver, found = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
    return driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(found)) or found.value

@pytest.fixture(autouse=True)
def note_start():
    with open("starts", "a") as starts:
        print(START, file=starts)
"""


class Suite:
    def __init__(self, folder, python=sys.executable):
        self.folder, self.python = folder, python
        self.environment = {
            "PATH": f"{BUILD}/bin:{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT / "packaging/python"),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_DEBUG_TEMPROOT": str(self.folder),
        }
        (folder / "subject.py").write_text(SUBJECT)
        (folder / "pytest.ini").write_text("[pytest]\naddopts = --strict-markers\n")

    def write(self, source, name="test_it.py", header=HEADER):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(header + textwrap.dedent(source))

    def run(self, *arguments, status, under=(), env=None):
        environment = {**self.environment, **(env or {})}
        command = [self.python, "-m", "pytest", "-p", "gpufault.plugin", "--junitxml=junit.xml"]
        done = run(*under, *command, *arguments, cwd=self.folder, env=environment, status=status)
        self.output, self.errors = done.stdout, done.stderr
        tests = ElementTree.parse(self.folder / "junit.xml").iter("testcase")
        self.tests = {test.get("name"): test for test in tests}
        return {name: test[0].tag if len(test) else "passed" for name, test in self.tests.items()}

    def text(self, name):
        return self.tests[name][0].text

    def reasons(self):
        """The lines of the summary that say why less was shared."""
        section = self.output.partition("slower starts")[2].partition("\n")[2]
        return [line for line in section.partition("\n=")[0].splitlines() if ".py" in line]

    def starts(self):
        """How many different ones the last run's tests had, under QUIET_HEADER."""
        found = set((self.folder / "starts").read_text().split())
        (self.folder / "starts").unlink()
        return len(found)
