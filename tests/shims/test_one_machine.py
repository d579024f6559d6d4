"""Every API and tool tells one story: of a catalog GPU, of an imported dump, and of a fault."""

import json
import re
import sys
from pathlib import Path

import pytest
import yaml
from profiles import show, with_nvml
from support import BUILD, CUDA_INCLUDE, GPUFAULT, ROOT, corpus, gpufault, on, run

CATALOG = ROOT / "harness/catalog"
NVIDIA = sorted(path.stem for path in CATALOG.glob("nvidia/*.yaml"))
AMD = sorted(path.stem for path in CATALOG.glob("amd/*.yaml"))
# The pair's second GPU gets its address from the machine, and not from its profile.
EDGE = sorted({path.stem for path in CATALOG.glob("edge/*.yaml")} - {"edge-mixed-pair"})
EDGE_GPUS = ["edge-next-major", "edge-two-digit-minor", "edge-1tib", "edge-256mib"]
FAKES = BUILD / "lib/gpufault"
# Their own drivers are too old for CUDA 13, and most for NVML too.
NEW_DRIVER = "--driver 13.0"


def build(folder, *flags):
    program = folder.mktemp("agree") / "agree"
    source = ROOT / "tests/programs/agree.c"
    run("cc", source, "-o", program, f"-Wl,-rpath-link,{FAKES}", *flags, status=0)
    return program


@pytest.fixture(scope="module")
def cuda(tmp_path_factory):
    libraries = (FAKES / "libcudart.so.13", FAKES / "driver/libcuda.so.1")
    return build(tmp_path_factory, f"-I{CUDA_INCLUDE}", *libraries)


@pytest.fixture(scope="module")
def hip(tmp_path_factory):
    header = Path("/usr/include/hip/hip_version.h")
    if not header.exists():
        pytest.skip("libamdhip64-dev is not installed")
    major = re.search(r"HIP_VERSION_MAJOR (\d+)", header.read_text())[1]
    library = FAKES / f"libamdhip64.so.{major}"
    return build(tmp_path_factory, "-DHIP", "-D__HIP_PLATFORM_AMD__", library)


def agreed(flags, program, profile):
    """The figures of device 0, once each way of asking has given the profile's."""
    figures = {}
    wanted = profile | profile["properties"]
    if "cc" in profile:
        wanted["major"], wanted["minor"] = map(int, profile["cc"].split("."))
    else:
        wanted["major"], wanted["minor"] = (
            int(profile["gfx"].split(":")[0][3:-2]),
            int(profile["gfx"].split(":")[0][-2]),
        )
    for key, answers in json.loads(on(flags, program, status=0).stdout).items():
        name, _, index = key.rstrip("]").partition("[")
        value = wanted[name][int(index)] if index else wanted.get(name, answers[0])
        assert name in wanted or name == "uuid"
        assert answers == [value] * len(answers), key
        figures[key] = value
    return figures


@pytest.mark.parametrize("gpu", NVIDIA + EDGE_GPUS)
def test_struct_attributes_driver_nvml_and_nvidia_smi_agree(gpu, cuda):
    flags, profile = f"--gpu {gpu} {NEW_DRIVER}", show(gpu)
    figures = agreed(flags, cuda, profile)
    shared_memory = figures["integrated"]
    nvgpu = shared_memory and figures["major"] < 10
    name = figures["name"] + " (nvgpu)" * nvgpu
    memory = "nvmlDeviceGetMemoryInfo(gpu, nvmlMemory_v2)"
    by_nvml = with_nvml(
        flags,
        "[nvmlDeviceGetName(gpu), nvmlDeviceGetUUID(gpu), nvmlDeviceGetCudaComputeCapability(gpu),"
        "status(nvmlDeviceGetPciInfo, gpu) or nvmlDeviceGetPciInfo(gpu).bus,"
        f"status(lambda: {memory}) or [{memory}.total, {memory}.free]]",
    )
    total = profile["properties"].get("nvmlTotalMem")
    assert by_nvml == [
        name,
        figures["uuid"],
        [figures["major"], figures["minor"]],
        3 if nvgpu else figures["pciBusID"],
        3 if shared_memory else [total, figures["memory"]],
    ]
    query = "--query-gpu=name,uuid,compute_cap,memory.total"
    line = on(flags, "nvidia-smi", query, "--format=csv,noheader", status=0).stdout
    size = "[N/A]" if shared_memory else f"{-(-total >> 20)} MiB"
    assert line == f"{name}, {figures['uuid']}, {profile['cc']}, {size}\n"


