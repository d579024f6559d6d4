"""AMD SMI and ROCm SMI under AMD's and others' bindings, and the tools amd-smi and rocm-smi."""

import csv
import importlib.util
import json
import sys
from pathlib import Path

import pytest
import yaml
from amd_smi_support import ask, differences_from_binding
from support import gpufault, on

NOT_SUPPORTED, FILE_ERROR, DRIVER_NOT_LOADED = 2, 14, 34
ET_EXEC = 2


def python(machine, script):
    return on(machine, sys.executable, "-c", script, status=0).stdout.splitlines()


def test_the_structs_are_those_of_amds_binding():
    wrapper = Path(importlib.util.find_spec("amdsmi").origin).with_name("amdsmi_wrapper.py")
    assert differences_from_binding(wrapper, 26) == {}


def test_amds_binding_reads_each_gpu_and_its_faults():
    faults = "--fault gpu-lost:device=1 --fault ecc-error:device=0 --fault out-of-memory:device=2"
    first, lost, radeon, apu = ask(f"mi300x:count=2+rx-7900-xtx+strix-halo {faults}")
    asic = first["asic_info"]
    assert (asic["market_name"], asic["device_id"]) == ("AMD Instinct MI300X", "0x74a1")
    assert (asic["target_graphics_version"], asic["num_compute_units"]) == ("gfx942", 304)
    assert first["enumeration_info"]["hip_uuid"] == "GPU-" + asic["asic_serial"][2:].lower()
    assert first["power_info"]["average_socket_power"] == "N/A"
    assert (first["clock"]["max_clk"], first["junction"]) == (2100, 40)
    assert first["total_ecc_count"]["uncorrectable_count"] == 1
    assert (lost["junction"], lost["link"]) == (NOT_SUPPORTED, {"hops": 1, "type": 2})
    assert radeon["vram_usage"] == {"vram_total": 24560, "vram_used": 24560}
    assert (radeon["asic_info"]["num_compute_units"], radeon["link"]["type"]) == (96, 1)
    assert (apu["activity"], apu["compute_partition"]) == (NOT_SUPPORTED, NOT_SUPPORTED)


def test_each_partition_is_a_gpu_and_only_the_first_has_sensors():
    first, second = ask("mi300x:partition=dpx")
    assert [first["device_bdf"], second["device_bdf"]] == ["0000:05:00.0", "0000:05:00.1"]
    assert (first["compute_partition"], second["junction"]) == ("DPX", NOT_SUPPORTED)
    assert first["vram_usage"]["vram_total"] == 2 * second["vram_usage"]["vram_total"]


def test_without_permission_gpus_are_counted_and_not_described():
    (gpu,) = ask("mi210 --fault no-permission")
    assert (gpu["asic_info"], gpu["junction"]) == (FILE_ERROR, 40)


def test_energy_comes_from_the_table_of_metrics_which_an_apu_lacks():
    script = """if True:
        from amdsmi import *
        amdsmi_init()
        card, apu = amdsmi_get_processor_handles()
        energy = amdsmi_get_energy_count(card)
        print(energy["energy_accumulator"], round(energy["counter_resolution"], 1))
        try:
            amdsmi_get_energy_count(apu)
        except AmdSmiLibraryException as error:
            print(error.get_error_code())"""
    done = on("mi300x+strix-halo --deny not-modelled", sys.executable, "-c", script, status=0)
    assert done.stdout.splitlines() == ["0 15.3", str(NOT_SUPPORTED)]


PYRSMI = """if True:
    import ctypes, os
    from pyrsmi import rocml
    rocml.smi_initialize()
    hip = ctypes.CDLL("libamdhip64.so")
    hip.hipSetDevice(1), hip.hipMalloc(ctypes.byref(ctypes.c_void_p()), 1 << 24)
    print(rocml.smi_get_device_count(), rocml.smi_get_device_name(1))
    print(*map(rocml.smi_get_device_memory_used, (0, 1)))
    if rocml.rocm_lib:
        print(rocml.smi_get_device_compute_process() == [os.getpid()])
        print(rocml.smi_get_device_memory_partition(0))"""


