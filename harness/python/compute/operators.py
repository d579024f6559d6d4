"""Stands in front of each of aten's CUDA operators.

The real one runs first, under a claim on its launches. Operators that it calls come here too. If
those did all its work, nothing is left to do. Otherwise its twin computes the whole call again. An
operator that cannot be computed leaves its launches to its caller, or in the end to a finding.
"""

from __future__ import annotations

import ctypes
import functools
import re
import warnings
import weakref
from typing import Any

import torch

from . import findings, randomness, scalars
from .detours import DETOURS
from .device import Claim, Place, thread
from .hooks import untraced
from .shapes import Reshaping, follows_from_guess, is_dense
from .twins import TWINS
from .values import Backup, Job, leaves, places, unobserved

# These only allocate, or rearrange what a tensor says of itself.
NO_VALUES = (
    "empty",
    "new_empty",
    "resize",
    "set",
    "is_",
    "sym_",
    "record_stream",
    "_efficientzero",
    "_nnz",
    "_coalesced_",
    "_dim",
    "dense_dim",
    "sparse_dim",
    "sparse_resize",
    "_sparse_coo_tensor",
    "copy_sparse_to_sparse",
    "q_",
    "qscheme",
)
# These write all of their first argument, and read none of it.
OVERWRITE = {"copy_", "fill_", "zero_", "_foreach_copy_", "_foreach_zero_"}
# Batch norm's operators change these, though few of their schemas say so.
STATISTICS = "running_mean", "running_var"
# For each key that we stand at, those whose code it runs. Operators that have none of them are made
# of others, above autograd.
KEYS = {
    "CUDA": ("CUDA", "CompositeExplicitAutograd", "CompositeExplicitAutogradNonFunctional"),
    **{
        f"{kind}CUDA": (f"{kind}CUDA",)
        for kind in ("Sparse", "SparseCsr", "NestedTensor", "Quantized")
    },
}


