"""Marked tests that are forked after the import of the real torch."""

from plugin_support import QUIET_HEADER, Suite
from support import CACHE

SOURCE = """
    import numpy.random, torch

    class Graphs:
        cache = None

        def __del__(self, abort=os.abort):
            abort()

    @on("h100", "t4:count=2")
    def test_own_machine_and_seeds(gpufault):
        assert torch.cuda.device_count() == {"h100": 1, "t4:count=2": 2}[gpufault.gpu]
        assert torch.cuda.memory_allocated() == 0
        Graphs.kept = torch.empty(1, device="cuda")
        open(f"seen-{torch.rand(1, dtype=torch.float64).item()}", "x").close()
        open(f"seen-{numpy.random.random()}", "x").close()

    @on("h100")
    def test_crash_at_exit():
        Graphs.cache = Graphs()
"""


def test_forks_have_their_own_machine_seeds_and_exit(tmp_path):
    suite = Suite(tmp_path, CACHE / "envs/torch/bin/python")
    suite.write(SOURCE, header=QUIET_HEADER)
    assert list(suite.run(status=1).values()) == ["passed", "passed", "failure"]
    assert suite.text("test_crash_at_exit[h100]") == "crashed with SIGABRT on h100, after the test"
    assert (suite.starts(), suite.reasons()) == (1, [])