def test_pyrsmi_sees_what_hip_allocates():
    assert python("mi300x+mi100", PYRSMI) == ["2 AMD Instinct MI100", "0 16777216"]


def test_pyrsmi_alone_calls_both_sets_of_functions_in_amd_smi(tmp_path):
    """Without amdsmi it cuts handles to 32 bits, which Debian's Python has room for."""
    system = Path("/usr/bin/python3")
    if not system.exists() or system.read_bytes()[16] != ET_EXEC:
        pytest.skip("no Python whose heap lies low")
    (tmp_path / "pyrsmi").symlink_to(Path(importlib.util.find_spec("pyrsmi").origin).parent)
    done = on("mi300x+mi100", system, "-c", PYRSMI, cwd=tmp_path, status=0)
    assert done.stdout.splitlines() == ["2 AMD Instinct MI100", "0 16777216", "True", "NPS1"]


def test_only_rocm_smi_counts_its_starts():
    script = """if True:
        from ctypes import *
        amd, rocm, count = CDLL("libamd_smi.so"), CDLL("librocm_smi64.so"), c_uint()
        def gpus():
            return rocm.rsmi_num_monitor_devices(byref(count)) or count.value
        print(gpus(), rocm.rsmi_init(0), rocm.rsmi_init(0), rocm.rsmi_shut_down(), gpus())
        print(rocm.rsmi_shut_down(), gpus(), rocm.rsmi_shut_down())
        amd.amdsmi_init(2), amd.amdsmi_init(2), amd.amdsmi_shut_down()
        print(amd.amdsmi_get_socket_handles(byref(count), None))"""
    assert python("mi210", script) == ["0 0 0 0 1", "0 0 8", "32"]


@pytest.mark.parametrize(
    ("release", "said"), [("6.1", "2 2 2 2"), ("6.2", "2 0 0 0"), ("6.3", "0 0 0 0")]
)
def test_a_struct_that_outgrew_the_machines_rocm_is_not_written(release, said):
    script = """if True:
        from ctypes import *
        smi, one, socket, gpu = CDLL("libamd_smi.so"), byref(c_uint(1)), c_void_p(), c_void_p()
        smi.amdsmi_init(2), smi.amdsmi_get_socket_handles(one, byref(socket))
        smi.amdsmi_get_processor_handles(socket, one, byref(gpu))
        for name in "metrics", "asic", "board", "vram":
            out = create_string_buffer(2000)
            status = getattr(smi, f"amdsmi_get_gpu_{name}_info")(gpu, out)
            assert any(out.raw) != bool(status)
            print(status)"""
    done = on(f"mi300x --hip {release}", sys.executable, "-c", script, status=0)
    assert done.stdout.split() == said.split()
    assert ("amdsmi_gpu_metrics_t before ROCm 6.3" in done.stderr) is (release != "6.3")


def test_a_started_library_follows_the_faults(tmp_path):
    def failing(call, status):
        return {"python": call, "raises": "Exception", "match": f"AMDSMI_STATUS_{status}"}

    activity = "amdsmi_get_gpu_activity(amdsmi_get_processor_handles()[0])['gfx_activity']"
    steps = [
        {"python": "amdsmi_init()"},
        {"python": activity, "returns": 0},
        {"fault": "gpu-lost"},
        failing(activity, "NOT_SUPPORTED"),
        {"fault": "no-driver"},
        {"python": "amdsmi_shut_down()"},
        failing("amdsmi_init()", "DRIVER_NOT_LOADED"),
    ]
    scenario = tmp_path / "smi.yaml"
    scenario.write_text(
        json.dumps({"gpu": "mi210", "setup": "from amdsmi import *", "steps": steps})
    )
    done = gpufault("test", "--python", sys.executable, scenario, status=0)
    assert "1 passed" in done.stdout


