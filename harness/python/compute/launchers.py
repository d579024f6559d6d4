"""Stands in front of each launch of a Triton kernel, and so of what torch.compile generates.

The kernel is compiled, loaded and launched as ever, and nothing that is cached changes. Neither
Triton nor Inductor has a public hook that gets a launch's arguments. A launch that gets past those
here is a skipped kernel.
"""

from __future__ import annotations

import functools
import weakref
from pathlib import Path
from typing import Any, Callable

import torch

from .device import thread
from .hooks import untraced, when_imported

Function = Callable[..., Any]


@untraced
def launch(name: str, source: str, grid: Any, stream: int, arguments: Any, real: Function) -> Any:
    __tracebackhide__ = True
    claim = thread.claim
    if claim.is_open:  # A caller will be computed as a whole, or needs no values.
        return real()
    from .kernels import Launch

    job = Launch(name, source, grid, arguments)
    if not job.is_on(stream):
        return real()
    claim.is_open = True
    try:
        result = real()
    finally:
        launches, claim.launches, claim.is_open = claim.launches, 0, False
    if launches:
        job.start()
    return result


def passed(kinds: Any, values: Any) -> list[Any]:
    """The arguments that the kernel takes at run time, with tuples flattened."""
    if isinstance(kinds, tuple):
        return [each for pair in zip(kinds, values) for each in passed(*pair)]
    return [] if kinds == "constexpr" else [values]


class Launcher:
    def __init__(self, kernel: Any, real: Any) -> None:
        self.kernel, self.real = kernel, real

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    @untraced
    def __call__(self, *args: Any) -> Any:
        __tracebackhide__ = True
        kernel = self.kernel
        # A grid, a stream, the function, two kinds of metadata and two hooks come first.
        arguments = passed(tuple(kernel.src.signature.values()), args[9:])
        source, real = kernel.asm.get("ttir", ""), functools.partial(self.real, *args)
        return launch(kernel.name, source, args[:3], args[3], arguments, real)


def amend_compiler(module: Any) -> None:
    real = module.CompiledKernel.run.fget
    module.CompiledKernel.run = property(lambda kernel: Launcher(kernel, real(kernel)))


def amend_static_launcher(module: Any) -> None:
    """Inductor's own. Its kernels are pickled into caches, so nothing is added to them."""
    kind = getattr(module, "StaticallyLaunchedTritonKernel", None)
    kind = kind or module.StaticallyLaunchedCudaKernel
    real_load, real_run = kind.load_kernel, kind.run
    sources: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()

    def load_kernel(kernel: Any, device: int) -> None:
        if kernel.cubin_path and (path := Path(kernel.cubin_path).with_suffix(".ttir")).exists():
            sources[kernel] = path.read_text()
        real_load(kernel, device)

    @untraced
    def run(kernel: Any, *args: Any) -> None:
        __tracebackhide__ = True
        real = functools.partial(real_run, kernel, *args)
        launch(kernel.name, sources.get(kernel, ""), args[:3], args[3], args[4:], real)

    kind.load_kernel, kind.run = load_kernel, run


def amend_heuristics(module: Any) -> None:
    """A kernel's later launches would go straight to C++."""
    module.CachingAutotuner._build_fast_launcher = lambda *_: None


def without_values(benchmark: Function) -> Function:
    """An autotuner reads no result, so its launches are neither computed nor missed."""

    @functools.wraps(benchmark)
    def run(*args: Any, **kwargs: Any) -> Any:
        claim = thread.claim
        before = claim.launches, claim.is_open, claim.has_guessed
        claim.launches, claim.is_open = 1, True
        try:
            return benchmark(*args, **kwargs)
        finally:
            claim.launches, claim.is_open, claim.has_guessed = before

    return run


def amend_benchmarker(module: Any) -> None:
    for kind in vars(module).values():
        if isinstance(kind, type) and "benchmark_gpu" in vars(kind):
            kind.benchmark_gpu = without_values(kind.benchmark_gpu)  # type: ignore[attr-defined]


def amend_autotuner(module: Any) -> None:
    """One trial is computed, so that a kernel which needs `restore_value` goes wrong without it."""
    real = module.Autotuner._bench
    tried: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()

    def bench(tuner: Any, *args: Any, **kwargs: Any) -> Any:
        measure = tuner.do_bench

        def try_and_measure(trial: Function, **options: Any) -> Any:
            if tried.get(tuner) != len(tuner.cache):  # which grows with each choice
                trial()
                tried[tuner] = len(tuner.cache)
            return without_values(measure)(trial, **options)

        tuner.do_bench = try_and_measure
        try:
            return real(tuner, *args, **kwargs)
        finally:
            tuner.do_bench = measure

    module.Autotuner._bench = bench


def install() -> None:
    # TorchScript's fuser would make kernels of its own with NVRTC.
    torch._C._jit_override_can_fuse_on_gpu(False)
    when_imported(
        {
            "triton.compiler.compiler": amend_compiler,
            "triton.runtime.autotuner": amend_autotuner,
            "torch._inductor.runtime.static_cuda_launcher": amend_static_launcher,
            "torch._inductor.runtime.static_triton_launcher": amend_static_launcher,
            "torch._inductor.runtime.triton_heuristics": amend_heuristics,
            "torch._inductor.runtime.benchmarking": amend_benchmarker,
        }
    )
