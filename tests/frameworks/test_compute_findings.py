"""Under --compute, what was not computed fails the run, which names the operator and the line."""

import json
import re
import sys

import pytest
from scenario_support import reported, write
from support import gpufault

PROGRAM = """\
import threading
import torch

SOURCE = 'extern "C" __global__ void double_all(float *x) { x[threadIdx.x] *= 2; }'

def launch(x):
    torch.cuda._compile_kernel(SOURCE, "double_all")(block=(4, 1, 1), args=[x])

@torch.library.custom_op("extension::double", mutates_args=())
def double(x: torch.Tensor) -> torch.Tensor:
    launch(x := x.clone())
    return x

def ones(*shape):
    return torch.ones(shape or 4, dtype=torch.int32, device="cuda")

def quotient():
    return ones() // 0

def in_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()

def replayed(function):
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        result = function()
    graph.replay()
    return result
"""

STREAMS = """\
import torch.distributed as dist
from program import *

def rank(number):
    torch.cuda.set_device(number)
    dist.init_process_group("nccl", "file://" + __file__ + ".store", world_size=2, rank=number)
    dist.all_reduce(x := quotient() if number else ones())
    x.add_(1).cpu() if number == 0 else torch.cuda.synchronize()
    dist.destroy_process_group()

def reduced():
    torch.multiprocessing.start_processes(rank, nprocs=2, start_method="fork")

def sharer(number, queue):
    if number:
        queue.put(quotient())
        queue.join()
    else:
        queue.get().add(1).cpu()
        queue.task_done()

def shared():
    queue = torch.multiprocessing.get_context("fork").JoinableQueue()
    torch.multiprocessing.start_processes(sharer, [queue], 2, start_method="fork")

def replayed_after_a_free():
    x = ones(1 << 20)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        x.neg_()
    del x
    torch.cuda.empty_cache()
    graph.replay()
"""

KERNEL = r"kernel double_all \(program.py:7\)"
CUSTOM = r"kernel double_all \(extension::double, program.py:7\)"
QUOTIENT = r"kernel aten::floor_divide \(program.py:18, ZeroDivisionError\)"

FOUND = {
    "import streams; streams.reduced()": QUOTIENT,
    "import streams; streams.shared()": QUOTIENT,
    "import streams; streams.replayed_after_a_free()": r"kernel aten::neg_ .* has been freed\)",
    "x = ones(2, 2).float(); s = x.to_sparse_csr(); s @ x; replayed(lambda: s @ x).cpu()": (
        r"kernel aten::.* which a graph cannot compute\)"
    ),
    "launch(x := ones()); x.cpu()": KERNEL,
    "double(ones()).cpu()": CUSTOM,
    "(double(ones()) + 1).float().sum().item()": CUSTOM,
    "in_thread(lambda: double(ones()).tolist())": CUSTOM,
    "x = ones(); in_thread(lambda: launch(x.add_(1))); x.sum().item()": KERNEL,
    "x = double(ones()); replayed(lambda: x + 1).cpu()": CUSTOM,
    "quotient().cpu()": QUOTIENT,
    "x, two = ones(16, 16).to(torch.float8_e4m3fn), ones(1) * 2.0; "
    "torch._scaled_mm(x, x.T, two, two, None, two).float().cpu()": r"kernel aten::_scaled_mm.*",
    "quotient().nonzero()": QUOTIENT,
    "torch._assert_async(quotient()[0] == 0)": QUOTIENT,
    "torch._assert_async(quotient()[0] != 0)": QUOTIENT,
    "ones()[quotient() > 0]": QUOTIENT,
    "torch.equal(quotient(), ones())": QUOTIENT,
    "torch.cat([ones(), quotient()]).cpu()": QUOTIENT,
    "torch.cat([ones(), quotient()]).sort().values.cpu()": QUOTIENT,
    "ones().add_(quotient()).cpu()": QUOTIENT,
    "x = quotient(); x.add_(1); x.cpu()": QUOTIENT,
    "x = quotient(); x[::2] = 1; x.cpu()": QUOTIENT,
    "x = quotient(); x[:2] = 1; x.cpu()": QUOTIENT,
    "x = quotient(); torch.add(x, 1, out=x); x.cpu()": QUOTIENT,
    "x = ones(); torch._foreach_add_([x], [quotient()]); x.cpu()": QUOTIENT,
    "torch.empty(4).copy_(quotient())": QUOTIENT,
    "torch.empty(8)[::2].copy_(quotient().double())": QUOTIENT,
    "ones().float().mul(quotient()[0]).cpu()": QUOTIENT,
    "w = ones().float().requires_grad_(); w.backward(w * quotient()); w.grad.cpu()": QUOTIENT,
    "torch.rand(1 << 39, device=0)[0].item()": r"kernel aten::rand .*the host's memory\)",
}

# Each gives four twos.
CLEAN = [
    "double(ones()); ones() + 1",
    "x = double(ones()); x.fill_(2)",
    "x = double(ones()); x.copy_(ones().float() * 2)",
    "x = double(ones()); torch.add(ones(), 1, out=x)",
    "x = double(ones()); torch.zeros_like(x) + torch.ones_like(x) + x.new_ones(4)",
    "x = ones(); quotient(); x + 1",
    "x = quotient(); x[:2] = 2; x[:2].repeat(2)",
    "x = ones(); torch.cuda._sleep(9); x + 1",
    "for _ in range(2): torch.rand(1 << 39, device=0)\nones() + 1",  # One must be freed.
]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    (folder / "program.py").write_text(PROGRAM)
    (folder / "streams.py").write_text(STREAMS)
    shared = {"gpu": "h100:memory=3TiB:count=2", "compute": True, "setup": "from program import *"}
    steps = [{"python": code + "; None"} for code in FOUND]
    steps += [{"python": code, "returns": [2] * 4} for code in CLEAN]
    texts = [json.dumps({"name": f"c{n}", "steps": [s], **shared}) for n, s in enumerate(steps)]
    write(folder, "\n---\n".join(texts))
    ran = reported(folder, "test", "--python", sys.executable, "s.yaml")
    by_name = {case["name"]: case for case in ran.cases}
    return {code: by_name[f"c{number}"] for number, code in enumerate([*FOUND, *CLEAN])}


@pytest.mark.parametrize("code", FOUND)
def test_reading_what_follows_from_an_uncomputed_result_is_a_finding(cases, code):
    assert cases[code]["outcome"] == "error"
    expected = f"skipped-kernel: .* {FOUND[code]} .*; read at (s.yaml|streams.py)"
    assert re.search(expected, cases[code]["message"])


@pytest.mark.parametrize("code", CLEAN)
def test_what_does_not_follow_from_it_is_right(cases, code):
    assert cases[code]["outcome"] == "passed", cases[code]["message"]


def test_a_childs_finding_fails_a_command_that_exits_with_zero(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM + "double(ones()).cpu()\n")
    child = f"import subprocess; subprocess.run([{sys.executable!r}, 'program.py'], check=True)"
    done = gpufault(
        "run", "--gpu", "h100", "--compute", "--", sys.executable, "-c", child, cwd=tmp_path
    )
    assert done.returncode != 0
    assert re.search(f"error: skipped-kernel: .* {CUSTOM} .*; read at program.py:30", done.stderr)