@pytest.mark.parametrize(
    ("flags", "statuses", "message"),
    [
        ("--fault no-driver", "255 0", "Driver not initialized"),
        ("--platform wsl2", "255 0", "Unable to detect any GPU devices"),
        ("--fault no-gpu", "255 0", "No AMD GPUs specified"),
        ("--fault *smi_init:error=8", "1 8", "AMDSMI_STATUS_TIMEOUT"),
        ("--fault no-nvml", "1 0", "Unable to find libamd_smi.so"),
        ("--fault no-permission", "1 0", "RuntimeError: WARNING: User is missing"),
        ("--fault no-permission --hip 6.4", "0 0", "WARNING: User is missing"),
        ("--fault amdsmi_get_gpu_device_bdf:error=AMDSMI_STATUS_IO", "0 0", "BDF: N/A"),
    ],
)
def test_the_tools_fail_as_the_real_ones_do(flags, statuses, message):
    done = on(f"mi300x {flags}", "sh", "-c", "amd-smi list; first=$?; rocm-smi; echo $first $?")
    assert done.stdout.splitlines()[-1] == statuses
    assert message in done.stdout + done.stderr


PRODUCT = "rocm-smi --showproductname --showbus --showmeminfo vram"


@pytest.mark.parametrize(
    "command",
    [f"{tool} {form}" for tool in ("amd-smi static", PRODUCT) for form in ("", "--json", "--csv")],
)
def test_a_tools_output_imports_as_the_gpu_that_printed_it(command, tmp_path):
    dump = tmp_path / "dump.txt"
    dump.write_text(on("mi210:memory=32GiB", *command.split(), status=0).stdout)
    profile = yaml.safe_load(gpufault("import", dump, status=0).stdout)
    assert (profile["name"], profile["gfx"][:6]) == ("AMD Instinct MI210", "gfx90a")
    assert str(profile["memory"]) in ("32GiB", "32768MiB", str(32 << 30))


@pytest.mark.parametrize("release", ["6.4", "7.0"])
def test_every_command_gives_json_and_rocm_7_wraps_some(release):
    commands = "version list static metric process monitor topology"
    script = f"for command in {commands}; do amd-smi $command --json; echo @; done"
    done = on(f"mi300x:count=2 --hip {release}", "sh", "-c", script, status=0)
    said = dict(zip(commands.split(), map(json.loads, done.stdout.split("@\n"))))
    assert "amdsmi_" not in done.stderr, "a tool calls a function that is not modelled"
    metrics = said["metric"]["gpu_data"] if release == "7.0" else said["metric"]
    assert metrics[1]["mem_usage"]["total_vram"] == {"value": 196592, "unit": "MB"}
    assert [link["link_type"] for link in said["topology"][0]["links"]] == ["SELF", "XGMI"]
    assert said["version"][0]["amdsmi_library_version"][:2] == {"6.4": "25", "7.0": "26"}[release]


@pytest.mark.parametrize(
    ("command", "view"),
    [
        ("amd-smi static --json", "amd-smi static"),
        ("amd-smi metric", "amd-smi metric"),
        ("amd-smi metric -tu", "amd-smi metric --usage"),
        ("amd-smi topology", "amd-smi topology"),
        ("rocm-smi -a", "rocm-smi --showallinfo"),
        ("rocm-smi -c", "rocm-smi --showclocks"),
        ("amd-smi static -av", None),
        ("amd-smi metric -tm", None),
        ("amd-smi topology -w", None),
        ("rocm-smi -itg", None),
    ],
)
def test_a_view_names_what_it_leaves_out(command, view):
    done = on("mi300x --deny not-modelled", *command.split(), status=125 if view else 0)
    assert (f"what {view} leaves out (" in done.stderr) is bool(view)


def test_amd_smis_csv_survives_quotes_in_a_name():
    done = on(r"'mi210:name=a\x22b\x2cc'", "amd-smi", "static", "--asic", "--csv", status=0)
    assert next(csv.DictReader(done.stdout.splitlines()))["market_name"] == 'a"b,c'