@pytest.mark.parametrize("gpu", [*AMD, "edge-unknown-gfx"])
def test_struct_attributes_and_rocms_tools_agree(gpu, hip):
    figures = agreed(f"--gpu {gpu}", hip, show(gpu))
    target = figures["gfx"].split(":")[0]
    script = "amdgpu-arch; rocm_agent_enumerator; rocminfo"
    text = on(f"--gpu {gpu}", "sh", "-ec", script, status=0).stdout
    assert text.split()[:3] == [target, "gfx000", target]
    agent = " ".join(text.split("Agent 2")[1].split())
    units = figures["multiProcessorCount"] * (2 if figures["major"] >= 10 else 1)
    for line in (
        f"Marketing Name: {figures['name']} ",
        f"Compute Unit: {units} ",
        f"Wavefront Size: {figures['warpSize']}(",
        f"Size: {figures['memory'] >> 10}(",
        f"amdhsa--{figures['gfx']} ",
    ):
        assert line in agent


def essentials(text):
    profiles = list(yaml.safe_load_all(text))
    for profile in profiles:
        for key in ("source", "derived"):
            profile.pop(key, None)
    return profiles


@pytest.mark.parametrize(
    "gpu", [*NVIDIA, *AMD, *EDGE, "h100:count=2+t4:pciBusID=200+mi300x:pciBusID=201"]
)
def test_capture_gives_back_the_profile(gpu):
    captured = on(f"--gpu {gpu}", GPUFAULT, "capture", status=0).stdout
    assert essentials(captured) == essentials(gpufault("show", gpu).stdout)


@pytest.mark.parametrize(
    ("fault", "message"), [("no-driver", "no GPU found"), ("driver-mismatch", "MISMATCH (803)")]
)
def test_capture_says_why_it_found_nothing(fault, message):
    done = on(f"--gpu h100 --fault {fault}", GPUFAULT, "capture", status=2)
    assert message in done.stderr and not done.stdout


def test_every_real_dump_imports_and_reads_back_through_the_apis(cuda, hip, tmp_path):
    dumps = sorted(corpus("devices/dumps").glob("*.txt"))
    assert dumps
    for dump in dumps:
        path = tmp_path / f"{dump.stem}.yaml"
        path.write_text(gpufault("import", dump, status=0).stdout)
        profile = yaml.safe_load(path.read_text())
        figures = agreed(f"--gpu {path} {NEW_DRIVER}", cuda if "cc" in profile else hip, profile)
        nameless = dump.stem in ("b300.cudadevattr", "gfx906-64cu.hipinfo")
        assert nameless or figures["name"] in dump.read_text()


@pytest.mark.parametrize("path", sorted(CATALOG.glob("faults/*.yaml")), ids=lambda path: path.stem)
def test_a_named_fault_shows_as_its_catalog_file_says(path):
    fault = yaml.safe_load(path.read_text())
    script = """
import ctypes, json, os, shutil, subprocess
out = ctypes.byref(ctypes.c_void_p())
cudart = ctypes.CDLL("libcudart.so.13")
shows = {"cudart": cudart.cudaMalloc(out, 1 << 20) or cudart.cudaDeviceSynchronize()}
try:
    nvml = ctypes.CDLL("libnvidia-ml.so.1")
    count = ctypes.c_uint()
    shows["nvml"] = nvml.nvmlInit_v2() or nvml.nvmlDeviceGetCount_v2(ctypes.byref(count)) or (
        count.value and nvml.nvmlDeviceGetHandleByIndex_v2(0, out))
except OSError:
    shows["nvml"] = None
smi = shutil.which("nvidia-smi")
shows["nvidia-smi"] = smi and subprocess.run(smi, capture_output=True).returncode
print(json.dumps(shows))
"""
    flags = f"--gpu h100 --fault {fault.get('example', path.stem)}"
    assert json.loads(on(flags, sys.executable, "-c", script, status=0).stdout) == fault["shows"]
