"""The worker for cases with Python. It runs in the user's interpreter, 3.8 or later.

libgpufault-worker.so talks to the harness and carries out every other kind of step. This file
forks, and runs `setup` and `python` steps.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import ctypes
import faulthandler
import importlib
import linecache
import math
import os
import sys
import threading
import traceback
import types
from typing import Any, Callable

# From worker/worker.h and runner/protocol.h.
DUTY_FORK = 0
REPLY_DONE, REPLY_REFUSED = 1, 2
RAISED, HAS_THREADS, MET = 1, 8, 2048
DROPS_COMPARISON, HAS_NO_VALUE, CUT_TEXT = 16, 32, 64
ASSERTS_TUPLE, DROPS_FALSE, DROPS_COROUTINE, THREAD_RAISED = 128, 256, 512, 1024

LONGEST_SUMMARY = 2000
LONGEST_TEXT = 1 << 20


class ScenarioError(Exception):
    """The scenario is at fault, and not its subject."""


def is_comparison(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return is_comparison(node.values[-1])
    return isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)


def asserts_tuple(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert) and isinstance(node.test, ast.Tuple)


def parse(line: int, code: str) -> ast.Module:
    try:
        return ast.increment_lineno(ast.parse(code, "<step>"), line - 1)
    except SyntaxError:
        # Slow far down a file, but the error's own text then has the right lines.
        return ast.parse("\n" * (line - 1) + code, "<step>")


def compile_block(
    file: str, line: int, code: str, checks_value: bool
) -> tuple[types.CodeType, types.CodeType, int]:
    """The block's statements and last expression, numbered as in the file, and what is doubtful."""
    try:
        tree = parse(line, code)
        last: ast.expr = ast.Constant(None, lineno=line, col_offset=0)
        doubts = HAS_NO_VALUE
        if tree.body and isinstance(final := tree.body[-1], ast.Expr):
            last = final.value
            tree.body.pop()
            doubts = DROPS_COMPARISON if not checks_value and is_comparison(last) else 0
        if any(isinstance(each, ast.Expr) and is_comparison(each.value) for each in tree.body):
            doubts |= DROPS_COMPARISON
        if "assert" in code and any(map(asserts_tuple, ast.walk(tree))):
            doubts |= ASSERTS_TUPLE
        # PYTHONOPTIMIZE is for the subject, and must not remove the scenario's asserts.
        return (
            compile(tree, file, "exec", dont_inherit=True, optimize=0),
            compile(ast.Expression(last), file, "eval", dont_inherit=True, optimize=0),
            doubts,
        )
    except SyntaxError as error:
        raise ScenarioError(f"invalid Python on line {error.lineno}: {error.msg}") from None


def show_in_tracebacks(file: str, line: int, code: str) -> None:
    """Lets tracebacks quote the code as it ran: substituted, and without the YAML around it."""
    known: Any = linecache.cache.get(file)
    lines: list[str] = known[2] if known and len(known) > 2 else []
    block = [text + "\n" for text in code.split("\n")]
    lines += ["\n"] * (line - 1 - len(lines))
    lines[line - 1 : line - 1 + len(block)] = block
    linecache.cache[file] = (0, None, lines, file)


def equals(value: Any, expected: Any) -> bool:
    if not isinstance(value, type) and callable(getattr(value, "tolist", None)):
        value = value.tolist()  # NumPy's scalars and arrays, and tensors
    if isinstance(expected, list):
        return (
            isinstance(value, (list, tuple))
            and len(value) == len(expected)
            and all(map(equals, value, expected))
        )
    if isinstance(expected, dict):
        return (
            isinstance(value, dict)
            and value.keys() == expected.keys()
            and all(equals(value[key], expected[key]) for key in expected)
        )
    if isinstance(expected, bool) or expected is None:
        return value is expected
    if isinstance(expected, float) and math.isnan(expected):
        return isinstance(value, float) and math.isnan(value)
    return not isinstance(value, bool) and (value == expected) is True


def find_class(name: str, namespace: dict[str, Any]) -> type:
    first, *rest = name.split(".")
    found: Any = None
    with contextlib.suppress(ImportError, ValueError):
        found = namespace.get(first) or getattr(builtins, first, None)
        found = found or importlib.import_module(first)
        for part in rest:
            if isinstance(found, types.ModuleType) and not hasattr(found, part):
                importlib.import_module(f"{found.__name__}.{part}")
            found = getattr(found, part, None)
    if isinstance(found, type) and issubclass(found, BaseException):
        return found
    import difflib  # Only here: a worker should import little that its subject might not.

    known = [key for key in dir(builtins) if key.endswith(("Error", "Exception", "Exit"))]
    nearest = [] if rest else difflib.get_close_matches(name, known, 1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else "give its module too"
    raise ScenarioError(f"unknown exception '{name}'; {hint}")


def full_name(kind: type) -> str:
    return ("" if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}.") + (
        kind.__qualname__
    )


