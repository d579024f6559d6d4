"""Holds the GPU against the CPU over PyTorch's OpInfo database. Run it under --compute:

    gpufault run --compute --allow skipped-kernel -- python opinfo.py [CHECK...] [--dtype T] [-k RE]

An operator gets the last of these verdicts that any of its samples has.

undefined   the CPU gives no answer to compare: the result is uninitialised, the CPU drew random
            numbers for it, or the CPU refuses the call. It is known, and has the CPU's shape if any
match       every result is known, and close to the CPU's
finding     a result is marked as not computed, so reading it fails the run
error       only the GPU raises
wrong       a result is known and differs: the silent failure that there must never be
"""

import argparse
import collections
import random
import re
import sys
import warnings
from unittest import mock

import torch
from _gpufault_compute.device import Place, core
from torch.testing._internal import common_methods_invocations as database
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

# Importing the database forbids this, for the other tests too.
setattr(torch.backends, "__allow_nonbracketed_mutation_flag", True)

VERDICTS = ["undefined", "match", "finding", "error", "wrong"]
UNINITIALISED = re.compile(r"(new_)?empty")
SUMS = re.compile("conv|embedding|pool|grid_sample|fold|_norm|index_put|getitem")  # in float32
ELEMENTWISE = database.UnaryUfuncInfo, database.BinaryUfuncInfo
TOLERANCES = {torch.float16: 1e-2, torch.bfloat16: 5e-2, torch.complex32: 1e-2}


def tensors(value):
    return [each for each in tree_leaves(value) if isinstance(each, torch.Tensor)]


def moved(value, source, target):
    """A copy of what is on one device for another, with each tensor's place in its storage."""

    def move(each):
        if isinstance(each, (str, torch.device)) and str(each).startswith(source):
            return target
        if not isinstance(each, torch.Tensor) or each.device.type != source:
            return each.clone() if isinstance(each, torch.Tensor) else each
        if each.layout != torch.strided or each.is_conj() or each.is_neg():
            copy = each.detach().to(target, copy=True)
        else:
            whole = each.new_empty(0).set_(each.untyped_storage()).to(target, copy=True)
            copy = whole.as_strided(each.shape, each.stride(), each.storage_offset()).detach()
        return copy.requires_grad_(each.requires_grad)

    return tree_map(lambda each: each if type(each) is torch.Size else move(each), value,
                    is_leaf=lambda each: type(each) is torch.Size)  # fmt: skip


def forward(op, args, kwargs):
    return op(*args, **kwargs)


def gradients(results, inputs, **options):
    results = [each for each in tensors(results) if each.requires_grad]
    results = [each.to_dense() for each in results]
    weights = [
        torch.linspace(0.5, 1.5, each.numel()).view(each.shape).to(each.device, each.dtype)
        for each in results
    ]
    inputs = [each for each in tensors(inputs) if each.requires_grad]
    if not results or not inputs:
        return []
    return torch.autograd.grad(results, inputs, weights, allow_unused=True, **options)


def backward(op, args, kwargs):
    return gradients(op(*args, **kwargs), (args, kwargs))


def twice(op, args, kwargs):
    first = gradients(op(*args, **kwargs), (args, kwargs), create_graph=True)
    return gradients(first, (args, kwargs))


def in_place(op, args, kwargs):
    op.inplace_variant(*args, **kwargs)
    return args[0]


def into(make):
    def check(op, args, kwargs):
        out = tree_map(lambda result: make(result, args[0]), op(*args, **kwargs))
        op(*args, **kwargs, out=tuple(out) if isinstance(out, tuple) else out)
        return out

    return check


def spread(tensor):
    if not isinstance(tensor, torch.Tensor) or tensor.layout != torch.strided:
        return tensor
    return tensor.new_zeros(*tensor.shape, 2)[..., 1].copy_(tensor)


def channels_last(tensor):
    is_image = isinstance(tensor, torch.Tensor) and tensor.dim() == 4 and not tensor.is_sparse
    return tensor.contiguous(memory_format=torch.channels_last) if is_image else tensor


def lazy(tensor):
    if not isinstance(tensor, torch.Tensor) or tensor.layout != torch.strided:
        return tensor
    if tensor.is_complex():
        return tensor.conj_physical().conj()
    return tensor.neg()._neg_view() if tensor.is_floating_point() else tensor


def laid_out(change, check=forward):
    return lambda op, args, kwargs: check(op, [*map(change, args)], kwargs)


def deterministic(op, args, kwargs):
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        return op(*args, **kwargs)
    finally:
        torch.use_deterministic_algorithms(False)


def onto_input(op, args, kwargs):
    if (result := op(*args, **kwargs)).shape != args[0].shape or result.dtype != args[0].dtype:
        raise ValueError("the result does not fit")
    return op(*args, **kwargs, out=args[0])


def as_sparse(layout):
    def check(op, args, kwargs):
        first, *others = args
        if isinstance(op, database.BinaryUfuncInfo):
            others[0] = others[0].to_sparse(layout=layout)
        return op(first.to_sparse(layout=layout), *others, **kwargs)

    return check


