"""Today's build takes what each release wrote, and serves what was built against it."""

import json
import os
import re
import shutil

import jsonschema
import pytest
import yaml
from made_reports import results
from releases import RELEASES, Project, exports
from support import BUILD, ROOT


@pytest.fixture(params=sorted(path.parent.name for path in RELEASES.glob("*/given")))
def project(request, tmp_path):
    return Project(RELEASES / request.param, BUILD, tmp_path)


def part_like(old, new):
    """`new` without the keys that `old` lacks, since a later release may add keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: part_like(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [part_like(*pair) for pair in zip(old, new)]
    return new


def documents(path, kind):
    """A file's YAML documents, which today's schema must accept."""
    schema = json.loads((ROOT / f"schema/{kind}.schema.json").read_text())
    found = list(yaml.safe_load_all(path.read_text()))
    for document in found:
        jsonschema.validate(document, schema)
    return found


def verdicts(report):
    return {c["name"]: (c["outcome"], c["gpu"], c["faults"]) for c in results(report)["cases"]}


def test_scenarios_have_the_same_cases_and_outcomes(project):
    documents(project.given / "scenarios.yaml", "scenario")
    project.build_probe()
    project.test("--report", "today")
    old = verdicts(project.written / "whole")
    assert part_like(old, verdicts(project.folder / "today")) == old


def test_each_reproduce_command_shows_its_case_again(project):
    project.build_probe()
    for case in results(project.written / "whole")["cases"]:
        status = int(case["outcome"] not in ("passed", "skipped", "xfailed"))
        project.run(case["reproduce"], "--report=again", status=status)
        assert results(project.folder / "again")["cases"][0]["outcome"] == case["outcome"]


@pytest.mark.parametrize("reports", [["whole"], ["shard-2", "shard-1"]], ids=["whole", "shards"])
def test_results_merge_with_nothing_lost(project, reports):
    old = results(project.written / "whole")
    sources = [project.written / name for name in reports]
    project.run("gpufault merge --report merged", *sources, status=1)
    del old["coverage"]["root"]  # the folder of the command that writes the report
    assert part_like(old, results(project.folder / "merged")) == old


def test_profiles_keep_every_figure(project):
    for name in project.commands["profiles"]:
        path = project.written / "profiles" / name
        old = documents(path, "profile")
        new = list(yaml.safe_load_all(project.run("gpufault show", path)))
        for gpu in old:
            gpu.pop("derived", None)  # which grows with each new property
        assert part_like(old, new) == old
        assert old[0]["name"] in project.run("gpufault run --gpu", path, "--", "nvidia-smi", "-L")


def test_the_compile_cache_is_hit(project):
    nvrtc = json.loads((project.written / "nvrtc.json").read_text())
    stand_in = project.folder / "libnvrtc.so.13"
    version = f"-DMAJOR={nvrtc['major']}", f"-DMINOR={nvrtc['minor']}"
    project.run("gcc -shared -fPIC", *version, RELEASES / "nvrtc.c", "-o", stand_in)
    os.truncate(stand_in, nvrtc["size"])
    os.utime(stand_in, (nvrtc["mtime"],) * 2)
    cache = shutil.copytree(project.written / "cache", project.folder / "cache")
    env = {"DEVCAP_CACHE_DIR": str(cache), "LD_LIBRARY_PATH": str(project.folder)}

    images = set()
    for command in project.commands["compile"]:
        assert "from the cache" in project.run(command, "--output=image", env=env)
        images.add((project.folder / "image").read_bytes().rstrip(b"\0"))
        project.run(command, "-DNEVER_COMPILED", env=env, status=1)
    sha256 = 64
    assert images == {entry.read_bytes()[sha256:].rstrip(b"\0") for entry in cache.iterdir()}


def todays_library(project):
    """Today's file of the release's soname, and what the release's exported."""
    (listing,) = project.written.glob("*.exports")
    return BUILD / "lib" / listing.stem, set(listing.read_text().split())


def test_libdevcap_keeps_its_soname_and_exports(project):
    library, old = todays_library(project)
    assert f"soname: [{library.name}]" in project.run("readelf -d", library)
    assert old - set(exports(library).split()) == set()


def test_a_program_built_with_its_headers_prints_the_same(project):
    sanitizer = [f"-fsanitize={kinds}" for kinds in [os.environ.get("SANITIZE")] if kinds]
    output = project.program_output(todays_library(project)[0], *sanitizer)
    assert output == (project.written / "program.out").read_text()


def test_libdevcap_keeps_its_prototypes_constants_and_sizes(project):
    headers = sorted((project.written / "include/devcap").iterdir())
    text = "".join(header.read_text() for header in headers)
    text = re.sub(r"/\*.*?\*/|^#.*?$", "", text, flags=re.S | re.M)
    constants = sorted(set(re.findall(r"\bDEVCAP_(?!API\b)\w+", text)))
    sizes = [f"sizeof({name})" for name in re.findall(r"} (devcap_\w+);", text)]
    (project.folder / "facts.c").write_text(
        "#include <stdio.h>\n"
        + "".join(f"#include <devcap/{header.name}>\n" for header in headers)
        # A prototype that has changed conflicts with its old form.
        + "\n".join(re.findall(r"^DEVCAP_API [^;]*;", text, re.M))
        + "\nint main(void) {\n"
        + "".join(f'printf("{fact} %ld\\n", (long){fact});\n' for fact in constants + sizes)
        + "}\n"
    )

    def facts(include):
        project.run("gcc facts.c -o facts", f"-I{include}")
        return project.run("./facts").splitlines()

    assert facts(ROOT / "src/include") == facts(project.written / "include") != []


def test_a_report_is_a_baseline_of_all_but_its_errors(project):
    project.build_probe()
    project.test("--baseline", project.written / "whole", "--report", "today")
    today = {case["name"]: case for case in results(project.folder / "today")["cases"]}
    for case in results(project.written / "whole")["cases"]:
        is_finding = case["outcome"] in ("failed", "crashed", "hung")
        assert today[case["name"]].get("known") == (case["outcome"] if is_finding else None)
