"""Turns a prototype into the kind of each argument word.

A word is an output only where it is safe to overwrite: `poison` writes there. Arrays, counts that
are read as well as written, and structs that carry a version are plain pointers.
"""

from __future__ import annotations

import re

from headers import Prototype, Type

REGISTER_WORDS = 6
MAX_WORDS = 16

WRITES = re.compile(
    "Get|Create|Alloc|Malloc|Query|Load|Retain|Open|Is[A-Z]|Can[A-Z]|Occupancy|Elapsed|Reserve"
    "|Import|Instantiate|Clone|Graph(Add|Node).*|TotalMem|ComputeCapability|PopCurrent|EndCapture"
    "|Choose|OnSameBoard|FromGreenCtx|Register(Buffer|Image)"
)
SINGULAR = re.compile(
    "(flags|status|address|ms|bytes|prop|properties|numBlocks|Access|Peers?)$", re.I
)
COUNT = re.compile("count|num|size|len", re.I)
INPUT_TYPES = re.compile(r"hipArray\b|hipMipmappedArray\b|textureReference|ihip|Params|PARAMS")
DEVICE_NAMES = {"device", "deviceId", "dev", "ordinal"}


def is_array(name: str, target: Type) -> bool:
    plural = re.search("s(_out)?$", name) and not SINGULAR.search(name.removesuffix("_out"))
    many = re.search("Array$|[aA]rr$|List$|Set$|^from$|^to$|^extra$|^edgeData$|^result$", name)
    return bool(plural or (many and (target.form, name) != ("handle", "pArray")))


def writable(prototype: Prototype) -> list[tuple[str, Type]]:
    pointers = ((name, kind.target) for name, kind in prototype.parameters if kind.target)
    return [(name, target) for name, target in pointers if not target.const]


def fills_a_buffer(prototype: Prototype) -> bool:
    """Whether one pointer holds the capacity of another, as in cudaGraphGetNodes."""
    pointers = writable(prototype)
    counts = [n for n, target in pointers if target.form == "integer" and COUNT.search(n)]
    buffers = [
        name
        for name, target in pointers
        if name not in counts
        and (
            is_array(name, target)
            or target.form in ("struct", "char", "void")
            or "Count" in str(counts)
        )
    ]
    return bool(counts and buffers)


def output_kind(function: str, prototype: Prototype, index: int) -> str | None:
    name, kind = prototype.parameters[index]
    target = kind.target
    if not target or target.const or not WRITES.search(function) or fills_a_buffer(prototype):
        return None
    if target.form == "char":
        following = [t for _, t in prototype.parameters[index + 1 : index + 2]]
        return "OUT_TEXT" if following and following[0].form == "integer" else None
    if re.search(rf"param *\[in[^]]*\] *{name}\b", prototype.comment):
        return None
    # The first parameter is the new object, whatever its name says.
    if (index > 0 or target.form == "struct") and is_array(name, target):
        if not (target.form == "struct" and re.search("[aA]ttr|[pP]rop", name)):
            return None
    elif is_array(name, target) and any(COUNT.search(n) for n, _ in prototype.parameters[1:]):
        return None
    if target.form in ("handle", "pointer"):
        return "OUT_POINTER"
    if target.form == "integer":
        pointer = re.search("deviceptr", target.spelling, re.I)
        return {4: "OUT_INT", 8: "OUT_POINTER" if pointer else "OUT_SIZE"}.get(target.size)
    plain = target.size > 0 and not target.versioned and not INPUT_TYPES.search(target.spelling)
    return f"OUT({target.size})" if plain and re.search("Get|Elapsed", function) else None


def word_kind(function: str, prototype: Prototype, index: int) -> str:
    name, kind = prototype.parameters[index]
    if re.fullmatch(r"(CUdevice(_v1)?|hipDevice_t|nvmlDevice_t)", kind.spelling):
        return "DEVICE"
    if function.startswith("nvmlDeviceGetHandleByIndex") and index == 0:
        return "DEVICE"
    if re.search("cudaDeviceAttr$|CUdevice_attribute$|hipDeviceAttribute_t$", kind.spelling):
        return "ATTRIBUTE"
    if kind.form == "integer" and kind.size == 8:
        return "POINTER" if re.search("deviceptr|Handle", kind.spelling) else "SIZE"
    if kind.form in ("integer", "char"):
        return "DEVICE" if name in DEVICE_NAMES and kind.spelling == "int" else "INT"
    if kind.target and kind.target.form == "char" and kind.target.const:
        return "STRING"
    return output_kind(function, prototype, index) or "POINTER"


def words(function: str, prototype: Prototype) -> tuple[list[str], bool]:
    """The kinds, and whether the call has more words than fit in registers.

    The kinds end at a struct that x86-64 and aarch64 pass differently.
    """
    kinds: list[str] = []
    for index, (_, kind) in enumerate(prototype.parameters):
        if kind.form == "struct":
            if kind.size > 16 or (kind.size > 8 and len(kinds) in (5, 7)):
                return kinds, True
            is_dim3 = kind.spelling.endswith("dim3")
            kinds += ["DIM3", "DIM3_Z"] if is_dim3 else ["POINTER"] * ((kind.size + 7) // 8)
        elif kind.form != "float":
            kinds.append(word_kind(function, prototype, index))
    return kinds[:MAX_WORDS], len(kinds) > REGISTER_WORDS


def common(first: list[str], second: list[str]) -> list[str]:
    """What holds for both of two releases' prototypes of one name."""

    def merge(a: str, b: str) -> str:
        if a.startswith("OUT(") and b.startswith("OUT("):
            return min(a, b, key=lambda kind: int(kind[4:-1]))
        return a if a == b else "POINTER"

    return [merge(a, b) for a, b in zip(first, second)]
