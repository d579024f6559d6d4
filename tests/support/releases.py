"""A folder in which a build of gpufault, old or new, answers a release's `given/commands.yaml`."""

import os
import shlex
import shutil

import yaml
from support import ROOT, run

RELEASES = ROOT / "tests/releases"


class Project:
    def __init__(self, release, build, folder):
        self.given, self.written = release / "given", release / "written"
        self.build, self.folder = build, folder
        self.commands = yaml.safe_load((self.given / "commands.yaml").read_text())
        shutil.copytree(self.given, folder, dirs_exist_ok=True)

    def run(self, command, *more, env=None, status=0):
        env = {"PATH": f"{self.build}/bin:{os.environ['PATH']}", **(env or {})}
        return run(*shlex.split(command), *more, cwd=self.folder, env=env, status=status).stdout

    def build_probe(self):
        self.run("gcc -g --coverage -fPIC -c probe.c")
        self.run("gcc --coverage -shared probe.o -ldl -o libprobe.so")

    def test(self, *flags):
        """Run the scenarios, of which some may fail."""
        program, command, *rest = shlex.split(self.commands["test"])
        self.run(program, command, *flags, *rest, status=None)

    def program_output(self, library, *flags):
        """Build the user of libdevcap with the release's headers, and run it."""
        include, rpath = f"-I{self.written}/include", f"-Wl,-rpath,{library.parent}"
        self.run("gcc program.c -o program", include, library, rpath, *flags)
        return "".join(self.run(command) for command in self.commands["program"])


def exports(library):
    return run("nm", "-D", "--defined-only", "--format=just-symbols", library, status=0).stdout
