"""A fixed sample of PyTorch's OpInfo database. slow/test_whole_opinfo.py has all of it."""

import random

import opinfo
import pytest

COMPUTED = [op for op in opinfo.operators() if not op.name.startswith("jiterator")]


@pytest.mark.parametrize("check", ["forward", "backward"])
def test_operators_match_the_cpu(check):
    found = opinfo.survey(random.Random(check).sample(COMPUTED, 12), check, limit=2)
    assert found["match"]
    assert set(found) <= {"match", "undefined"}
