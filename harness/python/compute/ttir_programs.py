"""Runs the programs of a Triton kernel's grid, many at a time and in step.

Where they part ways each way is taken in turn, and `active` says by which of them.
"""

from __future__ import annotations

import math
import re
from typing import Any

import torch
from torch import Tensor

from .ttir import DTYPES, VALUE, Module, Operation, Region
from .ttir_math import DESCRIBED, ELEMENTWISE, select
from .ttir_memory import Memory

ELEMENTS = 1 << 16  # in the largest value of the programs that run together
EVERY = torch.tensor([True], device="cpu")

ENDS = re.compile(r"scf\.(yield|condition)|.*\.return")
NO_EFFECT = re.compile(r".*\.barrier|llvm\.intr\.assume|tt\.(print|grid_dependency_\w+)")
ATOMICS = {
    "exch": lambda old, new: new,
    "fadd": torch.add,
    "max": torch.maximum,
    "min": torch.minimum,
    "umax": ELEMENTWISE["arith.maxui"],
    "umin": ELEMENTWISE["arith.minui"],
    **{name: ELEMENTWISE[f"arith.{name}i"] for name in ("add", "and", "or", "xor")},
}

Values = list[Tensor]


class FailedAssertion(Exception):
    pass


def among(active: Tensor, mask: Tensor) -> Tensor:
    return mask if active is EVERY else select(active, mask, ~EVERY)


def merged(condition: Tensor, chosen: Values, others: Values) -> Values:
    if condition.all():
        return chosen
    return [select(condition, a, b) for a, b in zip(chosen, others)]


def descriptor(base: Tensor, pads_with_nan: bool, *sizes: Tensor) -> Tensor:
    """As a value, it is a row of these. The sizes are its shape and then its strides."""
    row = torch.broadcast_tensors(base, torch.tensor([pads_with_nan]), *sizes)
    return torch.stack([each.long() for each in row], 1)


