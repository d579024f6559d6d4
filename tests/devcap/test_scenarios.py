"""libdevcap's scenarios, as `make demo` runs them."""

import re

import pytest
from support import ROOT, gpufault


@pytest.mark.parametrize("part", ["capability", "dispatch", "compile", "cost", "logic"])
def test_the_scenarios_pass(part):
    done = gpufault("test", "--no-skip", ROOT / "scenarios" / part, status=0)
    assert re.fullmatch(r"\d\d+ passed, 0 failed, 0 skipped", done.stdout.splitlines()[-1])
