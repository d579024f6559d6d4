"""`gpufault import` on text as people paste it."""

import csv
import json
import re

import pytest
import yaml
from support import ROOT, corpus, gpufault

SAMPLES = ROOT / "tests/fuzz/seeds/dump"
EXPECTED = {
    "devicequery": {
        "name": "NVIDIA Example 24",
        "cc": "8.6",
        "memory": 25166872576,
        "driver": "12.4",
        "count": 2,
        "multiProcessorCount": 77,
        "clockRate": 1234000,
        "memoryBusWidth": 320,
        "maxThreadsPerBlock": 512,
        "maxThreadsDim": [512, 256, 32],
        "ECCEnabled": 1,
        "pciBusID": 65,
    },
    "smi": {
        "name": "NVIDIA Example 24",
        "driver": "535.183.01",
        "nvmlTotalMem": 24576 << 20,
        "powerLimit": 225000,
        "pciDomainID": 1,
        "pciBusID": 0xAF,
    },
    "rocminfo": {
        "name": "AMD Radeon Example",
        "gfx": "gfx1102",
        "memory": 8372224 << 10,
        "multiProcessorCount": 14,
        "clockRate": 2345000,
    },
    "hipinfo": {
        "name": "AMD Instinct Example",
        "gfx": "gfx90a:sramecc+:xnack+",
        "memory": 127 << 29,
        "multiProcessorCount": 220,
        "clockRate": 1750000,
    },
    "torch": {
        "name": "NVIDIA Example 96",
        "cc": "9.0",
        "memory": 97001 << 20,
        "multiProcessorCount": 78,
        "l2CacheSize": 60 << 20,
    },
}


def each_line(prefix):
    return lambda text: re.sub(r"(?m)^", prefix, text)


PASTES = {
    "quoted": each_line("> > "),
    "logged": each_line("2025-01-02T03:04:05Z [job 7] "),
    "commented": each_line("# "),
    "fenced": lambda text: f"It crashes on my GPU, name: below.\n```text\n{text}```\nThanks!\n",
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "curly": lambda text: re.sub(
        "'(.*?)'", "\u2018\\1\u2019", re.sub('"(.*?)"', "\u201c\\1\u201d", text)
    ),
    "unbreakable": lambda text: text.replace(" ", "\xa0"),
    "spaced": lambda text: text.replace("\n", "\n\n"),
    "one line": lambda text: " ".join(text.split()) + "\n",
    "coloured": each_line("\033[0;37m"),
    "json": json.dumps,
    "twice": lambda text: text + text,
}


def sample(name):
    return (SAMPLES / f"{name}.txt").read_text()


def imported(text):
    return list(yaml.safe_load_all(gpufault("import", "-", input=text, status=0).stdout))


def measured(profile):
    """What the profile claims to have read, with its properties among its other keys."""
    figures = profile | profile["properties"]
    unread = {"derived", "properties", "source", *profile["derived"]}
    return {key: value for key, value in figures.items() if key not in unread}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_dump_gives_its_figures_however_it_is_pasted(name):
    (clean,) = imported(sample(name))
    assert measured(clean).items() >= EXPECTED[name].items()
    for way, paste in PASTES.items():
        assert imported(paste(sample(name))) == [clean], way


def test_a_dump_reads_the_same_wherever_it_lies_in_a_long_log():
    clean = imported(sample("devicequery"))
    for length in (1500, 1950, 2500, 3000, 1 << 20):
        assert imported("x" * length + "\n" + sample("devicequery") + "y" * 5000) == clean


