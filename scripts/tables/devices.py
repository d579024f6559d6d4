"""The slots of a device record, the attributes that read them, and the structs that hold them."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

import headers
import sources
from headers import Member

APIS = ["CUDART", "CUDA", "HIP"]  # as in enum api
TEXT_MEMBERS = {"name": "NAME", "uuid": "UUID", "gcnArchName": "GFX"}
UNUSED_MEMBERS = re.compile("luid$|[rR]eserved$|hdp")
# What only NVML reports: milliwatts, bytes, kilohertz and a count.
NVML_PROPERTIES = ["powerLimit", "nvmlTotalMem", "maxClockRate", "nvLinkCount"]

# Attributes whose struct member goes by another name, in lower case and without the prefix.
MEMBERS = {
    "maxsharedmemoryperblock": "sharedMemPerBlock",
    "maxsharedmemoryperblockoptin": "sharedMemPerBlockOptin",
    "totalconstantmemory": "totalConstMem",
    "maxpitch": "memPitch",
    "maxregistersperblock": "regsPerBlock",
    "maxregisterspermultiprocessor": "regsPerMultiprocessor",
    "gpuoverlap": "deviceOverlap",
    "kernelexectimeout": "kernelExecTimeoutEnabled",
    "globalmemorybuswidth": "memoryBusWidth",
    "computecapabilitymajor": "major",
    "computecapabilityminor": "minor",
    "multigpuboard": "isMultiGpuBoard",
    "maxpersistingl2cachesize": "persistingL2CacheMaxSize",
    "maxaccesspolicywindowsize": "accessPolicyMaxWindowSize",
    "reservedsharedmemoryperblock": "reservedSharedMemPerBlock",
    "readonlyhostregistersupported": "hostRegisterReadOnlySupported",
    "mempoolsupportedhandletypes": "memoryPoolSupportedHandleTypes",
    "numaconfig": "deviceNumaConfig",
    "numaid": "deviceNumaId",
    "maxblockdim": "maxThreadsDim",
    "maxgriddim": "maxGridSize",
    "maxtexture1dmipmapped": "maxTexture1DMipmap",
    "maxtexture2dmipmapped": "maxTexture2DMipmap",
}
# HIP has a member of this very name, which means something else.
CUDA_MEMBERS = {"maxsharedmemorypermultiprocessor": "sharedMemPerMultiprocessor"}
ELEMENTS = {"x": 0, "y": 1, "z": 2, "width": 0, "height": 1, "depth": 2, "pitch": 2, "layers": -1}

# Declared, but hipDeviceGetAttribute has no case for them (hipamd/src/hip_device_runtime.cpp).
HIP_UNANSWERED = re.compile(
    "Begin$|End$|Unused|Luid$|Uuid|Name$|Arch$|Hdp|Tcc|SingleToDouble|MaxThreadsDim|Layered"
    "|MaxSurface(2D|3D|Cube)|MaxTexture(2D(Gather|Linear|Mipmap)|3DAlt)|ClockInstructionRate"
)


def cuda_header(release: int) -> headers.Header:
    return headers.cuda(next(p for p in sources.CUDART if p.release == release))


def layouts() -> dict[str, tuple[int, list[Member]]]:
    return {
        "CUDA11": cuda_header(11080).structs["cudaDeviceProp"],
        "CUDA12": cuda_header(12090).structs["cudaDeviceProp"],
        "CUDA13": headers.cuda(sources.CUDART[-1]).structs["cudaDeviceProp"],
        "HIP5": headers.hip(sources.HIP5).structs["hipDeviceProp_t"],
        "HIP6": headers.hip(sources.HIP_HEADERS[-1]).structs["hipDeviceProp_tR0600"],
    }


@functools.cache
def member_lengths() -> dict[str, int]:
    found = layouts()
    members = (m for key in ("CUDA12", "CUDA13", "HIP6", "HIP5") for m in found[key][1])
    numbers = (
        m for m in members if m.name not in TEXT_MEMBERS and not UNUSED_MEMBERS.match(m.name)
    )
    return {member.name: member.count for member in numbers}


def slot(words: list[str], renamed: dict[str, str]) -> tuple[str, int]:
    """The property, and the element of it, behind an attribute."""
    lengths = member_lengths()
    names = {**{name.lower(): name for name in lengths}, **renamed}
    key = "".join(words).lower().replace("maximum", "max")
    if key in names:
        return names[key], 0
    element = re.fullmatch(f"(.*?)({'|'.join(ELEMENTS)})(alternate)?", key)
    if element and (member := names.get(element[1] + ("alt" if element[3] else ""))):
        return member, ELEMENTS[element[2]] % lengths[member]
    return words[0].lower() + "".join(w[0].upper() + w[1:].lower() for w in words[1:]), 0


def first_releases(found: list[headers.Header], enum: str) -> dict[int, int]:
    since: dict[int, int] = {}
    for header in found:
        for name, number in header.constants[enum].items():
            if not name.endswith("_MAX"):
                since.setdefault(number, 0 if header is found[0] else header.release)
    return since


Attribute = tuple[str, int, str, int, int, tuple[str, int]]  # API, number, name, since, until, slot


def cuda_attributes() -> Iterator[Attribute]:
    found = [headers.cuda(package) for package in sources.CUDART]
    since = first_releases(found, "CUdevice_attribute_enum")
    slots = {}
    for name, number in found[-1].constants["CUdevice_attribute_enum"].items():
        words = name.removeprefix("CU_DEVICE_ATTRIBUTE_").split("_")
        # Deprecated names for numbers that have a better one.
        if (
            not re.search("_MAX$|_ARRAY_(WIDTH|HEIGHT|NUM)|VIRTUAL_ADDRESS", name)
            and number not in slots
        ):
            slots[number] = slot(words, {**MEMBERS, **CUDA_MEMBERS})
            yield "CUDA", number, name, since[number], 0, slots[number]
    runtime = {n: v for header in found for n, v in header.constants["cudaDeviceAttr"].items()}
    for name, number in sorted(runtime.items(), key=lambda item: item[1]):
        if not re.search(r"Reserved\d|Max$", name):
            yield "CUDART", number, name, since[number], 0, slots[number]


def hip_attributes() -> Iterator[Attribute]:
    """A number can mean different things in different major versions."""
    spans: dict[tuple[int, tuple[str, int]], tuple[str, int, int]] = {}
    for package in sources.HIP_HEADERS:
        major = package.release // 1000 * 1000
        until = 0 if package is sources.HIP_HEADERS[-1] else major + 1000
        for name, number in headers.hip(package).constants["hipDeviceAttribute_t"].items():
            if not HIP_UNANSWERED.search(name):
                words = re.findall("[A-Z][^A-Z]*", name.removeprefix("hipDeviceAttribute"))
                key = (number, slot(words, MEMBERS))
                since = spans[key][1] if key in spans else 0 if package is sources.HIP5 else major
                spans[key] = (name, since, until)
    for (number, where), (name, since, until) in sorted(spans.items()):
        yield "HIP", number, name, since, until, where


def property_rows() -> Iterator[str]:
    lengths = dict(member_lengths())
    alone = [attribute[5][0] for attribute in (*cuda_attributes(), *hip_attributes())]
    for name in alone + NVML_PROPERTIES:
        lengths.setdefault(name, 1)
    return (f"PROPERTY({name}, {length})" for name, length in lengths.items())


def attribute_rows() -> Iterator[str]:
    rows = sorted((*cuda_attributes(), *hip_attributes()), key=lambda a: (APIS.index(a[0]), a[1]))
    for api, number, name, since, until, (member, index) in rows:
        yield f"ATTRIBUTE({api}, {number}, {name}, {since}, {until}, {member}, {index})"


def layout_rows() -> Iterator[str]:
    for layout, (size, members) in layouts().items():
        texts = {TEXT_MEMBERS[m.name]: m.offset for m in members if m.name in TEXT_MEMBERS}
        yield f"LAYOUT({layout}, {size}, {texts.get('UUID', 0)}, {texts.get('GFX', 0)},"
        for member in members:
            if member.name in member_lengths():
                yield f"    MEMBER({member.name}, {member.offset}, {member.width}, {member.count})"
        yield ")"
