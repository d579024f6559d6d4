"""Computes one launch of a Triton kernel, in the device's memory."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import torch

from . import findings
from .device import core, in_turn
from .hooks import ignore_patches, untraced
from .ttir import Module, dtype_of
from .ttir_memory import Memory, UnknownInput
from .ttir_programs import FailedAssertion, descriptor, run_grid
from .values import unobserved

ignore_patches()  # in the modules that only Triton needs
parsed = functools.lru_cache(maxsize=1024)(Module)


def number(value: Any, kind: str = "i64") -> torch.Tensor:
    dtype = dtype_of(kind)
    if dtype.is_floating_point:
        return torch.tensor([float(value)], dtype=torch.float64).to(dtype)
    return torch.tensor([int(value) % 2**64], dtype=torch.uint64).to(dtype)


class Launch:
    """A graph calls it at each launch, so it keeps addresses and no tensors."""

    def __init__(self, name: str, source: str, grid: Any, arguments: Any) -> None:
        self.name, self.source, self.grid = name, source, grid
        self.storages: list[tuple[int, int]] = []
        self.ordinal = -1
        self.has_foreign_pointers = False
        with torch._C.DisableTorchFunction():
            self.arguments = [self.fixed(each) for each in arguments]

    def fixed(self, value: Any) -> Any:
        if hasattr(value, "block_shape"):  # a TensorDescriptor
            return self.fixed(value.base), value.padding == "nan", [*value.shape, *value.strides]
        if not hasattr(value, "data_ptr"):
            return value
        tensor = getattr(value, "base", value)  # of triton.reinterpret
        if isinstance(tensor, torch.Tensor):
            storage = tensor.untyped_storage()
            self.storages.append((storage.data_ptr(), storage.nbytes()))
            self.ordinal = max(self.ordinal, tensor.get_device())
        else:
            self.has_foreign_pointers = True
        return Pointer(value.data_ptr())

    def is_on(self, stream: int) -> bool:
        """Whether that is the current stream, on which alone its turn can be awaited."""
        if self.ordinal < 0 or stream != torch._C._cuda_getCurrentRawStream(self.ordinal):
            self.ordinal = torch.cuda.current_device()
        return bool(stream == torch._C._cuda_getCurrentRawStream(self.ordinal))

    def start(self) -> None:
        in_turn([self.ordinal], self)

    def parameters(self, kinds: list[str]) -> Iterator[torch.Tensor]:
        """A descriptor is followed by its sizes. Before sm_90 it is itself taken apart."""
        values = list(self.arguments)
        for at, kind in enumerate(kinds):
            value = values.pop(0)
            if type(value) is tuple:
                base, pads_with_nan, sizes = value
                values[:0] = sizes
                if "tensordesc" in kind:
                    yield descriptor(number(base), pads_with_nan, *map(number, sizes))
                    continue
                rounds = [False] * (kinds[at + len(sizes) + 2] == "i1")
                value, values[:0] = base, [*sizes, pads_with_nan, *rounds]
            if "ptr<" in kind and value and type(value) is not Pointer:
                self.has_foreign_pointers = True
            yield number(value or 0 if "ptr<" in kind else value, kind)
        if values:
            raise NotImplementedError("its arguments do not fit its Triton IR")

    def compute(self) -> None:
        if not self.source:
            raise NotImplementedError("its Triton IR is not in Triton's cache")
        module = parsed(self.source)
        arguments = list(self.parameters(module.kinds))
        self.has_foreign_pointers |= module.makes_pointers
        memory = Memory(None if self.has_foreign_pointers else self.storages)
        run_grid(module, memory, self.grid, arguments)

    @untraced
    def __call__(self) -> None:
        try:
            with unobserved(), torch._C.DisableTorchFunction():
                return self.compute()
        except UnknownInput:
            pass
        except FailedAssertion as error:
            findings.asserted(self.name, str(error))
        except Exception as error:
            core.compute_blame(findings.described(self.name, str(error).partition("\n")[0][:120]))
        for storage in self.storages:
            core.compute_mark(*storage, False)
        if self.has_foreign_pointers:  # There is no telling what else it would have written.
            core.compute_report()


class Pointer(int):
    """An address that came from a tensor."""
