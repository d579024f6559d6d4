"""Runs the examples of a page of the manual.

The `$ ` lines of a `console` block run in one shell, in the page's scratch folder. Each must exit
0, and must print the lines below it, in which `...` stands for anything. A block marked `file=NAME`
is written there first, or with `append=NAME` added to it. Before a block, `<!-- requires: NAME...
-->` names the programs, modules or absolute paths that it needs, and `<!-- env: NAME -->` the
environment of scripts/make-env.sh that it runs in. That of a contributor, `checkout`, has nothing
of ours.
"""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import pytest
from support import BUILD, CACHE, CUDA_INCLUDE, ROOT

Block = namedtuple("Block", "requires env language options text")
BLOCK = re.compile(
    r"(?:<!-- (?:requires: ([^\n]*?)|env: (\S+)) -->\s*)?^```(\w*) ?([^\n]*)\n(.*?)^```$",
    re.M | re.S,
)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
# Which only a slow machine prints.
ASIDES = re.compile(r"^gpufault: (\d+/\d+ cases, .* left|note: cases s.*)\n", re.M)


def blocks(page):
    return [Block(*found) for found in BLOCK.findall(page.read_text())]


def environment(env):
    own = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    if env == "checkout":
        return {
            name: value for name, value in own.items() if not re.match("BUILD$|MAKE|MFLAGS", name)
        }
    if env:
        python = CACHE / "envs" / env / "bin/python"
        assert python.exists(), f"there is no {python}"
        return {**own, "PATH": f"{BUILD}/bin:{python.parent}:{own['PATH']}"}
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
    if name.startswith("/"):
        return os.path.exists(name)
    return shutil.which(name) or importlib.util.find_spec(name)


def matches(shown, printed):
    def trimmed(text):
        return "\n".join(line.rstrip() for line in text.strip().splitlines())

    pattern = ".*".join(re.escape(part.strip("\n")) for part in trimmed(shown).split("..."))
    return re.fullmatch(pattern, trimmed(ASIDES.sub("", printed)), re.S)


def check_block(block, folder):
    commands = COMMAND.findall(block.text)
    output = subprocess.run(
        ["bash", "-c", "".join(f"{command}\nprintf '\\0%d\\0' $?\n" for command, _ in commands)],
        cwd=folder,
        env=environment(block.env),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout
    ended = re.findall(r"(.*?)\0(\d+)\0", output, re.S)
    assert len(ended) == len(commands) > 0, f"{block.text}\nended early:\n{output}"
    for (command, shown), (printed, status) in zip(commands, ended):
        assert status == "0", f"$ {command}\n{printed}\nexit {status}"
        assert matches(shown, printed), f"$ {command}\n{printed}\nis not\n{shown}"


def check_examples(page, folder, env=""):
    """Run the page's blocks that name this environment, or by default those that name none."""
    chosen = [block for block in blocks(page) if block.env == env]
    assert any(block.language == "console" for block in chosen), f"{page} has no such example"
    missing = []
    for block in chosen:
        if absent := [name for name in block.requires.split() if not is_here(name)]:
            missing += absent
        elif block.options.startswith(("file=", "append=")):
            how, _, name = block.options.partition("=")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with open(folder / name, "a" if how == "append" else "w") as file:
                file.write(block.text)
        elif block.language == "console":
            check_block(block, folder)
    if missing:
        pytest.skip(f"some examples need {', '.join(sorted(set(missing)))}")
