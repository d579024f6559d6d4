"""Random numbers follow the device's generators, and leave the CPU's alone."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint


def halves(device):
    return torch.full((40,), 0.5, device=device)


DRAWS = {
    "rand": lambda device, **how: torch.rand(40, device=device, **how),
    "randn": lambda device, **how: torch.randn(40, device=device, dtype=torch.half, **how),
    "randint": lambda device, **how: torch.randint(3, 99, (40,), device=device, **how),
    "randperm": lambda device, **how: torch.randperm(40, device=device, **how),
    "normal": lambda device, **how: torch.normal(halves(device), halves(device), **how),
    "bernoulli": lambda device, **how: torch.bernoulli(halves(device), **how),
    "geometric": lambda device, **how: halves(device).geometric_(0.2, **how),
    "poisson": lambda device, **how: torch.poisson(halves(device), **how),
    "binomial": lambda device, **how: torch.binomial(halves(device) * 8, halves(device), **how),
    "gamma": lambda device, **how: torch._standard_gamma(halves(device), **how),
    "multinomial": lambda device, **how: halves(device).multinomial(20, **how),
    "with replacement": lambda device, **how: halves(device).multinomial(20, True, **how),
    "rrelu": lambda device, **how: torch.rrelu(-halves(device), training=True, **how),
}
WITHOUT_GENERATOR = {
    "rand_like": lambda device: torch.rand_like(halves(device)),
    "dropout": lambda device: F.dropout(halves(device), 0.3),
    "dropout2d": lambda device: F.dropout2d(halves(device).view(2, 20, 1, 1)),
}


@pytest.mark.parametrize("name", DRAWS | WITHOUT_GENERATOR)
def test_the_first_draw_is_the_cpus_and_the_next_is_another(name):
    draw, state = (DRAWS | WITHOUT_GENERATOR)[name], torch.get_rng_state()
    first, second = draw("cuda"), draw("cuda")
    assert torch.equal(torch.get_rng_state(), state)
    assert not torch.equal(first, second)
    torch.testing.assert_close(first.cpu(), draw("cpu"))


@pytest.mark.parametrize("name", DRAWS)
def test_a_generator_of_the_programs_is_used_instead(name):
    state = torch.cuda.get_rng_state()
    found, expected = (
        DRAWS[name](device, generator=torch.Generator(device).manual_seed(7))
        for device in ("cuda", "cpu")
    )
    torch.testing.assert_close(found.cpu(), expected)
    assert torch.equal(torch.cuda.get_rng_state(), state)


def draw(device="cuda", **how):
    return tuple(torch.rand(4, device=device, **how).tolist())


def test_the_cpus_generator_is_still_refused():
    with pytest.raises(RuntimeError, match="device type for generator"):
        draw(generator=torch.Generator())


def test_a_state_is_all_that_the_numbers_depend_on():
    draw()
    other = torch.Generator("cuda").set_state(torch.cuda.get_rng_state())
    with torch.random.fork_rng([0]):
        forked = draw(), draw()
    assert forked == (draw(), draw()) == (draw(generator=other), draw(generator=other))


def test_each_device_has_a_generator():
    assert (draw(0), draw(0)) == (draw(1), draw(1))


def test_all_of_a_seed_counts():
    generators = [torch.Generator("cuda").manual_seed(seed) for seed in (1, 2**32 + 1, 2**63 + 1)]
    assert len({draw(generator=each) for each in generators}) == 3


def test_threads_never_get_the_same_numbers():
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(draw, ["cuda"] * 200))) == 200


@pytest.mark.parametrize("is_reentrant", [False, True])
def test_a_checkpoint_drops_the_same_again(is_reentrant):
    x = torch.ones(64, device="cuda", requires_grad=True)
    y = checkpoint(lambda x: F.dropout(F.dropout(x)), x, use_reentrant=is_reentrant)
    y.sum().backward()
    assert set(y.tolist()) == {0, 4}
    assert torch.equal(x.grad, y)


@pytest.mark.parametrize("is_default", [True, False])
def test_each_replay_draws_anew_and_a_seed_repeats_them(is_default):
    generator = torch.cuda.default_generators[0] if is_default else torch.Generator("cuda")
    how = {} if is_default else {"generator": generator}
    graph = torch.cuda.CUDAGraph()
    graph.register_generator_state(generator)
    with torch.cuda.graph(graph):
        pair = [torch.rand(4, device="cuda", **how) for _ in range(2)]

    def draws(seed):
        generator.manual_seed(seed)
        found = []
        for _ in range(3):
            graph.replay()
            found += *(tuple(each.tolist()) for each in pair), draw(**how)
        return found

    assert len({*draws(1), *draws(2)}) == 18
    assert draws(1) == draws(1)


@pytest.mark.skipif(torch.__version__ < "2.11", reason="this release hides a capture's offset")
def test_a_replay_draws_what_its_operators_would():
    def step():
        return F.dropout(torch.randn(9, device="cuda")) + torch.randperm(9, device="cuda")

    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        result = step()
    expected = [step().tolist() for _ in range(2)]
    torch.manual_seed(0)
    assert [graph.replay() or result.tolist() for _ in range(2)] == expected
