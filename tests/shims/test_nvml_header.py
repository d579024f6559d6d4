"""NVML answers as the comments in nvml.h say, through NVIDIA's own binding."""

import sys

import pytest
from profiles import with_nvml
from support import on

INVALID, UNSUPPORTED, NOT_FOUND, NO_LIBRARY, NO_FUNCTION, OTHER_VERSION = 2, 3, 6, 12, 13, 25
SETUP = """
import ctypes, os, subprocess
raw = ctypes.CDLL("libnvidia-ml.so.1")
def field(*number):
    (value,) = nvmlDeviceGetFieldValues(gpu, [number if number[1:] else number[0]])
    return [value.nvmlReturn, value.value.uiVal]
"""
FABRIC = "raw.nvmlDeviceGetGpuFabricInfoV(gpu, byref((c_uint * 10)(nvmlGpuFabricInfo_v3)))"
ANSWERS = {
    "h100": {
        "status(nvmlDeviceGetHandleByPciBusId, '0:18:0')": 0,
        "status(nvmlDeviceGetHandleByPciBusId, '0:18:0.1')": NOT_FOUND,
        "status(nvmlDeviceGetHandleByPciBusId, '18:0')": INVALID,
        "nvmlDeviceGetMaxMigDeviceCount(gpu)": 0,
        "status(nvmlDeviceGetGpuInstanceProfileInfo, gpu, 0, 1)": 0,
        "raw.nvmlDeviceGetDriverModel_v2(gpu, byref(c_uint()), None)": UNSUPPORTED,
        "raw.nvmlDeviceGetDriverModel_v2(gpu, None, None)": INVALID,
        "status(nvmlDeviceGetMemoryErrorCounter, gpu, 0, 0, NVML_MEMORY_LOCATION_COUNT)": INVALID,
        "status(nvmlDeviceGetMemoryErrorCounter, gpu, 0, 0, 0)": UNSUPPORTED,
        "status(nvmlDeviceGetTemperatureThreshold, gpu, 99)": INVALID,
        "status(nvmlDeviceGetNvLinkState, gpu, 18)": INVALID,
        "status(nvmlDeviceGetNvLinkCapability, gpu, 0, NVML_NVLINK_CAP_COUNT)": INVALID,
        "nvmlDeviceGetNvLinkRemoteDeviceType(gpu, 0) == NVML_NVLINK_DEVICE_TYPE_SWITCH": True,
        "nvmlDeviceGetNvLinkVersion(gpu, 0) == NVML_NVLINK_VERSION_4_0": True,
        "status(nvmlDeviceGetCpuAffinityWithinScope, gpu, 1, 2)": INVALID,
        "status(nvmlDeviceGetMemoryAffinity, gpu, 1, 2)": INVALID,
        "status(nvmlDeviceGetFanSpeed_v2, gpu, 1)": UNSUPPORTED,
        "status(nvmlDeviceGetRetiredPagesPendingStatus, gpu)": UNSUPPORTED,
        "field(NVML_FI_DEV_POWER_CURRENT_LIMIT)": [0, 700000],
        "field(NVML_FI_DEV_NVLINK_GET_SPEED, 17)": [0, 26562],
        "field(NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT)": [0, 18],
        "field(9999)": [INVALID, 0],
        "nvmlSystemGetProcessName(subprocess.Popen(['cat'], stdin=-1).pid)": "cat",
        "status(nvmlSystemGetProcessName, 1 << 30)": NOT_FOUND,
        "status(nvmlDeviceGetProcessesUtilizationInfo, gpu, 0)": NOT_FOUND,
        "raw.nvmlDeviceGetProcessesUtilizationInfo(gpu, (c_uint * 6)())": OTHER_VERSION,
        FABRIC: 0,
    },
    "h100 --driver 570": {FABRIC: OTHER_VERSION},
    "h100 --fault ecc-error": {
        "nvmlDeviceGetRemappedRows(gpu)": [0, 1, 1, 0],
        "field(NVML_FI_DEV_ECC_DBE_VOL_TOTAL) + field(NVML_FI_DEV_ECC_SBE_VOL_TOTAL)": [0, 1, 0, 0],
    },
    "h100 --fault missing:library=libcuda.so.1": {
        "status(nvmlSystemGetCudaDriverVersion_v2)": NO_LIBRARY,
        "nvmlSystemGetCudaDriverVersion()": 13000,
    },
    "t4 --fault stub-driver": {"raw.nvmlSystemGetCudaDriverVersion_v2(byref(c_int()))": 9},
    "a100:mig=3g.40gb": {
        "nvmlDeviceGetMaxMigDeviceCount(gpu)": 7,
        "status(nvmlDeviceGetNumGpuCores, gpu)": UNSUPPORTED,
        "status(nvmlDeviceGetProcessesUtilizationInfo, gpu, 0)": UNSUPPORTED,
        "status(nvmlDeviceGetRemappedRows, gpu)": UNSUPPORTED,
        "[(p := nvmlDeviceGetGpuInstanceProfileInfo(gpu, 2, 2)).name, p.id, p.instanceCount,"
        " p.multiprocessorCount, p.memorySizeMB]": ["MIG 3g.40gb", 9, 2, 42, 40192],
        # Version 3, which the binding lacks: the id, the counts, and the memory.
        "[raw.nvmlDeviceGetGpuInstanceProfileInfoV(gpu, 2, v3 := (c_uint * 38)(3 << 24 | 152)),"
        " *v3[1:5], v3[10]]": [0, 9, 3, 2, 42, 40192],
        "[status(nvmlDeviceGetGpuInstanceProfileInfo, gpu, i, 1) for i in (5, 17)]": [3, 2],
        "nvmlDeviceGetGpuInstanceRemainingCapacity(gpu, 9)": 1,
    },
    "a100 --driver 470": {
        "status(nvmlDeviceGetNumGpuCores, gpu)": NO_FUNCTION,
        "status(nvmlDeviceGetGpuInstanceProfileInfo, gpu, 0, 1)": UNSUPPORTED,
    },
    "v100:count=2 --fault ecc-error": {
        "nvmlDeviceGetNvLinkRemoteDeviceType(gpu, 0) == NVML_NVLINK_DEVICE_TYPE_GPU": True,
        "nvmlDeviceGetNvLinkRemotePciInfo(gpu, 0).bus": 0x11,
        "[len(nvmlDeviceGetRetiredPages(gpu, cause)) for cause in (0, 1)]": [0, 1],
        "status(nvmlDeviceGetRetiredPages, gpu, 2)": INVALID,
        "status(nvmlDeviceGetJpgUtilization, gpu)": UNSUPPORTED,
    },
    "gtx-1080-ti": {
        "status(nvmlDeviceGetTotalEnergyConsumption, gpu)": UNSUPPORTED,
        "status(nvmlDeviceGetMPSComputeRunningProcesses, gpu)": UNSUPPORTED,
        "status(nvmlDeviceGetApplicationsClock, gpu, 0)": UNSUPPORTED,
        "status(nvmlDeviceGetMaxCustomerBoostClock, gpu, 0)": UNSUPPORTED,
        "status(nvmlDeviceGetFanSpeed_v2, gpu, 1)": INVALID,
    },
}


