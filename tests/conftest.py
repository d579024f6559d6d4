"""Reports each case of the cmocka programs as a test, and ends the run with one line of totals.

If TEST_RESULTS names a folder, each run leaves a JUnit file there for scripts/tally.py.
"""

import functools
import os
import re
import uuid

import pytest
from support import BUILD, ROOT, run

CMOCKA_CASE = re.compile(r"cmocka_unit_test\w*\(\s*(\w+)")


@functools.cache
def run_program(source):
    return run(BUILD / source.relative_to(ROOT).with_suffix(""), cwd=ROOT)


class CmockaCase(pytest.Item):
    def runtest(self):
        done = run_program(self.path)
        output = done.stdout + done.stderr
        if f"[  SKIPPED ] {self.name}\n" in output:
            pytest.skip("skipped by the program")
        # A sanitizer reports leaks at exit, after every case has passed.
        failed_at_exit = done.returncode != 0 and "[  FAILED  ]" not in output
        if f"[       OK ] {self.name}\n" not in output or failed_at_exit:
            pytest.fail(f"exit {done.returncode}\n{output}", pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.name


class CmockaProgram(pytest.File):
    def collect(self):
        for name in CMOCKA_CASE.findall(self.path.read_text()):
            yield CmockaCase.from_parent(self, name=name)


def pytest_collect_file(parent, file_path):
    if file_path.suffix == ".c" and "cmocka_run_group_tests" in file_path.read_text():
        return CmockaProgram.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    # Taken out of the environment, so that no pytest that this one starts is counted as well.
    if folder := os.environ.pop("TEST_RESULTS", None):
        config.option.xmlpath = f"{folder}/pytest-{uuid.uuid4().hex}.xml"


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return

    def count(*outcomes):
        return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

    reporter.write_line(
        f"{count('passed')} passed, {count('failed', 'error')} failed, "
        f"{count('skipped', 'xfailed')} skipped"
    )
