"""The edge machines: made up, outside `all`, and taken wherever a GPU is."""

import html
import os
import xml.etree.ElementTree as ET

import pytest
import yaml
from profiles import listed
from scenario_support import reported, reproduce, scenario
from support import ROOT, gpufault, on

EDGE = sorted(path.stem for path in ROOT.glob("harness/catalog/edge/*.yaml"))
QUERY = "nvidia-smi", "--format=csv,noheader,nounits"
ODD = r"""NVIDIA® Made-Up O'Name, "Édition 图形" 100%s A/B\C <R&D> [rev: 2] | Max-Q """
ODD += "(Engineering Lab)"


def cases(gpus):
    names = gpufault("matrix", "--gpu", gpus, "--list", "true", status=0).stdout.splitlines()
    return [name[len("true[") : -1] for name in names]


def test_edge_is_a_group_of_its_own():
    assert cases("edge") == listed("edge") == EDGE
    assert cases("all,EDGE") == listed("gpus") + EDGE
    assert not set(cases("all,nvidia,amd")) & set(EDGE)
    assert cases("edge:count=2") == [f"{name}:count=2" for name in EDGE]


def test_each_says_that_it_is_made_up_and_is_in_the_manual():
    manual = (ROOT / "docs/machines.md").read_text()
    assert gpufault("list", "edge").stdout.count(" made up ") == len(EDGE)
    for name in EDGE:
        assert name in manual
        for profile in yaml.safe_load_all(gpufault("show", name, status=0).stdout):
            assert [source[:8] for source in profile["source"]] == ["Made up."]


@pytest.mark.parametrize(
    ("gpu", "field", "answers"),
    [
        ("edge-next-major", "compute_cap", ["13.0"]),
        ("edge-next-minor", "compute_cap", ["12.2"]),
        ("Edge-Two-Digit-Minor", "compute_cap", ["12.10"]),
        ("edge-1tib", "memory.total", ["1048576"]),
        ("edge-256mib", "memory.total", ["256"]),
        ("edge-64-gpus", "index", [str(index) for index in range(64)]),
        ("edge-mixed-pair", "compute_cap", ["9.0", "7.5"]),
        ("edge-future-driver", "driver_version", ["645.70.09"]),
        ("edge-odd-name", "name", [ODD]),
        ("edge-non-utf8-name", "name", [r"NVIDIA\xae Made-Up Latin-1"]),
        ("edge-1tib:memory=2GiB+edge-256mib:count=2", "memory.total", ["2048", "256", "256"]),
    ],
)
def test_each_is_what_its_name_says(gpu, field, answers):
    assert on(gpu, *QUERY, f"--query-gpu={field}", status=0).stdout.splitlines() == answers


def test_the_odd_name_just_fits_nvmls_buffer_and_stays_text_in_its_xml():
    log = on("edge-odd-name", "nvidia-smi", "-q", "-x", status=0).stdout
    assert ET.fromstring(log).findtext("gpu/product_name") == ODD
    assert len(ODD.encode()) == 95


@pytest.mark.parametrize(
    ("gpu", "name"), [("edge-odd-name", ODD), ("edge-non-utf8-name", "NVIDIA\ufffd Made-Up")]
)
def test_a_printed_name_stays_text_in_every_report(tmp_path, gpu, name):
    script = f"{' '.join(QUERY)} --query-gpu=name; exit 1"
    summary = tmp_path / "summary.md"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": os.fspath(summary)}
    ran = reported(tmp_path, "matrix", "--gpu", gpu, "--", "sh", "-c", script, env=github)
    assert name in ran.stdout and name in ran.only["stdout"]
    assert name in html.unescape(summary.read_text()) and "<R&D>" not in summary.read_text()
    assert name in "".join(ET.parse(tmp_path / "report/junit.xml").getroot().itertext())
    page = (tmp_path / "report/index.html").read_text()
    assert "Made-Up" in page and "<R&D>" not in page
    assert "Made-Up" in reproduce(tmp_path, ran.only).stdout


def test_a_scenario_takes_them(tmp_path):
    ran = scenario(
        tmp_path,
        "matrix: {gpu: [edge-next-major, edge-two-digit-minor]}",
        r"steps: [{run: [nvptx-arch], stdout: '^sm_\d{3}$'}]",
    )
    assert list(ran.outcomes.values()) == ["passed", "failed"]


@pytest.mark.parametrize(
    ("gpu", "message"), [("edge", "is a group"), ("edge-1tb", "did you mean 'edge-1tib'?")]
)
def test_what_is_no_machine_is_refused_with_a_hint(gpu, message):
    assert message in on(gpu, "true", status=125).stderr
