"""Triton's kernels in runs of their own: those that end in a finding, and triton.yaml."""

import json
import re
import sys
from pathlib import Path

import pytest
from scenario_support import reported, write

HERE = Path(__file__).parent

FOUND = {
    "assembly[(1,)](x)": r"assembly \(s.yaml:1, it has the assembly brev",
    "y = ones(4); assembly[(1,)](y); copy[(1,)](y, x, 4)": "assembly .*brev",
    "copy[(1,)](ones(8), x, 8)": "copy .*it writes out of bounds",
    "copy[(1,)](ones(2), x, 4)": "copy .*it reads out of bounds",
    "follow[(1,)](torch.tensor([id(x)]).cuda())": "follow .*it writes out of bounds",
    "barrier[(2,)](x.zero_())": "barrier .*a program waits for a later one",
    "x = torch.cuda.jiterator._create_jit_fn('template <class T> T f(T a) { return a; }')(x)": "f_",
    "f = torch.compile(lambda x: x + 1, options={'cpp_wrapper': True}); x = f(f(x))": "triton_poi",
}


@pytest.mark.parametrize("code", FOUND)
def test_a_kernel_that_cannot_be_computed_is_a_finding_that_says_why(tmp_path, code):
    steps = [{"python": each} for each in ("x = ones(4)", code, "x.tolist()")]
    setup = f"import sys; sys.path.append({str(HERE)!r}); from triton_cases import *"
    scenario = {"name": "c", "gpu": "h100", "compute": True, "timeout": 300}
    write(tmp_path, json.dumps({**scenario, "setup": setup, "steps": steps}))
    (case,) = reported(tmp_path, "test", "--python", sys.executable, "s.yaml", timeout=300).cases
    assert re.search(f"skipped-kernel: .* kernel {FOUND[code]}", case["message"])


def test_faults_other_machines_and_warm_caches(tmp_path):
    ran = reported(tmp_path, "test", "--python", sys.executable, HERE / "triton.yaml", timeout=900)
    assert {case["outcome"] for case in ran.cases} == {"passed"}, ran.cases