@pytest.mark.parametrize("machine", ANSWERS)
def test_each_machine_answers_as_the_header_says(machine):
    questions = ANSWERS[machine]
    answers = with_nvml(f"--gpu {machine}", f"[{', '.join(questions)}]", SETUP)
    assert dict(zip(questions, answers, strict=True)) == questions


def test_a_field_that_is_not_modelled_is_named():
    script = """
from pynvml import *
nvmlInit()
print(nvmlDeviceGetFieldValues(nvmlDeviceGetHandleByIndex(0), [173])[0].nvmlReturn)
"""
    done = on("--gpu h100", sys.executable, "-c", script, status=0)
    assert done.stdout == f"{UNSUPPORTED}\n" and "NVML's field 173" in done.stderr


@pytest.mark.parametrize("gpu", ["h100", "rtx-4090"])
def test_a_temperature_threshold_that_is_not_modelled_is_named(gpu):
    script = """
import ctypes
from pynvml import *
nvmlInit()
ask = ctypes.CDLL("libnvidia-ml.so.1").nvmlDeviceGetTemperatureThreshold
gpu = nvmlDeviceGetHandleByIndex(0)
print({ask(gpu, kind, ctypes.byref(ctypes.c_uint())) for kind in range(4, 8)})
"""
    done = on(f"--gpu {gpu}", sys.executable, "-c", script, status=0)
    assert done.stdout == f"{{{UNSUPPORTED}}}\n"
    assert all(f"temperature threshold {kind}" in done.stderr for kind in range(4, 8))
