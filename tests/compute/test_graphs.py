"""A graph's operators are computed at each replay, and never when they are captured."""

import copy
import gc
import os
import sys
import threading

import pytest
import torch


def captured(function, **options):
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), **options):
        result = function()
    return graph, result


def network():
    return torch.nn.Sequential(torch.nn.Linear(6, 8), torch.nn.Tanh(), torch.nn.Linear(8, 2))


def jobs():
    kind = sys.modules["_gpufault_compute.values"].Job
    return sum(type(each) is kind for each in gc.get_objects())


def test_nothing_is_computed_until_a_replay():
    count = torch.zeros(2, device="cuda")
    graph, doubled = captured(lambda: count.add_(1) * 2)
    assert count.tolist() == [0, 0]
    for _ in range(3):
        graph.replay()
    assert (count.tolist(), doubled.tolist()) == ([3, 3], [6, 6])


def test_a_scalar_of_the_cpu_is_fixed_at_capture():
    ones, factor = torch.ones(2, device="cuda"), torch.tensor(3.0)
    graph, (product, whole) = captured(lambda: (ones * factor, ones.int() * 2.5))
    factor.fill_(7)
    graph.replay()
    assert (product.tolist(), whole.tolist()) == ([3, 3], [2.5, 2.5])


def test_pinned_memory_is_read_and_written_at_each_replay():
    given, taken = torch.zeros(3).pin_memory(), torch.zeros(3, dtype=torch.float64).pin_memory()
    graph, _ = captured(lambda: taken.copy_(given.cuda(non_blocking=True) + 1, non_blocking=True))
    given.fill_(4)
    graph.replay()
    torch.cuda.synchronize()
    assert taken.tolist() == [5, 5, 5]


def test_side_streams_join_a_capture():
    given, side = torch.ones(3, device="cuda"), torch.cuda.Stream()

    def branches():
        start = given + 1
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            left = start * 10
        right = start * start
        torch.cuda.current_stream().wait_stream(side)
        return left + right

    graph, result = captured(branches)
    given.fill_(2)
    graph.replay()
    assert result.tolist() == [39] * 3


def test_graphs_share_a_pool_and_another_thread_replays_them():
    given = torch.ones(3, device="cuda")
    first, middle = captured(lambda: (given + 1) * 2 + 1)
    second, last = captured(lambda: (middle - 1) * 3, pool=first.pool())
    given.fill_(4)
    thread = threading.Thread(target=lambda: (first.replay(), second.replay()))
    thread.start()
    thread.join()
    assert last.tolist() == [30] * 3


@pytest.mark.parametrize("kind", [{"foreach": True}, {"fused": True}], ids=str)
def test_a_whole_training_step_is_replayed(kind):
    expected, batches = network(), torch.randn(4, 5, 6)
    model, batch = copy.deepcopy(expected).cuda(), batches[0].cuda()

    def step(model, optimizer, batch):
        optimizer.zero_grad()
        loss = model(batch).square().mean()
        loss.backward()
        optimizer.step()
        return loss.detach()

    optimizer = torch.optim.Adam(expected.parameters(), lr=0.1)
    wanted = [step(expected, optimizer, each).item() for each in batches]
    optimizer = torch.optim.Adam(model.parameters(), lr=0.1, capturable=True, **kind)
    with torch.cuda.stream(torch.cuda.Stream()):
        losses = [step(model, optimizer, batch).item()]
    graph, loss = captured(lambda: step(model, optimizer, batch))
    for each in batches[1:]:
        batch.copy_(each)
        graph.replay()
        losses.append(loss.item())
    assert losses == pytest.approx(wanted, rel=1e-4)


def test_graphed_callables_go_forward_and_back():
    expected, batch = network(), torch.randn(5, 6)
    model = copy.deepcopy(expected).cuda()
    torch.cuda.make_graphed_callables(model, (torch.zeros(5, 6, device="cuda"),))
    model(batch.cuda()).sum().backward()
    expected(batch).sum().backward()
    for ours, theirs in zip(model.parameters(), expected.parameters()):
        torch.testing.assert_close(ours.grad.cpu(), theirs.grad)


def test_jobs_end_with_their_graph():
    given, before = torch.ones(3, device="cuda"), jobs()
    graph, _ = captured(lambda: given + 1)
    assert jobs() > before
    graph.reset()
    assert jobs() <= before


def test_an_interrupt_in_a_replay_reaches_the_program(monkeypatch, interrupted):
    monkeypatch.setitem(sys.modules["_gpufault_compute.twins"].TWINS, "aten::sin", interrupted)
    given = torch.ones(3, device="cuda")
    graph, _ = captured(lambda: given.sin() + 1)
    with pytest.raises(KeyboardInterrupt):
        graph.replay()
        os.getpid()
