"""Each of these starts a Python of its own, which is under --compute as this one is."""

import subprocess
import sys

import pytest
import torch

AT_EXIT = """\
import atexit, os
atexit.register(lambda: print((ones + 1).tolist(), flush=True))
import torch

class Last:
    def __del__(self, write=os.write):
        write(1, str(self.ones.softmax(0).tolist()).encode())

last = Last()
ones = last.ones = torch.ones(2, device="cuda")
"""


def double(given, queue):
    queue.put(given.mul_(2) + 1)
    queue.join()


def test_operators_are_computed_while_the_interpreter_ends():
    done = subprocess.run([sys.executable, "-c", AT_EXIT], capture_output=True, check=True)
    assert done.stdout == b"[2.0, 2.0]\n[0.5, 0.5]"


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_processes_share_computed_tensors(method):
    context = torch.multiprocessing.get_context(method)
    given, queue = torch.arange(3, device="cuda") + 1, context.JoinableQueue()
    child = context.Process(target=double, args=(given, queue), daemon=True)
    child.start()
    assert (queue.get(timeout=120) * given).tolist() == [6, 20, 42]
    queue.task_done()
    child.join()
    assert child.exitcode == 0
