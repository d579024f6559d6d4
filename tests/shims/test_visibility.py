"""Which devices a process sees, and in what order."""

import re
import sys

import pytest
from support import compiled, on


def seen(machine, *arguments, **env):
    """The visible devices by their place in PCI order, or the runtime's error."""
    program = compiled("visible.c")
    buses = on(machine, program, *arguments, env={"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}).stdout.split()
    output = on(machine, program, *arguments, env=env, status=0).stdout
    return output.strip() if "error" in output else [buses.index(bus) for bus in output.split()]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2,0", [2, 0]),
        ("0,2,-1,1", [0, 2]),
        ("1,7,0", [1]),
        ("1x,2", [1, 2]),
        ("", "error 100"),
        ("none", "error 100"),
        ("0,0", "error 101"),
    ],
)
def test_cuda_visible_devices(value, expected):
    assert seen("h100:count=3", CUDA_VISIBLE_DEVICES=value) == expected


def test_a_unique_uuid_prefix_selects_a_gpu():
    uuids = re.findall(r"GPU-[\w-]+", on("h100:count=3", "nvidia-smi", "-L").stdout)
    assert seen("h100:count=3", CUDA_VISIBLE_DEVICES=f"{uuids[2][:10]},{uuids[0]}") == [2, 0]
    assert seen("h100:count=3", CUDA_VISIBLE_DEVICES=f"1,{uuids[0]}") == [1]
    assert seen("h100:count=3", CUDA_VISIBLE_DEVICES="GPU-") == "error 100"


def test_the_fastest_gpu_comes_first_unless_bus_order_is_asked_for():
    assert seen("t4+h100") == [1, 0]
    assert seen("t4+h100", CUDA_VISIBLE_DEVICES="0") == [1]
    assert seen("t4+h100", CUDA_DEVICE_ORDER="PCI_BUS_ID") == [0, 1]


@pytest.mark.parametrize(
    ("env", "expected"),
    [
        ({"HIP_VISIBLE_DEVICES": "2,0"}, [2, 0]),
        ({"HIP_VISIBLE_DEVICES": "1,1,0"}, [1, 0]),
        ({"HIP_VISIBLE_DEVICES": "0,01"}, [0]),
        ({"CUDA_VISIBLE_DEVICES": "1"}, [1]),
        ({"CUDA_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "2"}, [2]),
        ({"CUDA_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": ""}, "error 100"),
        ({"ROCR_VISIBLE_DEVICES": "2,1", "HIP_VISIBLE_DEVICES": "1"}, [1]),
        ({"ROCR_VISIBLE_DEVICES": "1,1,0"}, [1]),
        ({"ROCR_VISIBLE_DEVICES": ""}, "error 100"),
        ({"HSA_OVERRIDE_GFX_VERSION": "11"}, "error 100"),
    ],
)
def test_amd_variables(env, expected):
    assert seen("mi300x:count=3", "hip", **env) == expected


def test_hsa_override_changes_the_version_that_hip_reports():
    script = """if True:
        import ctypes
        major, minor = ctypes.c_int(), ctypes.c_int()
        hip = ctypes.CDLL("libamdhip64.so.6")
        hip.hipDeviceComputeCapability(ctypes.byref(major), ctypes.byref(minor), 0)
        print(major.value, minor.value)"""
    env = {"HSA_OVERRIDE_GFX_VERSION": "10.3.0"}
    assert on("rx-7900-xtx", sys.executable, "-c", script).stdout == "11 0\n"
    assert on("rx-7900-xtx", sys.executable, "-c", script, env=env).stdout == "10 3\n"
