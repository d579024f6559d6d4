"""The device's memory as a Triton kernel sees it. Each address is checked before it is used."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any, Callable

import torch
from torch import Tensor

from .device import core
from .ttir import BITS


class UnknownInput(Exception):
    """The kernel read what was not computed."""


def runs(addresses: Tensor, size: int) -> Iterator[tuple[int, int]]:
    """The ranges that elements of this size cover."""
    ordered = addresses.unique()
    gaps, edge = ordered.diff() != size, torch.tensor([True])
    starts, lasts = ordered[torch.cat([edge, gaps])], ordered[torch.cat([gaps, edge])]
    return zip(starts.tolist(), (lasts + size - starts).tolist())


class Memory:
    """`storages` are the ranges to which the kernel must keep, or None if any will do."""

    def __init__(self, storages: list[tuple[int, int]] | None) -> None:
        self.storages = storages
        self.changes = 0

    def window(self, start: int, end: int) -> Tensor | None:
        if self.storages is not None and not any(
            address <= start and end <= address + size for address, size in self.storages
        ):
            return None
        host = core.compute_bytes(start, end - start) if start > 0 else None
        if not host:
            return None
        return torch.frombuffer(
            (ctypes.c_char * (end - start)).from_address(host), dtype=torch.int8
        )

    def access(self, addresses: Tensor, values: Tensor, is_store: bool) -> None:
        """Copies between the addresses and `values`, which are integers. Both are flat."""
        size = values.itemsize
        low, high = map(int, addresses.aminmax())
        window = self.window(low, high + size)
        if window is None:
            if low == high:
                raise NotImplementedError(f"it {'writes' if is_store else 'reads'} out of bounds")
            below = addresses <= (low + high) // 2
            for half in below, ~below:
                part = values[half]
                self.access(addresses[half], part, is_store)
                values[half] = part
            return
        if (addresses & size - 1).any():
            raise NotImplementedError("it uses a misaligned address")
        if core.compute_has_skipped() and not core.compute_is_known(low, len(window)):
            for run in runs(addresses, size):
                if is_store:
                    core.compute_mark(*run, True)
                elif not core.compute_is_known(*run):
                    raise UnknownInput
        index = addresses - low >> size.bit_length() - 1
        if is_store:
            window.view(values.dtype).scatter_(0, index, values)
        else:
            torch.index_select(window.view(values.dtype), 0, index, out=values)

    def copy(self, addresses: Tensor, values: Tensor, mask: Tensor, is_store: bool) -> Tensor:
        """Stores the values, or returns them with what it has loaded, where the mask is true."""
        dtype, is_whole = values.dtype, bool(mask.all())
        addresses, values, mask = torch.broadcast_tensors(addresses, values, mask)
        values = values.view(BITS[dtype.itemsize]).clone(memory_format=torch.contiguous_format)
        if is_whole:
            self.access(addresses.flatten(), values.view(-1), is_store)
        elif len(chosen := mask.flatten().nonzero()[:, 0]):
            part = values.take(chosen)
            self.access(addresses.flatten().take(chosen), part, is_store)
            values.view(-1).index_copy_(0, chosen, part)
        self.changes += is_store
        return values.view(dtype)

    def update(
        self, function: Callable[..., Any], addresses: Tensor, mask: Tensor, *operands: Tensor
    ) -> Tensor:
        """An atomic operation. Those that meet at an address take turns."""
        addresses, mask, *rest = torch.broadcast_tensors(addresses, mask, *operands)
        result = rest[0].new_zeros(mask.shape)
        if not mask.any():
            return result
        ordered, order = addresses[mask].sort(stable=True)
        places, place, counts = ordered.unique_consecutive(return_inverse=True, return_counts=True)
        turns = torch.arange(len(place)) - (counts.cumsum(0) - counts)[place]
        rest = [operand[mask][order] for operand in rest]
        seen, every = torch.empty_like(rest[0]), torch.tensor(True)
        before = self.copy(places, result.new_zeros(()), every, False)
        after = before.clone()
        for now in turns.argsort().split(turns.bincount().tolist()):
            seen[order[now]] = old = after[place[now]]
            after[place[now]] = function(old, *(operand[now] for operand in rest))
        if not torch.equal(before.view(torch.int8), after.view(torch.int8)):
            self.copy(places, after, every, True)
        result[mask] = seen
        return result
