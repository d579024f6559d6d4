"""Reads Triton IR, the first form into which Triton compiles a kernel, and keeps beside its binary.

Helpers are inlined in it, constants folded and types settled, so it has one meaning, which the
kernel's Python source under TRITON_INTERPRET has not. Its operations are described at
https://triton-lang.org/main/dialects/dialects.html and https://mlir.llvm.org/docs/Dialects/.
"""

from __future__ import annotations

import functools
import math
import re

import torch

DTYPES = {
    "i1": torch.bool,
    "i8": torch.int8,
    "i16": torch.int16,
    "i32": torch.int32,
    "i64": torch.int64,
    "f8E4M3FN": torch.float8_e4m3fn,
    "f8E4M3FNUZ": torch.float8_e4m3fnuz,
    "f8E5M2": torch.float8_e5m2,
    "f8E5M2FNUZ": torch.float8_e5m2fnuz,
    "bf16": torch.bfloat16,
    "f16": torch.float16,
    "f32": torch.float32,
    "f64": torch.float64,
}
BITS = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}

VALUE = r"%[\w.$#-]+"
LOCATION = re.compile(r" loc\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")


def dtype_of(kind: str) -> torch.dtype:
    """Of a type's elements. Integers have no sign, and a pointer is the device's address."""
    return torch.int64 if "!tt." in kind else DTYPES[re.sub(r"tensor<(\d+x)*|>", "", kind)]


class Block:
    def __init__(self, parameters: list[str]) -> None:
        self.parameters = parameters
        self.operations: list[Operation] = []


Region = dict[str, Block]  # by label, and "" is where it starts


class Operation:
    def __init__(self, line: str, strings: list[str]) -> None:
        match = re.match(r"(?:(%[^=]*) = )?([\w.]+)(.*)", line)
        if not match:
            raise NotImplementedError(f"Triton IR has the line {line}")
        self.name, self.text, self.strings = match[2], match[3], strings
        self.results = [
            f"{name}#{index}" if count else name
            for name, count in re.findall(rf"({VALUE})(?::(\d+))?", match[1] or "")
            for index in range(int(count or 1))
        ]
        # A loop names its variables, as in `%i = %start`.
        self.variables = re.findall(rf"({VALUE}) =", self.text)
        self.operands = re.findall(VALUE, re.sub(rf"{VALUE} =", "", self.text))
        self.regions: list[Region] = []
        self.kind = re.split(" : | -> | to ", self.text)[-1]  # of the result, if that comes last

    def find(self, pattern: str) -> str:
        match = re.search(pattern, self.text)
        return match[1] if match else ""

    @functools.cached_property
    def word(self) -> str:
        """What follows the name: a predicate, an axis or a function."""
        return self.find(r"([^ ,(]+)")

    @functools.cached_property
    def dtype(self) -> torch.dtype:
        return dtype_of(self.kind)

    @functools.cached_property
    def shape(self) -> list[int]:
        return [int(size) for size in re.findall(r"(\d+)x", self.kind)]

    @functools.cached_property
    def pointee(self) -> torch.dtype:
        return DTYPES[self.find(r"ptr<(\w+)")]

    @functools.cached_property
    def axis(self) -> int:
        """A value's first dimension is the program's."""
        return int(self.find(r"axis = (\d+)")) + 1

    @functools.cached_property
    def constant(self) -> torch.Tensor:
        word = self.find(r"(\S+)(?: : \S+)?$").removeprefix("dense<").removesuffix(">")
        if word in ("true", "false"):
            value = torch.tensor(word == "true")
        elif word.startswith("0x"):
            value = torch.tensor(int(word, 16), dtype=torch.uint64)
            value = value.to(BITS[self.dtype.itemsize]).view(self.dtype)
        else:
            number = float(word) if self.dtype.is_floating_point else int(word)
            value = torch.tensor(number, dtype=self.dtype)
        return value.expand(1, *self.shape)


class Module:
    def __init__(self, source: str) -> None:
        self.functions: dict[str, Operation] = {}
        self.strings: list[str] = []
        text = LOCATION.sub("", re.sub(r'"([^"\n]*)"', self.unquoted, source))
        opened: list[Operation] = []
        for line in text.splitlines():
            line = line.partition("//")[0].strip()
            if line and not line.startswith("#"):
                self.read(line, opened)
        self.kernel = next(each for each in self.functions.values() if each.word == "public")
        self.kinds = re.findall(rf"{VALUE}: ([^ ,)]+)", self.kernel.text)
        shapes = set(re.findall(r"<((?:\d+x)+)", text))
        self.largest = max((math.prod(map(int, s[:-1].split("x"))) for s in shapes), default=1)
        self.may_wait = "scf.while" in text and bool(re.search("tt.atomic|isVolatile", text))
        self.makes_pointers = "tt.int_to_ptr" in text

    def unquoted(self, match: re.Match[str]) -> str:
        """A name stays, and any other text becomes its index in `strings`."""
        if re.fullmatch(r"tt\.\w+", match[1]):
            return match[1]
        if match[1] not in self.strings:
            self.strings.append(match[1])
        return f"'{self.strings.index(match[1])}'"

    def read(self, line: str, opened: list[Operation]) -> None:
        """`opened` has the operations whose regions have not ended."""
        if line.startswith("^"):
            region = opened[-1].regions[-1]
            label = re.findall(r"\^\w+", line)[0] if region[""].operations else ""
            region[label] = Block(re.findall(VALUE, line))
        elif line.startswith("}"):
            if line.endswith("{"):
                opened[-1].regions.append({"": Block([])})
            else:
                opened.pop()
        else:
            operation = Operation(line, self.strings)
            if operation.name == "tt.func":
                self.functions[operation.find(r"(@[^(]+)")] = operation
                operation.variables = operation.operands
            elif opened:
                next(reversed(opened[-1].regions[-1].values())).operations.append(operation)
            if line.endswith("{"):
                operation.regions.append({"": Block(operation.variables)})
                opened.append(operation)