def batched(op, args, kwargs):
    return torch.vmap(lambda first: op(first, *args[1:], **kwargs))(torch.stack([args[0]] * 2))


# What each check does with a sample, and which operators it is for.
CHECKS = {
    "forward": (forward, lambda op: True),
    "backward": (backward, lambda op: op.supports_autograd),
    "twice": (twice, lambda op: op.supports_autograd and op.supports_gradgrad),
    "in-place": (in_place, lambda op: op.inplace_variant),
    "strided-in-place": (laid_out(spread, in_place), lambda op: op.inplace_variant),
    "out": (into(lambda result, _: result.new_empty(0)), lambda op: op.supports_out),
    "strided-out": (
        into(lambda result, _: spread(torch.zeros_like(result))),
        lambda op: op.supports_out,
    ),
    "aliased-out": (onto_input, lambda op: isinstance(op, ELEMENTWISE) and op.supports_out),
    "coo": (as_sparse(torch.sparse_coo), lambda op: op.supports_sparse),
    "csr": (as_sparse(torch.sparse_csr), lambda op: op.supports_sparse_csr),
    "strided": (laid_out(spread), lambda op: "as_strided" not in op.name),
    "channels-last": (laid_out(channels_last), lambda op: op.name.startswith(("nn.", "native"))),
    "lazy": (laid_out(lazy), lambda op: "as_strided" not in op.name),
    "deterministic": (deterministic, lambda op: True),
    "vmap": (batched, lambda op: True),
}


class Draws(TorchDispatchMode):
    """Notices whether any operator advances the CPU's generator."""

    has_drawn = False

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        before = torch.get_rng_state()
        result = function(*args, **(kwargs or {}))
        self.has_drawn |= not torch.equal(before, torch.get_rng_state())
        return result


def is_known(tensor):
    if tensor.layout == torch.sparse_coo:
        return is_known(tensor._indices()) and is_known(tensor._values())
    if tensor.layout != torch.strided:
        return is_known(tensor.values())
    if not tensor.is_cuda or tensor._is_zerotensor() or Place.of(tensor).is_known():
        return True
    return Place.of(tensor.contiguous()).is_known()


def difference(found, expected, dtype, values=True):
    found, expected = tree_leaves(found), tree_leaves(expected)
    tolerance = TOLERANCES.get(dtype, 1e-4)
    try:
        for ours, theirs in zip(found, expected, strict=True):
            if not isinstance(theirs, torch.Tensor):
                assert not values or ours == theirs or (ours != ours and theirs != theirs)
            elif len(expected) == 3 and ours.dim() == 1 and theirs.shape == (0,):
                pass  # Outside training only CUDA's batch norm gives its statistics.
            elif len(expected) > 2 and dtype.itemsize == 2 and ours.dtype == torch.float32:
                # CUDA's norms keep their statistics in float.
                assert not values or not difference(ours, theirs.float(), dtype)
            elif values:
                inexact = theirs.is_floating_point() or theirs.is_complex()
                slack = tolerance * inexact
                torch.testing.assert_close(
                    ours.cpu(), theirs.cpu(), rtol=slack, atol=slack, equal_nan=True
                )
            else:
                assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    except (AssertionError, ValueError, AttributeError) as error:
        return " ".join(str(error).split())[:200] or "differs"
    return None


def in_float32(check, dtype):
    """The same check, rounded only at its end."""

    def cast(value, source, target):
        def one(each):
            if not isinstance(each, torch.Tensor) or each.dtype != source:
                return each
            return each.detach().to(target).requires_grad_(each.requires_grad)

        return tree_map(one, value)

    def wide(op, *arguments):
        def rounded(*args, **kwargs):  # so that gradients start from the same values
            results = op(*args, **kwargs)
            return tree_map(lambda y: y.to(dtype) if y.is_floating_point() else y, results)

        return cast(check(rounded, *cast(arguments, dtype, torch.float32)), torch.float32, dtype)

    return wide


def judge(op, check, sample, source, dtype):
    """The verdict on one sample, and why; or None if neither device takes it."""

    def on(device, check=check):
        args, kwargs = moved(([sample.input, *sample.args], sample.kwargs), source, device)
        return check(op, args, kwargs)

    try:
        expected, refusal = on("cpu"), None
    except Exception as error:
        expected, refusal = None, error
    with (
        mock.patch.object(core, "compute_report") as report,
        mock.patch.object(core, "compute_blame", wraps=core.compute_blame) as blame,
    ):
        try:
            found = on("cuda")
        except Exception as error:
            is_for_cpu = re.search("Could not run .* the '\\w*CUDA' backend", str(error))
            return None if refusal or is_for_cpu else ("error", repr(error)[:200])
    is_uninitialised = UNINITIALISED.match(op.name)
    if report.called or not (is_uninitialised or all(map(is_known, tensors(found)))):
        return "finding", str(blame.call_args.args[0] if blame.called else "a launch of no claim")
    if refusal:
        return "undefined", f"the CPU refuses: {refusal!r}"[:200]
    why = difference(found, expected, dtype, not is_uninitialised)
    is_narrow = dtype in (torch.float16, torch.bfloat16)
    if why and is_narrow and check in (forward, backward) and SUMS.search(op.name):
        why = difference(found, on("cpu", in_float32(check, dtype)), dtype) and why
    if not why:
        return ("undefined", "uninitialised") if is_uninitialised else ("match", "")
    with Draws() as draws:
        on("cpu")
    if draws.has_drawn and not difference(found, expected, dtype, values=False):
        return "undefined", "random"
    return "wrong", why


