"""Lets each copy of this interpreter leave PyTorch, NumPy and the standard library at exit.

Taking their 200,000 objects apart is half of what a copy costs. So they are frozen, and all else
ends as usual. If they then hold anything whose end could run code, the exit is a whole one.

shims/loader/preload/torch.c runs this before the first copy or fork, in any Python from 3.8 on.
"""

from __future__ import annotations

import atexit
import collections
import ctypes
import functools
import gc
import io
import itertools
import os
import sys
import types
import weakref
from collections.abc import Callable
from typing import Any

PACKAGES = "torch", "torchgen", "numpy"
STANDING = {*PACKAGES, *getattr(sys, "stdlib_module_names", ())}
STANDARD = os.path.dirname(os.path.realpath(os.__file__))
# Native types whose objects hold only code or values. One that is missing here costs only time.
INERT = (
    *("cython_function_or_method", "fused_cython_function", "pybind11_detail_function_record"),
    *("SourceContext", "FunctionSchema", "_CudaDeviceProperties", "_CUuuid"),
)
INERT_OF_TORCH = "device", "Size", "Generator"
ATOMS = {str, bytes, int, float, bool, type(None), types.CodeType}
FILES = io.FileIO, io.BufferedReader, io.BufferedWriter, io.TextIOWrapper
DEALLOC_SLOT, HEAP_TYPE, M_FREE = 52, 1 << 9, 12  # of the stable ABI

c = ctypes.PyDLL(None)
c.PyType_GetSlot.restype = c.PyCapsule_GetDestructor.restype = ctypes.c_void_p
c.PyModule_GetDef.restype = ctypes.POINTER(ctypes.c_void_p)


def is_standard(path: str) -> bool:
    return path.startswith(STANDARD + "/") and "-packages/" not in path[len(STANDARD) :]


@functools.lru_cache(None)
def file_of_code(address: int) -> str:
    info = (ctypes.c_char_p * 4)()
    c.dladdr(ctypes.c_void_p(address), info)
    return os.path.realpath(os.fsdecode(info[0] or b"?"))


def freed_by(kind: type) -> str:
    return file_of_code(c.PyType_GetSlot(ctypes.py_object(kind), DEALLOC_SLOT))


def ended_by(thing: Any) -> str:
    is_capsule = type(thing).__name__ == "PyCapsule"
    destructor = is_capsule and c.PyCapsule_GetDestructor(ctypes.py_object(thing))
    return file_of_code(destructor) if destructor else freed_by(type(thing))


def is_pythons(file: str) -> bool:
    return file == freed_by(object) or is_standard(file)


def may_run_code(kind: type) -> bool:
    if any("__del__" in vars(base) for base in kind.__mro__):
        return True
    if issubclass(kind, weakref.ref) or kind.__name__ == "PyCapsule":
        return True
    if kind.__name__ in INERT_OF_TORCH and str(kind.__module__).startswith("torch"):
        return False
    is_enum = "__entries" in vars(kind)  # of pybind11
    if is_enum or issubclass(kind, type) or kind.__name__.startswith(INERT):
        return False
    return not all(is_pythons(freed_by(base)) for base in kind.__mro__)


def is_spent(thing: Any) -> bool:
    if issubclass(type(thing), weakref.ref):
        callback = vars(weakref.ref)["__callback__"].__get__(thing)
        if type(callback) is types.FunctionType:
            return str(callback.__module__).partition(".")[0] in STANDING
        return type(callback).__name__ in ("NoneType", "builtin_function_or_method", "DictRemover")
    if type(thing) is types.GeneratorType:
        return thing.gi_frame is None
    if type(thing) in FILES:  # Python flushes the standard streams itself.
        return bool(thing.closed or not thing.writable() or thing.fileno() <= 2)
    if type(thing).__name__ == "PyCapsule":
        return is_pythons(ended_by(thing))
    return type(thing) in (io.StringIO, io.BytesIO)


def with_finalizers(things: list[Any]) -> list[Any]:
    kinds = list(map(type, things))
    marks = {key: may_run_code(kind) for key, kind in dict(zip(map(id, kinds), kinds)).items()}
    doubtful = itertools.compress(things, map(marks.__getitem__, map(id, kinds)))
    return [each for each in doubtful if not is_spent(each)]


def unknown_to_collector(things: list[Any]) -> list[Any]:
    found: dict[int, Any] = {}
    while things:
        untracked = itertools.filterfalse(gc.is_tracked, gc.get_referents(*things))
        things = [each for each in untracked if type(each) not in ATOMS]
        found.update(zip(map(id, things), things))
    return list(found.values())


def reach(roots: list[Any], may_enter: Callable[[int], bool]) -> dict[int, Any]:
    found: dict[int, Any] = {}
    while roots:
        layer = dict(zip(map(id, roots), roots))
        layer = {key: layer[key] for key in filter(may_enter, layer.keys() - found.keys())}
        found.update(layer)
        roots = gc.get_referents(*layer.values())
    return found


def namespace(module: types.ModuleType) -> dict[str, Any]:
    """Not vars(), which would load a lazy module."""
    return vars(types.ModuleType)["__dict__"].__get__(module) or {}