class Programs:
    """One call of a function. The method for an operation has its name, with _ for the dot."""

    def __init__(self, module: Module, memory: Memory, grid: Any, numbers: Tensor) -> None:
        self.module, self.memory, self.grid, self.numbers = module, memory, grid, numbers
        self.values: dict[str, Tensor] = {}

    def run(self, region: Region, arguments: Values, active: Tensor, label: str = "") -> Values:
        values = self.values
        values.update(zip(region[label].parameters, arguments, strict=True))
        for op in region[label].operations:
            operands = [values[name] for name in op.operands]
            if function := ELEMENTWISE.get(op.name):
                results = function(*operands)
            elif function := DESCRIBED.get(op.name):
                results = function(op, *operands)
            elif function := getattr(self, op.name.replace(".", "_"), None):
                results = function(op, active, *operands)
            elif op.name in ("cf.br", "cf.cond_br"):
                return self.jump(region, op, active)
            elif ENDS.fullmatch(op.name):
                return operands
            elif NO_EFFECT.fullmatch(op.name):
                continue
            else:
                raise NotImplementedError(f"it uses {op.name}")
            if op.results:
                results = results if type(results) is list else [results]
                values.update(zip(op.results, results, strict=True))
        return []

    def either(self, condition: Tensor, active: Tensor, *ways: tuple[Any, ...]) -> Values:
        """Each way is a region, its arguments and a label."""
        results = [
            self.run(region, arguments, active if (takers == active).all() else takers, label)
            for takers, (region, arguments, label) in zip(
                (active & condition, active & ~condition), ways
            )
            if takers.any()
        ]
        return merged(condition, *results) if len(results) == 2 else results[0] if results else []

    def jump(self, region: Region, op: Operation, active: Tensor) -> Values:
        ways = [
            (region, [self.values[name] for name in re.findall(VALUE, passed)], label)
            for label, passed in re.findall(r"(\^\w+)([^^]*)", op.text)
        ]
        return self.either(self.values[op.operands[0]] if ways[1:] else EVERY, active, *ways)

    def scf_if(self, op: Operation, active: Tensor, condition: Tensor) -> Values:
        return self.either(condition, active, *((region, [], "") for region in op.regions))

    def scf_for(self, op: Operation, active: Tensor, *operands: Tensor) -> Values:
        start, end, step, *carried = operands
        index = start.long()
        while (going := among(active, index < end)).any():
            takers = EVERY if going.all() else going
            results = self.run(op.regions[0], [index.to(start.dtype), *carried], takers)
            carried, index = merged(going, results, carried), index + step
        return carried

    def scf_while(self, op: Operation, active: Tensor, *operands: Tensor) -> Values:
        carried, results = list(operands), None
        while True:
            changes = self.memory.changes
            condition, *passed = self.run(op.regions[0], carried, active)
            results = merged(active, passed, results or passed)
            if not (active := active & condition).any():
                return results
            before, carried = carried, self.run(op.regions[1], passed, active)
            if changes == self.memory.changes and all(map(torch.equal, before, carried)):
                raise NotImplementedError("a program waits for a later one")

    def tt_call(self, op: Operation, active: Tensor, *arguments: Tensor) -> Values:
        callee = Programs(self.module, self.memory, self.grid, self.numbers)
        return callee.run(self.module.functions[op.word].regions[0], list(arguments), active)

    def tt_get_program_id(self, op: Operation, active: Tensor) -> Tensor:
        axis = "xyz".index(op.word)
        return (self.numbers // math.prod(self.grid[:axis]) % self.grid[axis]).int()

    def tt_get_num_programs(self, op: Operation, active: Tensor) -> Tensor:
        return torch.tensor([self.grid["xyz".index(op.word)]], dtype=torch.int32)

    def tt_assert(self, op: Operation, active: Tensor, condition: Tensor) -> None:
        if among(active, ~condition).any():
            raise FailedAssertion(op.strings[int(op.find(r"'(\d+)'"))])

    def tt_map_elementwise(self, op: Operation, active: Tensor, *operands: Tensor) -> Values:
        """Also the step of a reduction or a scan. Each element is run as a program would be."""
        whole = torch.broadcast_tensors(*operands)
        results = self.run(op.regions[0], [each.flatten() for each in whole], EVERY)
        return [each.expand(whole[0].numel()).reshape(whole[0].shape) for each in results]

    def tt_reduce(self, op: Operation, active: Tensor, *operands: Tensor) -> Values:
        rows = [each.movedim(op.axis, 0) for each in torch.broadcast_tensors(*operands)]
        while len(rows[0]) > 1:  # Every size is a power of two.
            pairs = (each[first::2] for first in (0, 1) for each in rows)
            rows = self.tt_map_elementwise(op, active, *pairs)
        return [each[0] for each in rows]

    def tt_scan(self, op: Operation, active: Tensor, *operands: Tensor) -> Values:
        flipped = [0] if "reverse = true" in op.text else []
        rows = [
            each.movedim(op.axis, 0).flip(flipped) for each in torch.broadcast_tensors(*operands)
        ]
        for step in (1 << power for power in range(len(rows[0]).bit_length() - 1)):
            pairs = [each[:-step] for each in rows] + [each[step:] for each in rows]
            sums = self.tt_map_elementwise(op, active, *pairs)
            rows = [torch.cat([each[:step], rest]) for each, rest in zip(rows, sums)]
        return [each.flip(flipped).movedim(0, op.axis) for each in rows]

    def mask(self, active: Tensor, pointers: Tensor, mask: Tensor | None) -> Tensor:
        return among(active, EVERY.view([1] * pointers.dim()) if mask is None else mask)

    def tt_load(
        self, op: Operation, active: Tensor, pointers: Tensor, mask: Any = None, other: Any = None
    ) -> Tensor:
        other = torch.zeros((), dtype=op.pointee) if other is None else other
        return self.memory.copy(pointers, other, self.mask(active, pointers, mask), False)

    def tt_store(
        self, op: Operation, active: Tensor, pointers: Tensor, values: Tensor, mask: Any = None
    ) -> None:
        self.memory.copy(pointers, values, self.mask(active, pointers, mask), True)

    tt_atomic_load, tt_atomic_store = tt_load, tt_store

    def update(self, function: Any, pointers: Tensor, mask: Tensor, *operands: Tensor) -> Tensor:
        pointers = pointers.expand(len(self.numbers), *pointers.shape[1:])
        return self.memory.update(function, pointers, mask, *operands)

    def tt_atomic_rmw(
        self, op: Operation, active: Tensor, pointers: Tensor, values: Tensor, mask: Any = None
    ) -> Tensor:
        return self.update(ATOMICS[op.word], pointers, self.mask(active, pointers, mask), values)

    def tt_atomic_cas(
        self, op: Operation, active: Tensor, pointers: Tensor, *operands: Tensor
    ) -> Tensor:
        def swap(old: Tensor, expected: Tensor, new: Tensor) -> Tensor:
            return torch.where(old == expected, new, old)

        return self.update(swap, pointers, self.mask(active, pointers, None), *operands)

    def tt_make_tensor_descriptor(
        self, op: Operation, active: Tensor, base: Tensor, *sizes: Tensor
    ) -> Tensor:
        return descriptor(base, bool(op.find(r"padding = (2|nan)")), *sizes)

    def tile(self, op: Operation, active: Tensor, row: Tensor, *offsets: Tensor) -> Any:
        """The pointers and the mask of a descriptor's block, and the type of its elements."""
        *sizes, element = op.find(r"tensordesc<(?:tensor<)?(\w+)").split("x")
        dtype, rank = DTYPES[element.lstrip("su")], len(sizes)
        pointers, _, *rest = row.view(*row.shape, *[1] * rank).unbind(1)
        mask = EVERY
        for axis, offset in enumerate(offsets):
            steps = torch.arange(int(sizes[axis])).view(-1, *[1] * (rank - axis - 1))
            index = offset.reshape(-1, *[1] * rank) + steps
            pointers = pointers + index * rest[rank + axis] * dtype.itemsize
            mask = mask & (index >= 0) & (index < rest[axis])
        return pointers, among(active, mask), dtype

    def tt_descriptor_load(self, op: Operation, active: Tensor, *operands: Tensor) -> Tensor:
        pointers, mask, dtype = self.tile(op, active, *operands)
        other = torch.where(operands[0][:, 1] == 1, math.nan, 0.0).to(dtype)
        values = self.memory.copy(pointers, other.view(-1, *[1] * (mask.dim() - 1)), mask, False)
        return values.view(-1, *op.shape)

    def tt_descriptor_store(self, op: Operation, active: Tensor, *operands: Tensor) -> None:
        pointers, mask, _ = self.tile(op, active, *operands[:-1])
        self.memory.copy(pointers, operands[-1].reshape(-1, *pointers.shape[1:]), mask, True)

    def tt_descriptor_reduce(self, op: Operation, active: Tensor, *operands: Tensor) -> None:
        if op.word != "add":
            raise NotImplementedError(f"it uses {op.name} {op.word}")
        pointers, mask, _ = self.tile(op, active, *operands[:-1])
        self.update(torch.add, pointers, mask, operands[-1].reshape(-1, *pointers.shape[1:]))


def run_grid(module: Module, memory: Memory, grid: Any, arguments: Values) -> None:
    """Programs that may take a lock run one at a time."""
    count = 1 if module.may_wait else max(1, ELEMENTS // module.largest)
    total = math.prod(grid)
    for first in range(0, total, count):
        programs = Programs(module, memory, grid, torch.arange(first, min(first + count, total)))
        programs.run(module.kernel.regions[0], arguments, EVERY)