def refusals(op):
    for case in op.error_inputs("cuda"):
        sample = case.sample_input
        if op.name.startswith("__r") and not isinstance(sample.input, torch.Tensor):
            continue  # A method with a number for `self`.
        try:
            op(sample.input, *sample.args, **sample.kwargs)
            yield "wrong", f"does not raise {case.error_regex!r}"
        except Exception as error:
            fits = isinstance(error, case.error_type) and re.search(case.error_regex, str(error))
            yield ("match", "") if fits else ("error", repr(error)[:200])


def worst(verdicts):
    return max(filter(None, verdicts), key=lambda each: VERDICTS.index(each[0]), default=None)


def verdict(op, name, dtype=torch.float32, source="cuda", limit=None):
    """The worst over an operator's samples, or None if the check is not for it."""
    if name == "errors":
        is_broken = any(getattr(each, "test_name", "") == "test_errors" for each in op.decorators)
        return worst(refusals(op)) if op.error_inputs_func and not is_broken else None
    check, applies = CHECKS[name]
    needs_grad = check in (backward, twice)
    types = op.supported_backward_dtypes("cuda") if needs_grad else op.supported_dtypes("cuda")
    if not applies(op) or dtype not in types:
        return None
    torch.manual_seed(0)
    samples = list(op.sample_inputs(source, dtype, requires_grad=needs_grad))
    if limit and len(samples) > limit:
        samples = random.Random(0).sample(samples, limit)
    return worst(judge(op, check, sample, source, dtype) for sample in samples)


def survey(ops, name, **options):
    """Prints what does not match, and the counts. Returns the operators of each verdict."""
    found = collections.defaultdict(list)
    for op in ops:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                outcome = verdict(op, name, **options)
            except Exception as error:
                outcome = "error", f"in making samples: {error!r}"[:200]
        if outcome:
            found[outcome[0]].append(op.full_name)
            if outcome[0] != "match":
                print(f"  {outcome[0]:9} {op.full_name}: {outcome[1]}", flush=True)
    print(
        name, *options.values(), {each: len(found.get(each, ())) for each in VERDICTS}, flush=True
    )
    return found


class Module:
    """A ModuleInfo as an operator, whose inputs are the module's state and then its own."""

    def __init__(self, info, is_training):
        self.info, self.is_training = info, is_training
        self.name = self.full_name = info.name + ".train" * is_training
        # cuDNN refuses to go back through an RNN that is not training.
        self.supports_autograd = is_training or not issubclass(info.module_cls, torch.nn.RNNBase)

    def supported_dtypes(self, device):
        return self.info.supported_dtypes(device)

    supported_backward_dtypes = supported_dtypes

    def sample_inputs(self, device, dtype, requires_grad):
        options = {"dtype": dtype, "requires_grad": requires_grad, "training": self.is_training}
        for case in self.info.module_inputs_func(self.info, device=device, **options):
            if call := case.forward_input:
                made = case.constructor_input
                module = self.info.module_cls(*made.args, **made.kwargs).to(device, dtype)
                state = dict([*module.named_parameters(), *module.named_buffers()])
                module.train(self.is_training)
                yield database.SampleInput(state, args=(module, call.args, call.kwargs))

    def __call__(self, state, module, args, kwargs):
        return torch.func.functional_call(module, state, tuple(args), kwargs), state


def operators(kind=None):
    if kind == "modules":
        from torch.testing._internal.common_modules import module_db

        return [Module(info, is_training) for info in module_db for is_training in (False, True)]
    if kind == "foreach":
        kinds = "unary", "binary", "pointwise", "reduce", "other"
        return [op for each in kinds for op in getattr(database, f"foreach_{each}_op_db")]
    return database.op_db


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("checks", nargs="*", default=["forward", "backward"])
    parser.add_argument("-k", default="", help="a pattern for the operators' names")
    parser.add_argument("--dtype", default="float32", help="several, with commas")
    parser.add_argument("--source", default="cuda", help="the device that makes the samples")
    parser.add_argument("--limit", type=int, help="of samples for each operator")
    parser.add_argument("--of", choices=["operators", "foreach", "modules"])
    options = parser.parse_args()
    ops = [op for op in operators(options.of) if re.search(options.k, op.full_name)]
    surveys = [
        survey(ops, name, dtype=getattr(torch, dtype), source=options.source, limit=options.limit)
        for name in options.checks
        for dtype in options.dtype.split(",")
    ]
    return any(found["wrong"] for found in surveys)


if __name__ == "__main__":
    sys.exit(main())
