"""Builds a commit, and keeps what it writes for COMMIT/given in COMMIT/written.

Call it through `make record-release COMMIT=…`.
"""

import ctypes
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from releases import RELEASES, Project, exports
from support import ROOT, run


def build(commit, folder):
    run("git", "archive", "--output", folder / "source.tar", commit, cwd=ROOT, status=0)
    run("tar", "-xf", "source.tar", cwd=folder, status=0)
    make = ["make", f"-j{os.cpu_count()}", "BUILD=build", "all"]
    run(*make, cwd=folder, env={"MAKEFLAGS": ""}, status=0, timeout=None)
    return folder / "build"


def record_profiles(project):
    (project.written / "profiles").mkdir()
    for name, command in project.commands["profiles"].items():
        (project.written / "profiles" / name).write_text(project.run(command))


def record_reports(project):
    project.build_probe()
    for name, flags in {
        "whole": [],
        "shard-1": ["--shard=1/2"],
        "shard-2": ["--shard=2/2"],
    }.items():
        project.test("--report", name, *flags)
        text = (project.folder / name / "results.json").read_text()
        (project.written / name).mkdir()
        # The only edit: a report with coverage names the folder of its run.
        (project.written / name / "results.json").write_text(
            text.replace(str(project.folder), "/project")
        )


def record_cache(project):
    for command in project.commands["compile"]:
        project.run(command, env={"DEVCAP_CACHE_DIR": str(project.written / "cache")})
    # The keys cover which NVRTC it was, so the replay's stand-in must pass for it.
    major, minor = ctypes.c_int(), ctypes.c_int()
    ctypes.CDLL("libnvrtc.so.13").nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
    file = os.stat(re.search(r"/.*/libnvrtc\.so.*", Path("/proc/self/maps").read_text())[0])
    nvrtc = dict(major=major.value, minor=minor.value, size=file.st_size, mtime=int(file.st_mtime))
    (project.written / "nvrtc.json").write_text(json.dumps(nvrtc) + "\n")


def record_library(project):
    shutil.copytree(project.build.parent / "src/include", project.written / "include")
    library = (project.build / "lib/libdevcap.so").resolve()
    (project.written / f"{library.name}.exports").write_text(exports(library))
    (project.written / "program.out").write_text(project.program_output(library))


def main(commit):
    release = RELEASES / commit
    if not (release / "given").is_dir():
        sys.exit(f"there is no {release}/given: copy that of the release before")
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as folder:
        project = Project(release, build(commit, Path(source)), Path(folder))
        shutil.rmtree(project.written, ignore_errors=True)
        project.written.mkdir()
        for record in (record_profiles, record_reports, record_cache, record_library):
            record(project)
    print(f"Wrote {project.written}")


main(*sys.argv[1:])