class Operator:
    def __init__(self, schema: torch.FunctionSchema, key: str) -> None:
        self.schema, self.is_dense = schema, key == "CUDA"
        self.name = f"{schema.name}.{schema.overload_name}".rstrip(".")
        self.real = torch.library.get_kernel(self.name, key).call_boxed
        if self.is_dense and self.name in DETOURS:
            real, detour = self.real, DETOURS[self.name]
            self.real = lambda keys, *args, **kwargs: detour(
                functools.partial(real, keys), *args, **kwargs
            )

    @functools.cached_property
    def overload(self) -> Any:
        path = *self.schema.name.split("::"), self.schema.overload_name or "default"
        return functools.reduce(getattr, path, torch.ops)

    @functools.cached_property
    def written(self) -> list[int | str]:
        """The positions or keywords of the arguments that it changes."""
        updates = not re.search("backward|_no_|functional", self.name)
        return [
            argument.name if argument.kwarg_only else position
            for position, argument in enumerate(self.schema.arguments)
            if (argument.alias_info and argument.alias_info.is_write)
            or (updates and argument.name in STATISTICS)
        ]

    @functools.cached_property
    def unread(self) -> list[int | str]:
        name = self.overload.overloadpacket.__name__
        if name in OVERWRITE or (self.is_random and name.endswith("_") and "rrelu" not in name):
            return [0]
        return [key for key in self.written if isinstance(key, str)]

    @functools.cached_property
    def tensors(self) -> list[int]:
        """The positions of the arguments that are tensors."""
        kinds = (str(argument.type) for argument in self.schema.arguments)
        return [at for at, kind in enumerate(kinds) if kind in ("Tensor", "Optional[Tensor]")]

    def without_numbers(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        for at in self.tensors:
            if at < len(args) and type(args[at]) in scalars.MARKED:
                with unobserved():
                    args = (*args[:at], scalars.as_tensor(args[at]), *args[at + 1 :])
        return args

    @functools.cached_property
    def is_random(self) -> bool:
        return torch.Tag.nondeterministic_seeded in self.overload.tags

    @untraced
    def __call__(self, keys: Any, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        claim, calls = thread.claim, thread.calls
        with torch._C.DisableTorchFunction():
            args = self.without_numbers(args)
            call = Call(self, args, kwargs)
            if calls and self.written:
                call.warn_callers(calls)
            if claim.launches:  # A caller will be computed as a whole.
                return self.real(keys, *args, **kwargs)
            depth = len(calls)
            try:
                calls.append(call)
                claim.is_open = True
                return call.run(keys, claim, not depth)
            except ctypes.ArgumentError as error:
                if "RecursionError" in str(error):
                    raise RecursionError("maximum recursion depth exceeded") from None
                raise
            finally:  # It calls nothing, since a KeyboardInterrupt can follow any call.
                del calls[depth:]
                if not depth:
                    claim.launches = claim.is_open = claim.has_guessed = False


class Call:
    def __init__(self, operator: Operator, args: Any, kwargs: dict[str, Any]) -> None:
        self.operator, self.args, self.kwargs = operator, args, kwargs
        self.backups: list[Backup] = []

    def arguments(self) -> list[tuple[int | str, Any]]:
        return [*enumerate(self.args), *self.kwargs.items()]

    def read(self) -> list[Any]:
        return [value for key, value in self.arguments() if key not in self.operator.unread]

    def written(self) -> dict[int | str, Any]:
        return {key: value for key, value in self.arguments() if key in self.operator.written}

    @functools.cached_property
    def unsaved(self) -> dict[int, list[Place]]:
        """What it writes to a storage that it also reads, by the storage's address."""
        found: dict[int, list[Place]] = {}
        read = {place.address for place in places(self.read())}
        for place in places([*self.written().values()]):
            if place.address in read:
                found.setdefault(place.address, []).append(place)
        return found

    def warn_callers(self, callers: list[Call]) -> None:
        """A caller's twin must start from its arguments as they were."""
        for caller in callers:
            if caller.operator.written and caller.unsaved:
                for place in places([*self.written().values()]):
                    caller.backups += map(Backup, caller.unsaved.pop(place.address, ()))

    def originals(self) -> dict[int, torch.Tensor]:
        """Copies of the sparse and other such arguments that it reads and changes, by their ids."""
        read = set(map(id, leaves(self.read())))
        written = leaves([*self.written().values()])
        return {id(each): each.cpu() for each in written if id(each) in read and not is_dense(each)}

    def run(self, keys: Any, claim: Claim, is_outermost: bool) -> Any:
        __tracebackhide__ = True
        operator = self.operator
        # Not the overload itself, whose Python would be the source of the CPU's warnings.
        twin = TWINS.get(operator.name) or operator.overload._op
        originals = {} if operator.is_dense else self.originals()
        result = refusal = None
        try:
            if operator.is_random:
                with randomness.seeded(operator.overload, twin, self.args, self.kwargs) as twin:
                    result = operator.real(keys, *self.args, **self.kwargs)
            else:
                result = operator.real(keys, *self.args, **self.kwargs)
        except Exception as error:
            if not claim.launches or not follows_from_guess(error, claim, operator.is_dense):
                if claim.launches and is_outermost:
                    findings.abandoned(operator.name, places([*self.written().values()]))
                raise
            refusal = error
        if not claim.launches:
            return result
        for backup in self.backups:
            backup.restore()
        self.backups.clear()
        results = list(leaves(result))
        parts = operator.name, twin, self.args, self.kwargs, self.read(), self.written()
        launches, claim.launches = claim.launches, 0
        job: Job
        if claim.has_guessed or not operator.is_dense or not all(map(is_dense, results)):
            job = Reshaping(*parts)
            job.has_guessed, claim.has_guessed = claim.has_guessed, False
            result = job.redo(self.args, self.kwargs, originals, result, refusal)
            claim.has_guessed = job.has_guessed
        else:
            job = Job(*parts)
            job.run(results)
            result = rebuilt(result, iter(results))
        if not job.failure:
            claim.has_guessed = False
        elif is_outermost:
            job.give_up()
        else:
            claim.launches = launches
        return result


def rebuilt(shape: Any, results: Any) -> Any:
    if type(shape) in (list, tuple):
        return type(shape)([rebuilt(each, results) for each in shape])
    return next(results)


def may_launch(schema: torch.FunctionSchema) -> bool:
    name = schema.name.partition("::")[2]
    return not name.startswith(NO_VALUES) and not any(
        result.alias_info and not result.alias_info.is_write for result in schema.returns
    )


def install(namespace: str = "aten") -> None:
    library = torch.library.Library(namespace, "IMPL")
    libraries.append(library)  # Its registrations last as long as it does.
    for reference in weakref.getweakrefs(library):  # That is also after every atexit handler.
        if isinstance(reference.__callback__, weakref.finalize):
            reference.__callback__.detach()
    registered = torch._C._dispatch_get_registrations_for_dispatch_key
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that a kernel is overridden
        for key, sources in KEYS.items():
            for name in {name for source in sources for name in registered(source)}:
                if name.startswith(f"{namespace}::"):
                    schema = torch._C._get_schema(*name.partition(".")[::2])
                    if may_launch(schema):
                        operator = Operator(schema, key)
                        library.impl(name, operator, key, with_keyset=True, allow_override=True)


libraries: list[torch.library.Library] = []