@pytest.mark.parametrize(
    ("machine", "modes"),
    [("mi355x", "NPS1, NPS2"), ("mi300x:memory_partition=nps2", "NPS1, NPS2, NPS4")],
)
def test_amd_smi_and_the_files_offer_the_same_memory_modes(machine, modes):
    script = """if True:
        from amdsmi import *
        amdsmi_init()
        said = amdsmi_get_gpu_accelerator_partition_profile(amdsmi_get_processor_handles()[0])
        print(*said["partition_profile"]["memory_caps"], sep=", ")
        print(open("/sys/class/drm/card0/device/available_memory_partition").read(), end="")"""
    assert python(machine, script) == [modes, modes]


def test_amd_smis_table_has_the_rows_of_a_published_one():
    """https://github.com/ROCm/amdsmi/issues/184 has the layout."""
    lines = on("mi300x", "amd-smi", status=0).stdout.splitlines()
    assert {len(line) for line in lines} == {80}
    assert lines[7:9] == [
        "| 0000:05:00.0    AMD Instinct MI300X | 0 %      40 °C   0           125/750 W |",
        "|   0       0       0        SPX/NPS1 | 0 %        N/A             0/196592 MB |",
    ]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("amd-smi lsit", 1, "Command 'lsit' is invalid"),
        ("amd-smi static --asci", 2, "Parameter '--asci' is invalid"),
        ("amd-smi static -g 1", 3, "Can not find a device: GPU '1'"),
        ("amd-smi monitor -w soon", 5, "Value 'soon' is not of valid type"),
        ("amd-smi xgmi", 7, "amd-smi's command 'xgmi'"),
        ("amd-smi monitor -pw1 -i 1 -g 0000:05:00.0", 0, "TIMESTAMP  GPU  POWER  PWR_CAP"),
        ("rocm-smi --showmem", 2, "ambiguous option"),
        ("rocm-smi --showmeminfo", 2, "expected at least one argument"),
        ("rocm-smi --gpureset", 3, "rocm-smi's option '--gpureset'"),
        ("rocm-smi -d 1 -i", 0, "No such device card1"),
        ("rocm-smi -a --showrasinfo", 0, "GPU[0]\t\t: Compute Partition: SPX"),
    ],
)
def test_options_are_read_as_argparse_does(command, status, message):
    done = on("mi300x", *command.split(), status=status)
    assert message in done.stdout + done.stderr


def test_a_program_links_with_amd_smi_in_opt_rocm(tmp_path):
    (tmp_path / "main.c").write_text("int amdsmi_init(long); int main() { return amdsmi_init(2); }")
    script = "gcc main.c -L/opt/rocm/lib -lamd_smi -Wl,--fatal-warnings && ./a.out"
    on("mi300x --fault no-driver", "sh", "-c", script, cwd=tmp_path, status=DRIVER_NOT_LOADED)


def test_the_slot_and_the_links_counters_are_those_of_the_card():
    machine = "mi300x+mi250x+rx-7900-xtx"
    links = [gpu["pcie_info"] for gpu in ask(machine)]
    assert [link["pcie_static"]["slot_type"] for link in links] == ["OAM", "OAM", "CEM"]
    assert [link["pcie_metric"]["pcie_nak_sent_count"] for link in links] == [0, "N/A", "N/A"]
    files = on(machine, "sh", "-c", "cat /sys/class/drm/card?/device/board_info", status=0)
    assert files.stdout == "type : oam\ntype : oam\ntype : cem\n"


def test_the_oldest_soname_has_what_older_packages_look_up():
    script = "import ctypes; ctypes.CDLL('libamd_smi.so').amdsmi_reset_gpu_compute_partition"
    on("mi300x --hip 6.2", sys.executable, "-c", script, status=0)
    on("mi300x --hip 6.4", sys.executable, "-c", script, status=1)
