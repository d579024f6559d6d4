"""One row for each function that a vendor's library exports."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import entries
import errors
import headers
import parameters
import sources
from headers import Header

# nvml.h is at hand from 11.7 on. These are the earlier additions that programs trip over.
NVML_SINCE = {
    11060: "nvmlDeviceGetMemoryInfo_v2 nvmlDeviceGetComputeRunningProcesses_v3"
    " nvmlDeviceGetGraphicsRunningProcesses_v3 nvmlDeviceGetMPSComputeRunningProcesses_v3",
    11010: "nvmlDeviceGetComputeRunningProcesses_v2 nvmlDeviceGetGraphicsRunningProcesses_v2",
}

# What hipamd/src/hip_hcc.map.in, in https://github.com/ROCm/rocm-systems at eac503ec, adds to the
# newest HIP library at hand. There never was a HIP 6.5: it was released as 7.0.
HIP_ADDITIONS = {
    (6040, "hip_4.2"): "hipExtHostAlloc",
    (6040, "hip_5.3"): """hipGraphExternalSemaphoresSignalNodeGetParams
        hipGraphExternalSemaphoresWaitNodeSetParams hipGraphExternalSemaphoresWaitNodeGetParams
        hipGraphExecExternalSemaphoresSignalNodeSetParams
        hipGraphExecExternalSemaphoresWaitNodeSetParams""",
    (6040, "hip_6.0"): "hipDrvGraphMemcpyNodeSetParams hipDrvGraphMemcpyNodeGetParams",
    (6040, "hip_6.4"): """hipStreamBatchMemOp hipGraphAddBatchMemOpNode
        hipGraphBatchMemOpNodeGetParams hipGraphBatchMemOpNodeSetParams
        hipGraphExecBatchMemOpNodeSetParams hipEventRecordWithFlags hipLinkAddData hipLinkAddFile
        hipLinkComplete hipLinkCreate hipLinkDestroy""",
    (7000, "hip_6.5"): "hipLaunchKernelExC hipDrvLaunchKernelEx hipMemGetHandleForAddressRange",
    (7010, "hip_7.1"): """hipModuleGetFunctionCount hipMemsetD2D8 hipMemsetD2D8Async hipMemsetD2D16
        hipMemsetD2D16Async hipMemsetD2D32 hipMemsetD2D32Async hipStreamGetAttribute
        hipStreamSetAttribute hipModuleLoadFatBinary hipMemcpyBatchAsync hipMemcpy3DBatchAsync
        hipMemcpy3DPeer hipMemcpy3DPeerAsync hipGetDriverEntryPoint hipGetDriverEntryPoint_spt
        hipMemPrefetchAsync_v2 hipMemAdvise_v2 hipStreamGetId""",
    (7020, "hip_7.2"): """hipLibraryLoadData hipLibraryLoadFromFile hipLibraryUnload
        hipLibraryGetKernel hipLibraryGetKernelCount hipStreamCopyAttributes""",
}

ROLES = {
    "LAST_ERROR": "(Get|PeekAt)LastError$",
    "TEXT": "GetError(Name|String)$|nvmlErrorString",
    "REGISTER": "^__(cuda|hip)(Register|Unregister|InitModule|P(ush|op)CallConfiguration)",
    "VALUE": "CreateChannelDesc|^__gnu|^amd_dbgapi|^cudbg|GetPCH|hipApiName|KernelNameRef"
    "|GetCmdName|GetStreamDeviceId|GGLImpl|ActivityCallback$",
}


@dataclass
class Export:
    since: int
    until: int = 0
    version: str = ""  # the symbol version, unless it is the soname


def spans(releases: list[tuple[int, set[str]]]) -> dict[str, Export]:
    """From what each release exports, when each name came and went."""
    found: dict[str, Export] = {}
    for index, (release, names) in enumerate(releases):
        for name in names:
            found.setdefault(name, Export(release if index else 0)).until = 0
        for name in found.keys() - names:
            found[name].until = found[name].until or release
    return found


def cudart_exports() -> dict[str, Export]:
    packages = [package for package in sources.CUDART if package.release >= 12000]
    return spans([(p.release, set(sources.exports(p.find("libcudart.so.*")))) for p in packages])


def driver_side(
    declared: list[Header], prefix: str, stubs: list[sources.Package], library: str
) -> dict[str, Export]:
    """Stubs tell what is exported, and headers fill in the releases that have no stub at hand."""
    stubbed = spans([(p.release, set(sources.exports(p.find(library)))) for p in stubs])
    named = spans([(h.release, {n for n in h.functions if re.match(prefix, n)}) for h in declared])
    found = {n: Export(e.since) for n, e in named.items() if e.since > stubs[-1].release}
    for name, export in stubbed.items():
        since = named[name].since if name in named else export.since
        # A header can run ahead of the library, or behind it.
        before = [p.release for p in stubs if p.release < export.since]
        if before and not before[-1] < since <= export.since:
            since = export.since
        elif not before:
            since = min(since, stubs[0].release)
        found[name] = Export(since, export.until)
    return found


@functools.cache
def driver_exports() -> dict[str, Export]:
    declared = [headers.cuda(package) for package in sources.CUDART]
    found = driver_side(declared, "cu[A-Z]", sources.DRIVER_STUBS, "libcuda.so")
    for _, version, _, symbol in entries.entries(set(found)):
        if not found[symbol].since and version >= 11000:
            found[symbol].since = min(version, declared[0].release)
    return found


def nvml_exports() -> dict[str, Export]:
    declared = [headers.nvml(package) for package in sources.NVML_HEADERS]
    found = driver_side(declared, "nvml", sources.NVML_STUBS, "libnvidia-ml.so")
    for since, names in NVML_SINCE.items():
        for name in names.split():
            found[name].since = since
    return found


def hip_exports() -> dict[str, Export]:
    five = sources.exports(sources.HIP5.find("lib/*/libamdhip64.so.5"))
    six = sources.exports(sources.HIP6.find("libamdhip64.so.6"))
    found = {name: Export(0, 0 if name in six else 6000, five[name]) for name in five}
    for name in six.keys() - five.keys():
        major, minor = map(int, six[name].removeprefix("hip_").split("."))
        release = 1000 * major + 10 * minor
        found[name] = Export(release if release > sources.HIP5.release else 6000, 0, six[name])
    for (since, version), names in HIP_ADDITIONS.items():
        for name in names.split():
            found.setdefault(name, Export(since, 0, version))
    return found


def base_name(name: str) -> str:
    """The name whose handler serves this one: demangled, and on the ordinary default stream."""
    if mangled := re.match(r"_Z(\d+)", name):
        return name[mangled.end() : mangled.end() + int(mangled[1])]
    return re.sub("_(ptsz|ptds|spt)$", "", name)


def row(name: str, export: Export, declared: list[Header], codes: dict[str, int]) -> str:
    base = base_name(name)
    plain = re.sub(r"_v\d+$|R0[06]00$", "", base).replace("__cudaLaunch", "cudaLaunch")
    known = [headers.undeclared(), *declared]
    prototypes = [h.functions.get(name) or h.functions.get(base) for h in known]
    shapes = [parameters.words(name, prototype) for prototype in prototypes if prototype]
    kinds = functools.reduce(parameters.common, [k for k, _ in shapes]) if shapes else []
    wide = not shapes or any(wide for _, wide in shapes)

    role = next((role for role, pattern in ROLES.items() if re.search(pattern, base)), "CALL")
    documented = (h.functions.get(n) for n in (base, plain, f"{plain}_v2") for h in reversed(known))
    comment = next((p.comment for p in documented if p and p.comment), "")
    codes_text = ", ".join(
        map(str, errors.plausible(plain, comment, codes) if role == "CALL" else [])
    )

    names = f"FUNCTION({name}" if name == plain else f"VARIANT({name}, {base}, {plain}"
    width = "OWN" if name.endswith("CreateChannelDesc") else "WIDE" if wide else "NARROW"
    return (
        f'{names}, {export.since}, {export.until}, "{export.version}", {role},'
        f" {width}, ({', '.join(kinds)}), ({codes_text}))"
    )


def rows(exports: dict[str, Export], declared: list[Header], enum: str) -> Iterator[str]:
    # An injected error must be one that the oldest release knows.
    codes = declared[0].constants[enum]
    for name in sorted(exports):
        yield row(name, exports[name], declared, codes)
