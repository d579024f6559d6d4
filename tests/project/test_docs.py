"""Runs the examples of the README and the manual.

In a `console` block, each `$ ` line runs in the page's scratch folder, must exit 0, and must print
the lines below it, in which `...` stands for anything. A block marked `file=NAME` is written there
first. `<!-- requires: NAME... -->` before a block names the programs or modules that it needs.
"""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, CUDA_INCLUDE, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- requires: (.*?) -->\s*)?^```(\w*) ?([^\n]*)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def environment():
    own = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    libraries = [own.get("LD_LIBRARY_PATH"), *(CUDA_INCLUDE.parent / f for f in ("lib64", "lib"))]
    return {
        **own,
        "PATH": f"{BUILD}/bin:{Path(sys.executable).parent}:{own['PATH']}",
        "LD_LIBRARY_PATH": ":".join(str(folder) for folder in libraries if folder),
        "PYTHONPATH": str(ROOT / "packaging/python"),
        "PYTEST_PLUGINS": "gpufault.plugin",
        "BUILD": str(BUILD),
        "ROOT": str(ROOT),
    }


def is_here(name):
    return shutil.which(name) or importlib.util.find_spec(name)


def matches(shown, printed):
    def trimmed(text):
        return "\n".join(line.rstrip() for line in text.strip().splitlines())

    pattern = ".*".join(re.escape(part.strip("\n")) for part in trimmed(shown).split("..."))
    return re.fullmatch(pattern, trimmed(printed), re.S)


def run_block(text, folder):
    for command, shown in COMMAND.findall(text):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, f"$ {command}\n{done.stdout}"
        assert matches(shown, done.stdout), f"$ {command}\n{done.stdout}\nis not\n{shown}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda p: p.name
)
def test_the_examples_work_as_shown(page, tmp_path):
    missing = []
    for requires, language, options, text in BLOCK.findall(page.read_text()):
        if absent := [name for name in requires.split() if not is_here(name)]:
            missing += absent
        elif options.startswith("file="):
            path = tmp_path / options.removeprefix("file=")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        elif language == "console":
            run_block(text, tmp_path)
    if missing:
        pytest.skip(f"some examples need {', '.join(sorted(set(missing)))}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