def frees_itself(module: types.ModuleType) -> bool:
    definition = c.PyModule_GetDef(ctypes.py_object(module))
    return bool(definition and definition[M_FREE])


def emptied_at_exit() -> set[int]:
    return {id(sys.modules), id(vars(sys))}


def freeze_all_but(things: list[Any]) -> None:
    gc.freeze()
    for thing in map(ctypes.py_object, filter(gc.is_tracked, things)):
        c.PyObject_GC_UnTrack(thing)
        c.PyObject_GC_Track(thing)


def held_from_outside(things: list[Any]) -> list[Any]:
    """As the collector finds its roots: by more references than the others account for."""
    things.append([])  # shows how many references are this function's
    *counts, own = map(sys.getrefcount, things)
    inside = collections.Counter(map(id, gc.get_referents(*things)))
    return [each for each, count in zip(things, counts) if count - own > inside.get(id(each), 0)]


def frozen_hold_finalizer(given: set[tuple[int, int]]) -> bool:
    things = gc.get_objects()
    things += unknown_to_collector(things)
    ends = {id(each) for each in with_finalizers(things) if (id(each), id(type(each))) not in given}
    if not ends:
        return False
    roots = held_from_outside(things)
    thawed = set(map(id, things))
    # Autograd's graph holds tensors too, unseen. It ends with other tensors.
    tensor = namespace(sys.modules["torch"]).get("Tensor", ())
    tensors = tuple(each for each in roots if issubclass(type(each), tensor))
    roots = [each for each in roots if not issubclass(type(each), tensor)]
    if not ends.isdisjoint(reach(roots, (thawed - emptied_at_exit()).__contains__)):
        return True
    if tensors:
        gc.unfreeze()
        if set(map(id, gc.get_referrers(*tensors))) - thawed - {id(things), id(tensors)}:
            return True
        freeze_all_but(things)
    return False


def watch_exit(given: set[tuple[int, int]], standing: set[str]) -> None:
    def after_collection(phase: str, _: object) -> None:
        """The one that Python makes after all of atexit, just before it ends the modules."""
        if phase != "stop" or not sys.is_finalizing():
            return
        gc.callbacks.remove(after_collection)
        for name in "last_exc", "last_type", "last_value", "last_traceback":
            setattr(sys, name, None)  # which is Python's next step
        try:
            is_short = not frozen_hold_finalizer(given)
        except Exception:
            is_short = False
        if is_short:
            c.Py_IncRef(ctypes.py_object([sys.modules.pop(name, None) for name in standing]))
        else:
            gc.unfreeze()

    atexit.register(
        lambda: gc.callbacks.append(after_collection) if gc.isenabled() else gc.unfreeze()
    )


def contents(modules: list[types.ModuleType], others: list[types.ModuleType]) -> dict[int, Any]:
    """What `modules` reach without entering the others, or their classes and functions."""
    names = list(map(namespace, others))
    values = itertools.chain.from_iterable(map(dict.values, names))
    code = (each for each in values if issubclass(type(each), (type, types.FunctionType)))
    barred = emptied_at_exit().union(map(id, itertools.chain(others, names, code)))
    return reach(modules, lambda key: key not in barred)


def can_hold_more(kind: type) -> bool:
    if kind.__flags__ & HEAP_TYPE and kind.__dictoffset__:
        return not issubclass(kind, type) and not kind.__name__.startswith(INERT)
    return kind in (dict, list, set, types.CellType)


def freeze() -> None:
    standing: dict[str, types.ModuleType] = {}
    installed: list[types.ModuleType] = []
    own: list[types.ModuleType] = []
    for name, module in list(sys.modules.items()):
        if not issubclass(type(module), types.ModuleType):
            continue
        path = str(namespace(module).get("__file__"))
        if name.partition(".")[0] in STANDING and (
            "-packages/" in path or path == "None" or is_standard(os.path.realpath(path))
        ):
            standing[name] = module
        else:
            (installed if "-packages/" in path else own).append(module)

    if any(map(frees_itself, [*installed, *own])):
        return

    everything = gc.get_objects()
    libraries = contents(installed, [*standing.values()])
    watched = emptied_at_exit().union(
        contents(own, [*installed, *standing.values()]),
        (key for key, thing in libraries.items() if can_hold_more(type(thing))),
        map(id, with_finalizers(everything)),
    )
    # Nothing would tell that these were left, so they must be of the standing packages.
    given = with_finalizers(unknown_to_collector(everything))
    folders = [os.path.realpath(standing[name].__path__[0]) for name in {*PACKAGES} & {*standing}]
    if all(ended_by(each).startswith(tuple(f"{folder}/" for folder in folders)) for each in given):
        watch_exit(
            {(id(each), id(type(each))) for each in given}, {*standing} - {"sys", "builtins"}
        )
        freeze_all_but([each for each in everything if id(each) in watched])


# Before 3.10 only some types tell how they are freed. The collector may be the program's business.
if sys.version_info >= (3, 10) and "t" not in sys.abiflags:
    if gc.isenabled() and not gc.get_freeze_count() and "torch" in sys.modules:
        gc.disable()
        try:
            freeze()
        finally:
            gc.enable()
