"""Values are right on any thread, stream and GPU, and in any kind of memory."""

import concurrent.futures
import copy
import sys

import pytest
import torch
import torch.cuda.comm


def counted(count=3, device="cuda"):
    return torch.arange(count, device=device) + 1.0


def has_claim():
    thread = sys.modules["_gpufault_compute.operators"].thread
    return thread.claim.is_open or thread.claim.launches or thread.calls


def test_many_threads_compute_on_streams_of_two_gpus():
    def work(number):
        with torch.cuda.stream(torch.cuda.Stream(number % 2)):
            weights = torch.ones(8, 8, device=number % 2, requires_grad=True)
            for _ in range(10):
                (weights @ torch.full_like(weights, number)).sum().backward()
            return weights.grad.mean().item()

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == [80 * number for number in range(6)]


def test_a_copy_between_gpus_converts_and_transposes():
    rows = counted(6).view(2, 3)
    assert rows.t().to(1, torch.half).mul(2).tolist() == [[2, 8], [4, 10], [6, 12]]
    assert torch.cuda.comm.reduce_add([counted(), counted(device=1)]).tolist() == [2, 4, 6]


@pytest.mark.filterwarnings("ignore:Attempting to run cuBLAS")
def test_data_parallel_has_the_gradients_of_one_cpu():
    expected, batch = torch.nn.Linear(4, 2), torch.randn(6, 4)
    model = copy.deepcopy(expected).cuda()
    torch.nn.DataParallel(model)(batch.cuda()).square().sum().backward()
    expected(batch).square().sum().backward()
    torch.testing.assert_close(model.weight.grad.cpu(), expected.weight.grad)


def test_forked_workers_feed_pinned_batches():
    loader = torch.utils.data.DataLoader(torch.arange(8.0), 2, num_workers=1, pin_memory=True)
    total = sum(batch.to(0, torch.half, non_blocking=True).square().sum() for batch in loader)
    pinned = total.to("cpu", torch.int32, non_blocking=True)
    torch.cuda.synchronize()
    assert pinned.item() == 140


def test_a_pool_of_the_programs_own_holds_results():
    with torch.cuda.use_mem_pool(torch.cuda.MemPool()):
        doubled = counted() * 2
    assert (doubled + 1).tolist() == [3, 5, 7]


def test_cupy_and_torch_share_memory():
    cupy = pytest.importorskip("cupy")
    array = cupy.from_dlpack(counted())
    torch.as_tensor(array[::2], device="cuda").mul_(2)
    assert array.get().tolist() == [2, 2, 6]


def test_autograd_adds_gradients_in_place_as_on_a_gpu():
    def allocations():
        return torch.cuda.memory_stats()["allocation.all.allocated"]

    leaf = counted().requires_grad_()
    result, gradient = leaf * 2 + leaf * 3, counted()
    before = allocations()
    result.backward(gradient)
    assert allocations() - before == 2


def test_a_recursion_error_closes_the_claim():
    def descend(given):
        descend(given + 1)

    with pytest.raises(RecursionError):
        descend(counted())
    assert not has_claim()


def test_an_interrupt_closes_the_claim(monkeypatch, interrupted):
    monkeypatch.setitem(sys.modules["_gpufault_compute.twins"].TWINS, "aten::cosh", interrupted)
    with pytest.raises(KeyboardInterrupt):
        counted().cosh()
    assert not has_claim()