def test_powershells_utf16_is_read(tmp_path):
    (tmp_path / "dump.txt").write_text(sample("hipinfo"), encoding="utf-16")
    done = gpufault("import", tmp_path / "dump.txt", status=0)
    assert [yaml.safe_load(done.stdout)] == imported(sample("hipinfo"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_dump_cut_inside_a_value_never_gives_a_wrong_figure(name):
    text = sample(name)
    whole, read = measured(imported(text)[0]), 0
    for value in re.finditer(r"\d\d+ ?", text):
        for end in (value.start() + 1, value.end()):
            done = gpufault("import", "-", input=text[:end])
            assert done.returncode in (0, 2)
            if done.returncode == 0:
                read += 1
                profile = yaml.safe_load(done.stdout)
                for key, figure in measured(profile).items():
                    if key in profile["properties"] or key in ("memory", "cc"):
                        assert figure == whole[key], text[:end]
    assert read


@pytest.mark.parametrize(("name", "start"), [("hipinfo", "Name:"), ("smi", "Product Name")])
def test_a_dump_without_its_heading_keeps_its_name(name, start):
    (profile,) = imported(sample(name)[sample(name).index(start) :])
    assert profile["name"] == EXPECTED[name]["name"]


def test_gaps_are_filled_and_named():
    done = gpufault("import", "-", input=sample("smi"), status=0)
    profile = yaml.safe_load(done.stdout)
    assert (profile["cc"], profile["memory"]) == ("8.6", 24000 << 20)
    assert profile["properties"]["maxThreadsPerMultiProcessor"] == 1536
    assert {"cc", "memory", "maxThreadsPerMultiProcessor"} <= set(profile["derived"])
    assert re.match("gpufault: warning: .*architecture, memory, multiProcessorCount", done.stderr)


def test_a_product_in_the_catalog_fills_the_gaps_from_there():
    (profile,) = imported("GPU 0: Tesla T4 (UUID: GPU-1)\nGPU 1: Tesla T4 (UUID: GPU-2)\n")
    assert (profile["cc"], profile["count"]) == ("7.5", 2)
    assert profile["memory"] == 15843721216 and "memory" in profile["derived"]


def test_two_tools_in_one_report_add_up():
    (profile,) = imported(sample("smi") + sample("devicequery"))
    assert measured(profile).items() >= {"multiProcessorCount": 77, "powerLimit": 225000}.items()


def test_different_gpus_become_a_mixed_machine_in_pci_order():
    other = sample("devicequery").replace("0:", "1:").replace("Example 24", "Other")
    profiles = imported(sample("devicequery") + other.replace("/ 65", "/ 3"))
    assert [profile["name"] for profile in profiles] == ["NVIDIA Other", "NVIDIA Example 24"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no GPU.*deviceQuery.*nvidia-smi -q.*rocminfo.*hipInfo.*PyTorch"),
        ("Name: Ada\nmajor: physics\nMy GPU is broken.\n", "names no GPU"),
        (sample("rocminfo").split("Agent 2")[0], "names no GPU"),
        ('Device 0: "Mystery"\n', "'Mystery'.*architecture"),
        ("x" * (4 << 20) + "x", "limit of 4 MiB"),
        (sample("torch") * 1025, "limit of 1024"),
    ],
    ids=range(6),
)
def test_text_without_a_usable_gpu_says_so(text, message):
    done = gpufault("import", "-", input=text, status=2)
    assert re.search(message, done.stderr) and not done.stdout


def test_an_unreadable_or_endless_file_is_an_error(tmp_path):
    assert "No such file" in gpufault("import", tmp_path / "absent", status=2).stderr
    assert "Is a directory" in gpufault("import", tmp_path, status=2).stderr
    assert "limit" in gpufault("import", "/dev/zero", status=2).stderr


def test_real_dumps_give_the_figures_tabulated_from_them():
    columns = {
        "api_multiProcessorCount": "multiProcessorCount",
        "total_mem_bytes": "memory",
        "l2_bytes": "l2CacheSize",
        "sm_clock_khz": "clockRate",
        "bus_width_bits": "memoryBusWidth",
        "warp_size": "warpSize",
    }
    rows = (corpus("devices") / "devices.tsv").read_text().splitlines()
    compared = 0
    for row in csv.DictReader(rows, delimiter="\t"):
        # The table's Xavier is another board than this dump's.
        for kind in ("devicequery", "rocminfo") if row["id"] != "jetson-agx-xavier" else ():
            for path in corpus("devices/dumps").glob(f"{row['id']}.{kind}.txt"):
                figures = measured(imported(path.read_text())[0])
                assert figures["name"] == row["name"]
                for column, key in columns.items():
                    if row[column] != "?" and (key in figures or kind == "devicequery"):
                        assert figures[key] == int(row[column]), (path.name, key)
                        compared += 1
    assert compared > 100


H100 = "NVIDIA H100 80GB HBM3"
V100 = "_CudaDeviceProperties(name='Tesla V100-SXM2-16GB', total_memory=16160MB)"
MODELS = "GPU models and configuration"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            f"{MODELS}: \nGPU 0: {H100}\nGPU 1: {H100}\n\nNvidia driver version: 550.90.07\n",
            {"name": H100, "cc": "9.0", "count": 2, "driver": "550.90.07"},
        ),
        (f"{MODELS} : NVIDIA T400 4GB\n", {"name": "NVIDIA T400 4GB", "cc": "7.5"}),
        (
            f"{MODELS}: AMD Radeon Graphics (gfx90a:sramecc+:xnack-)\n",
            {"name": "AMD Radeon Graphics", "gfx": "gfx90a:sramecc+:xnack-"},
        ),
        (
            "Device 0 Name   : Example 1\nDevice 0 Compute Capability  : 120\n",
            {"name": "Example 1", "cc": "12.0"},
        ),
        (
            "  Device 0: Example 2, compute capability 8.6, VMM: yes\n",
            {"name": "Example 2", "cc": "8.6"},
        ),
        ("  Device 0: Example 3, gfx1101 (0x1101), VMM: no\n", {"gfx": "gfx1101"}),
        (f"Using CUDA device0 {V100}\n    device1 {V100}\n", {"cc": "7.0", "count": 2}),
        (
            "| NVIDIA-SMI 610.57.01  KMD Version: 610.57.01  CUDA UMD Version: 13.3 |\n"
            "|   0  GRID A100D-40C    Off |   00000000:01:00.0  On |\n",
            {"cc": "8.0", "driver": "610.57.01"},
        ),
        ("Name: gfx90c\nMarketing Name:\nVendor Name: AMD\n", {"name": "AMD Radeon Graphics"}),
    ],
    ids=range(9),
)
def test_the_short_forms_in_bug_reports_are_read(text, expected):
    (profile,) = imported(text)
    assert profile.items() >= expected.items()
    for way in ("quoted", "logged", "windows", "one line"):
        assert imported(PASTES[way](text)) == [profile], way
