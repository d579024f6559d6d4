"""All of PyTorch's OpInfo database, and its foreach operators and modules. See ../opinfo.py."""

import opinfo
import pytest
import torch

# The jiterator compiles the program's own C++, which the CPU cannot run: its five are findings.
COMPUTED = [op for op in opinfo.operators() if not op.name.startswith("jiterator")]
REFUSED = {
    "twice": ["nn.functional.scaled_dot_product_attention"],  # by autograd, for CUDA's backends
    "strided-out": ["native_batch_norm", "_native_batch_norm_legit"],  # by the CUDA code
    "deterministic": ["scatter_add"],  # by the CUDA code, without dimensions
    "channels-last": ["nn.functional.max_pool3d"],  # by the CPU's, without a batch: a finding
    "errors": ["histogramdd"],  # which CUDA lacks
}


def holds(ops, check, **options):
    found = opinfo.survey(ops, check, **options)
    assert found["match"]
    assert set(found) <= {"match", "undefined"}
    return found


@pytest.mark.parametrize(("check", "target"), [("forward", 0.99), ("backward", 0.97)])
def test_every_sample_in_float32(check, target):
    """What cannot be compared counts against the target, except for uninitialised memory."""
    ops = [op for op in opinfo.operators() if not opinfo.UNINITIALISED.match(op.name)]
    lacking = [op for op in ops if op not in COMPUTED and check == "forward"]
    found = holds([op for op in ops if op in COMPUTED], check)
    assert len(found["match"]) >= target * (sum(map(len, found.values())) + len(lacking))


@pytest.mark.parametrize("check", [*opinfo.CHECKS, "errors"][2:])
def test_other_ways_to_call(check):
    holds([op for op in COMPUTED if op.name not in REFUSED.get(check, ())], check, limit=2)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64", "int64", "bool", "complex64"])
def test_other_types(dtype):
    holds(COMPUTED, "forward", dtype=getattr(torch, dtype), limit=2)


@pytest.mark.parametrize("kind", ["foreach", "modules"])
@pytest.mark.parametrize("check", ["forward", "backward"])
def test_other_databases(kind, check):
    holds(opinfo.operators(kind), check, limit=3)