def is_instance(error: BaseException, name: str, namespace: dict[str, Any]) -> bool:
    if any(name in (kind.__qualname__, full_name(kind)) for kind in type(error).__mro__):
        return True
    return isinstance(error, find_class(name, namespace))


def describe(value: object, show: Any) -> str:
    try:
        return str(show(value))
    except Exception:
        return f"<unprintable {type(value).__name__}>"


def watch_threads() -> list[str]:
    """Returns a list that gets the name of each exception that ends a thread."""
    names: list[str] = []
    show = threading.excepthook

    def note(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_type is not SystemExit:
            names.append(full_name(failure.exc_type))
        show(failure)

    threading.excepthook = note
    return names


class Step:
    def __init__(self, field: Callable[[], str | None], namespace: dict[str, Any]) -> None:
        self.file, line, self.code, count = (field() or "" for _ in range(4))
        self.line = int(line)
        self.expectations = {MET << index: (field(), field()) for index in range(int(count or 0))}
        self.namespace = namespace

    def returned(self, value: object, doubts: int) -> tuple[int, str, str, str]:
        result, summary = doubts, ""
        for bit, (literal, _) in self.expectations.items():
            if literal and equals(value, eval(literal, {"nan": math.nan, "inf": math.inf})):
                result, summary = result | bit, literal
        # Only if no literal stands for it: showing a tensor makes GPU calls.
        if not summary and any(literal for literal, _ in self.expectations.values()):
            summary = describe(value, repr)
        return result, summary[:LONGEST_SUMMARY], "", ""

    def raised(self, error: BaseException) -> tuple[int, str, str, str]:
        result = RAISED
        for bit, (_, name) in self.expectations.items():
            if name is not None and is_instance(error, name, self.namespace):
                result |= bit
        text = describe(error, str)
        if len(text) > LONGEST_TEXT:
            result |= CUT_TEXT
        headline = text.strip().partition("\n")[0]  # The traceback has the rest.
        summary = full_name(type(error)) + (f": {headline}" if headline else "")
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        printed = "".join(traceback.format_exception(type(error), error, frames))
        return result, summary[:LONGEST_SUMMARY], text[:LONGEST_TEXT], printed[-2 * LONGEST_TEXT :]

    def run(self) -> tuple[int, str, str, str]:
        """Returns enum python_result's bits, a summary, and an exception's text and traceback."""
        checks_value = any(any(fields) for fields in self.expectations.values())
        statements, last, doubts = compile_block(self.file, self.line, self.code, checks_value)
        show_in_tracebacks(self.file, self.line, self.code)
        try:
            exec(statements, self.namespace)
            value = eval(last, self.namespace)
            if value is False and not checks_value and not doubts & DROPS_COMPARISON:
                doubts |= DROPS_FALSE
            if type(value) is types.CoroutineType:
                doubts |= DROPS_COROUTINE
            return self.returned(value, doubts)
        except BaseException as error:
            return self.raised(error)


def encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace").replace(b"\0", b"\\x00")


def serve_step(engine: ctypes.CDLL, namespace: dict[str, Any], thread_errors: list[str]) -> None:
    def next_field() -> str | None:
        field: bytes | None = engine.worker_field()
        return None if field is None else field.decode(errors="surrogateescape")

    step = Step(next_field, namespace)
    try:
        kind, (result, *texts) = REPLY_DONE, step.run()
    except ScenarioError as error:
        kind, result, texts = REPLY_REFUSED, 0, [str(error), "", ""]
    for stream in sys.stdout, sys.stderr:
        with contextlib.suppress(Exception):
            stream.flush()
    if len(sys._current_frames()) > 1:
        result |= HAS_THREADS
    if thread_errors and not result & RAISED:
        result, texts[1] = result | THREAD_RAISED, thread_errors[0]
    thread_errors.clear()
    engine.worker_answer(kind, result, *map(encode, texts))


def fork() -> int:
    """Forks without reseeding `random`, which would undo a seed that the setup chose."""
    random = sys.modules.get("random")
    state = random.getstate() if random else None
    child = os.fork()
    if random and child == 0:
        random.setstate(state)
    return child


def main() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    engine = ctypes.CDLL(os.path.join(here, os.pardir, "libgpufault-worker.so"))
    engine.worker_field.restype = ctypes.c_char_p
    # Steps run as a script beside the scenario would: they can import its neighbours, and pickle
    # finds their classes.
    sys.path[:] = [os.getcwd(), *(folder for folder in sys.path if folder != here)]
    sys.argv[:] = [""]
    script = types.ModuleType("__main__")
    sys.modules["_gpufault_worker"], sys.modules["__main__"] = sys.modules["__main__"], script
    if measurement := getattr(sys.modules.get("_gpufault_coverage"), "measurement", None):
        measurement.serve_cases()
    engine.worker_start()
    faulthandler.enable(all_threads=False)
    thread_errors = watch_threads()
    while True:
        if engine.worker_serve() == DUTY_FORK:
            engine.worker_forked(fork())
        else:
            serve_step(engine, script.__dict__, thread_errors)


if __name__ == "__main__":
    main()
