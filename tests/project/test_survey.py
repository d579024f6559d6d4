"""What can be checked of `make survey` without the packages."""

import importlib
import json
import os
import re
import socket
import sys

import pytest
from support import BUILD, ROOT, gpufault, program

SURVEY = ROOT / "tests/survey"
SCENARIOS = sorted((ROOT / "scenarios/survey").glob("*.yaml"))
MANUAL = (ROOT / "docs/survey.md").read_text()


@pytest.fixture
def survey(monkeypatch):
    monkeypatch.syspath_prepend(SURVEY)
    monkeypatch.setenv("PATH", str(BUILD / "bin"), prepend=os.pathsep)
    return importlib.import_module("survey")


def pins(environment):
    lines = (SURVEY / f"envs/{environment}.txt").read_text().split()
    return dict(line.split("==") for line in lines)


def test_each_package_has_a_probe_and_is_in_the_manual_at_its_pinned_release(survey):
    probes = {path.stem for path in SURVEY.glob("probes/*.py")}
    assert probes == {f"ask_{name.replace('-', '_')}" for name in survey.PACKAGES}
    for name, package in survey.PACKAGES.items():
        version = pins(f"survey-{package['env']}")[package.get("wheel", name)]
        assert f"{name} {version}" in MANUAL


def test_the_manual_has_each_scenario_and_each_report_that_a_verdict_names(survey):
    names = {path.stem for path in SCENARIOS}
    assert set(re.findall(r"scenarios/survey/([\w-]+)\.yaml\)", MANUAL)) == names
    assert all(name.startswith(tuple(f"{each}-" for each in survey.PACKAGES)) for name in names)
    assert survey.KNOWN.keys() <= {"*", *survey.PACKAGES}
    for entries in survey.KNOWN.values():
        for entry in entries:
            (verdict,) = entry.keys() - {"where", "what"}
            assert verdict in survey.VERDICTS
            assert verdict != "bug" or entry[verdict] in names
            assert verdict != "reported" or f"({entry[verdict]})" in MANUAL


def test_each_scenario_names_an_environment_that_pins_what_it_requires(tmp_path):
    gpufault("test", "--report", tmp_path, *SCENARIOS, env={"ENVS": str(tmp_path)}, status=0)
    for case in json.loads((tmp_path / "results.json").read_text())["cases"]:
        name, version, environment = re.fullmatch(
            r"requires (.*)>=(.*): there is no .*/(.*)/bin/python", case["message"]
        ).groups()
        assert pins(environment)[name] == version


ANSWERS = {
    "print('1 GPUs')": {"faults: python[t4-no-gpu]": "finds a GPU where there is none"},
    "print('0 GPUs')": {"faults: python[t4-none]": "finds no GPU on a healthy machine: 0 GPUs"},
    "print('hello')": dict.fromkeys(
        ["faults: python[t4-none]", "faults: python[t4-no-gpu]"], "gives no answer"
    ),
    "import os; print(os.listdir('/dev').count('nvidia0') or {}['gpu'], 'GPUs')": {
        "faults: python[t4-no-gpu]": "KeyError: 'gpu'"
    },
    "import os; print(os.listdir('/dev').count('nvidia0'), 'GPUs')": {},
}


@pytest.mark.parametrize("probe", ANSWERS)
def test_a_wrong_answer_is_a_finding_though_the_probe_exits_0(survey, tmp_path, probe):
    machines = "--gpu", "t4", "--fault", "none,no-gpu"
    gpufault("matrix", *machines, "--report", tmp_path, "--", sys.executable, "-Sc", probe)
    cases = json.loads((tmp_path / "results.json").read_text())["cases"]
    found = {f"faults: {one['name']}": survey.symptom("faults", one, ["nvidia"]) for one in cases}
    assert {where: what for where, what in found.items() if what} == ANSWERS[probe]


def test_a_verdict_covers_only_its_own_machines_and_symptom(survey):
    known = [{"where": "gpu-lost", "what": "GpuIsLost", "intended": "it says so"}]
    assert survey.judge(known, "faults: t4-gpu-lost", "GpuIsLost").verdict == "intended"
    assert survey.judge(known, "faults: t4-none", "GpuIsLost").verdict == "new"
    assert survey.judge(known, "faults: t4-gpu-lost", "KeyError").verdict == "new"


def test_a_probe_that_connects_is_noticed_and_reaches_nothing(survey, tmp_path):
    program("strace")
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.socket().connect({server.getsockname()})"
        assert survey.hosts_reached([sys.executable, "-Sc", connect], tmp_path / "log")
        server.setblocking(False)
        pytest.raises(BlockingIOError, server.accept)
    assert not survey.hosts_reached([sys.executable, "-Sc", "pass"], tmp_path / "log")
