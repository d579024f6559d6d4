"""The catalog, `list`, `show`, profile files and their schema."""

import csv
import json
import re

import jsonschema
import pytest
import yaml
from profiles import listed, show
from support import ROOT, corpus, gpufault, run

CATALOG = ROOT / "harness/catalog"
FILES = sorted([*CATALOG.glob("nvidia/*.yaml"), *CATALOG.glob("amd/*.yaml")])
SCHEMA = json.loads((ROOT / "schema/profile.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
DIVISORS = [
    "warpSize",
    "multiProcessorCount",
    "maxThreadsPerBlock",
    "maxThreadsPerMultiProcessor",
    "maxBlocksPerMultiProcessor",
    "regsPerBlock",
    "sharedMemPerBlock",
    "sharedMemPerMultiprocessor",
    "l2CacheSize",
    "clockRate",
    "textureAlignment",
]


def show_text(tmp_path, text):
    path = tmp_path / "gpu.yaml"
    path.write_bytes(text.encode())
    return gpufault("show", path)


def test_list_names_every_file_of_the_catalog():
    assert sorted(listed("gpus")) == sorted(path.stem for path in FILES)
    assert len(FILES) >= 35
    assert sorted(listed("faults")) == sorted(path.stem for path in CATALOG.glob("faults/*"))
    assert "(null)" not in gpufault("list", "faults").stdout
    assert {"cudaMalloc", "cuInit", "nvmlInit_v2", "hipMalloc"} <= set(listed("functions"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_catalog_gpu_is_sourced_complete_and_survives_being_shown(path, tmp_path):
    written, shown = yaml.safe_load(path.read_text()), show(path.stem)
    VALIDATOR.validate(written)
    VALIDATOR.validate(shown)
    assert shown["vendor"] == path.parent.name
    assert shown["source"] and all(source.startswith("https://") for source in shown["source"])
    assert all(shown["properties"][name] > 0 for name in DIVISORS)
    measured = set(shown["properties"]) - set(shown["derived"])
    assert measured == set(written["properties"]) - set(written.get("derived", []))
    for alias in written.get("aliases", []):
        assert show(alias.upper()) == shown
    text = gpufault("show", path.stem).stdout
    assert show_text(tmp_path, text).stdout == text


def test_derived_limits_are_those_of_nvidias_architecture_tables(tmp_path):
    columns = {
        "max_threads_per_sm": "maxThreadsPerMultiProcessor",
        "max_blocks_per_sm": "maxBlocksPerMultiProcessor",
        "smem_per_sm": "sharedMemPerMultiprocessor",
        "smem_per_block_optin": "sharedMemPerBlockOptin",
        "reserved_smem_per_block": "reservedSharedMemPerBlock",
        "regs_per_block": "regsPerBlock",
    }
    rows = (corpus("devices") / "archs.tsv").read_text().splitlines()
    for row in csv.DictReader(rows, delimiter="\t"):
        properties = show(f"h100:cc={row['cc']}")["properties"]
        for column, name in columns.items():
            assert row[column] in ("?", str(properties[name])), (row["cc"], name)


def test_an_override_changes_what_follows_from_it_and_nothing_that_was_overridden():
    assert show("mi300x:gfx=gfx1100")["properties"]["warpSize"] == 32
    assert show("mi300x:warpSize=16:gfx=gfx1100")["properties"]["warpSize"] == 16
    small = show("h100:memory=1.5GiB:maxGridSize[1]=7")
    assert small["memory"] == small["properties"]["nvmlTotalMem"] == 3 << 29
    assert small["properties"]["maxGridSize"] == [2**31 - 1, 7, 65535]
    assert small["properties"]["multiProcessorCount"] == 132
    assert show("t4:memory=2GB")["memory"] == 2 * 10**9


def test_a_name_of_any_bytes_survives_a_profile(tmp_path):
    text = gpufault("show", r"t4:name=it's\x3a \x5cx41\x0a\xff é", status=0).stdout
    assert yaml.safe_load(text)["name"] == r"it's: \x5cx41\x0a\xff é"
    assert show_text(tmp_path, text).stdout == text


def test_a_profile_saved_on_windows_reads_the_same(tmp_path):
    text = "name: Future\ncc: 14.10\nproperties:\n  warpSize: 64\n"
    clean = show_text(tmp_path, text).stdout
    assert yaml.safe_load(clean)["cc"] == "14.10"
    assert show_text(tmp_path, "\ufeff---\n---\n" + text.replace("\n", "\r\n")).stdout == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: a\ncc: '9.0'\nmemroy: 1", "3:1: unknown key 'memroy'; did you mean 'memory'"),
        ("name: a\ncc: '9.0'\nproperties: {warpsize: 1}", "3:14: .*did you mean 'warpSize'"),
        ("name: a\ncc: '9.0'\nproperties: {maxGridSize: 1}", "3:27: .*list of 3"),
        ("name: a\ncc: '9.0'\nproperties: {warpSize: wide}", "3:24: .*whole number"),
        ("version: 2\nfuture: 1", "1:10: .*version 1, not '2'"),
        ("name: a", "1:1: .*'cc'"),
        ("cc: '9.0'", "1:1: .*'name'"),
        ("name: a\ncc: sm_90", "2:5: .*such as 9.0"),
        ("name: a\ncc: '9.0'\ngfx: gfx942", "3:6: .*takes 'cc'"),
        ("name: a\nvendor: amd\ncc: '9.0'", "3:.*takes 'gfx'"),
        ("name: a\nvendor: nvdia\ncc: '9.0'", "2:9: .*did you mean 'nvidia'"),
        ("name: a\ngfx: mi300", "2:6: .*such as gfx942"),
        ("name: a\ncc: '9.0'\ncount: 65", "3:8: .*0 to 64"),
        ("name: a\ncc: '9.0'\nmemory: -1", "3:9: .*from 0"),
        ("name: a\ncc: '9.0'\ndriver: latest", "3:9: .*such as 12.4"),
        ("name: a\ncc: '9.0'\nmig: [half]", "3:7: .*no MIG profile"),
        ("name: a\ncc: '9.0'\nnext_addresses: [3b]", "3:18: .*written as 0000:3b:00.0"),
        ("- a", "1:1: .*must be a mapping"),
        ("", " the file holds no profile"),
    ],
)
def test_the_parser_and_the_schema_refuse_a_bad_profile(tmp_path, text, message):
    done = show_text(tmp_path, text)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.search("^gpufault: error: .*gpu.yaml:" + message, done.stderr), done.stderr
    assert not VALIDATOR.is_valid(yaml.safe_load(text))


def test_the_schema_has_exactly_the_properties_that_the_parser_takes(tmp_path):
    table = (ROOT / "shims/world/tables/properties.def").read_text()
    lengths = {name: int(n) for name, n in re.findall(r"^PROPERTY\((\w+), (\d+)\)", table, re.M)}
    assert set(SCHEMA["properties"]["properties"]["properties"]) == set(lengths)
    profile = yaml.safe_load(
        (ROOT / "tests/fuzz/seeds/profile/mixed.yaml").read_text().split("---")[0]
    )
    profile |= {"vendor": "nvidia", "aliases": ["x"], "mig": None}
    profile |= {"partition": None, "memory_partition": None, "soc": True, "jetson": False}
    profile["next_addresses"] = ["0000:3b:00.0"]
    assert set(profile) | {"gfx"} == set(SCHEMA["properties"])
    profile["properties"] = {name: 9 if n == 1 else [9] * n for name, n in lengths.items()}
    VALIDATOR.validate(profile)
    assert show_text(tmp_path, yaml.safe_dump(profile)).returncode == 0


def test_a_catalog_file_saved_with_crlf_is_compiled_in_alike(tmp_path):
    def embedded(text):
        (tmp_path / "mine.yaml").write_bytes(text)
        return run("awk", "-f", CATALOG / "embed.awk", tmp_path / "mine.yaml", status=0).stdout

    assert embedded(b"a: 1\r\nb: 2\r\n") == embedded(b"a: 1\nb: 2\n")
