"""Dense operators whose CUDA code does not simply leave one call to the CPU's."""

import warnings

import pytest
import torch
from torch.nn import functional
from torch.utils.flop_counter import FlopCounterMode

aten = torch.ops.aten


def with_gradient(function):
    def both(x, *others):
        y = function(x := x.detach().requires_grad_(), *others)
        return y, torch.autograd.grad(y.square().sum(), x)

    return both


@pytest.mark.parametrize(
    "function",
    [
        torch.nonzero,
        torch.bincount,
        torch.mode,
        lambda x: x[x > 1],
        lambda x: x.unique(return_inverse=True, return_counts=True),
        lambda x: x.unique_consecutive(return_counts=True),
        lambda x: x.view(4, 2).unique(dim=0),
        lambda x: x.repeat_interleave(x),
        lambda x: (x if x.is_cuda else x.float()).histc(3).long(),
        lambda x: torch.nonzero(x, out=x.new_empty(0)),
        lambda x: torch.masked_select(x, x > 1, out=x.new_empty(0)),
        lambda x: torch.matrix_exp(x.view(2, 2, 2) / 3),
    ],
)
def test_a_step_may_depend_on_values(same_as_cpu, function):
    same_as_cpu(function, torch.tensor([3, 0, 3, 0, 1, 1, 0, 5]))


@pytest.mark.filterwarnings("error")
def test_an_out_of_the_right_shape_keeps_its_strides():
    whole = torch.full((2, 2), 9, device="cuda")
    torch.nonzero(torch.tensor([0, 1, 1], device="cuda"), out=whole[:, :1])
    assert whole.tolist() == [[1, 9], [2, 9]]


def test_a_result_of_the_twins_shape_comes_from_the_allocator():
    x = torch.ones(1024, device="cuda")
    before = torch.cuda.memory_allocated()
    found = x.nonzero()
    assert torch.cuda.memory_allocated() - before == found.nbytes == 8192


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x.long().flatten().bincount(), "non-negative"),
        (torch.linalg.cholesky, "not positive-definite"),
        (torch.linalg.inv, "singular"),
        (lambda x: torch.nonzero(x, out=x.clone()), "Long"),
        (lambda x: x.long() @ x.long(), "not implemented for 'Long'"),
    ],
)
def test_bad_values_and_arguments_are_still_refused(function, message):
    with pytest.raises(RuntimeError, match=message):
        function(-torch.ones(2, 2, device="cuda"))


@pytest.mark.parametrize("dtype", [torch.int32, torch.float16])
def test_a_number_that_the_real_code_puts_on_the_gpu(same_as_cpu, dtype):
    same_as_cpu(
        lambda x: (
            2**x,
            1.5**x,
            torch.searchsorted(x, 2.5),
            torch.bucketize(2, x),
            torch.isin(2, x),
        ),
        torch.arange(4, dtype=dtype),
    )


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_a_type_that_the_cpu_lacks_is_computed_in_a_wider_one():
    x = torch.randn(8).half()
    found = torch.view_as_real(torch.fft.rfft(x.cuda()))
    torch.testing.assert_close(found.cpu(), torch.view_as_real(torch.fft.rfft(x.float())).half())


def test_half_gives_float_where_only_cuda_can():
    x = torch.randn(3, 3).half()
    found = torch.mm(x.cuda(), x.cuda(), out_dtype=torch.float32)
    torch.testing.assert_close(found.cpu(), x.float() @ x.float())
    softmax = with_gradient(lambda x: x.softmax(0, dtype=torch.float32))
    torch.testing.assert_close(softmax(x.cuda()), softmax(x), check_device=False)


def bags(mode):
    def function(x):
        indices = torch.arange(5, device=x.device) % 3
        return functional.embedding_bag(indices, x, indices[:3] * 2, mode=mode, padding_idx=1)

    return function


@pytest.mark.parametrize(
    "function",
    [
        functional.logsigmoid,
        lambda x: aten.native_batch_norm(x, None, None, *x.detach()[:2].abs(), False, 0.1, 1e-5)[0],
        *map(bags, ["sum", "mean", "max"]),
        lambda x: torch.fft.rfft2(x).abs(),
        lambda x: 2**x,
    ],
)
def test_a_graph_takes_results_that_the_cpu_lays_out_otherwise(function):
    function, x = with_gradient(function), torch.randn(4, 3)
    static, graph = torch.ones(4, 3, device="cuda"), torch.cuda.CUDAGraph()
    function(static)
    with torch.cuda.graph(graph):
        found = function(static)
    static.copy_(x)
    graph.replay()
    torch.testing.assert_close(found, function(x), check_device=False)


def test_a_warning_comes_once_and_names_the_programs_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.ones(1, device="cuda").var()
    assert [each.filename for each in caught] == [__file__]


def test_a_mode_does_not_see_the_twin():
    x = torch.ones(4, 4, device="cuda")
    with FlopCounterMode(display=False) as counter:
        y = x @ x
    assert (counter.get_total_flops(), y.sum().item()) == (128, 64)


def test_the_profiler_does_not_see_the_twin():
    x = torch.ones(4, device="cuda")
    with torch.autograd.profiler.profile() as profile:
        x.sin()
    assert [event.name for event in profile.function_events] == ["aten::sin"]


@pytest.mark.parametrize("setting", [torch.inference_mode, lambda: torch.device("cuda")])
def test_the_programs_settings_do_not_reach_the_twin(setting):
    with setting():
        x = torch.nn.Parameter(torch.arange(3.0, device="cuda"), requires_grad=False)
        assert (x.add_(1) * 2).unique().tolist() == [2, 4, 6]


@pytest.mark.filterwarnings("ignore:torch.set_default_tensor_type")
def test_nor_does_a_default_type_of_the_gpu():
    torch.set_default_tensor_type(torch.cuda.DoubleTensor)
    try:
        assert (torch.ones(2) / 3 + torch.arange(2)).tolist() == [1 / 3, 1 / 3 + 1]
    finally:
        torch.set_default_tensor_type(torch.FloatTensor)


def test_lu_without_pivoting():
    a = torch.randn(2, 3, 4) + 4 * torch.eye(3, 4)
    _, lower, upper = torch.linalg.lu(a.cuda(), pivot=False)
    torch.testing.assert_close((lower @ upper).cpu(), a)
    assert torch.linalg.lu_factor_ex(torch.ones(2, 2).cuda(), pivot=False).info.item() == 2


@pytest.mark.parametrize("pivot", [False, True])
def test_a_check_that_follows_a_launch_reads_real_values(pivot):
    with pytest.raises(RuntimeError, match=r"U\[2,2\] is zero"):
        torch.linalg.lu_factor_ex(torch.ones(2, 2).cuda(), pivot=pivot, check_errors=True)
    with pytest.raises(torch.linalg.LinAlgError, match="singular"):
        torch.linalg.solve(torch.ones(2, 2).cuda(), torch.ones(2).cuda())


def test_indices_of_int32_select_the_right_rows():
    x, index = torch.randn(50, 64), torch.randint(50, (2000,))
    rows = functional.embedding(index.int().cuda(), x.cuda())
    assert torch.equal(rows.cpu(), x[index])
    sums = x.cuda().scatter_add_(0, index.int().cuda()[:, None].expand(-1, 64), rows)
    torch.testing.assert_close(sums.cpu(), x.index_add(0, index, x[index]))


def gradient(function, x):
    y = function(x.requires_grad_())
    return torch.autograd.grad(y, x, torch.ones_like(y))[0]


@pytest.mark.parametrize(
    "function",
    [
        lambda ones, zeros: gradient(lambda w: functional.embedding(zeros, w), ones(1, 4)),
        lambda ones, zeros: gradient(
            lambda w: functional.embedding_bag(zeros[None], w), ones(1, 4)
        ),
        lambda ones, zeros: gradient(lambda w: w[zeros], ones(1, 4)),
        lambda ones, _: gradient(lambda w: torch.conv1d(ones(1024, 1, 1), w), ones(1, 1, 1)),
        lambda ones, _: gradient(lambda x: functional.avg_pool1d(x, 512, 1), ones(1, 1024)),
        lambda ones, _: torch.conv_transpose2d(ones(1, 1, 32, 32), ones(1, 1, 32, 32)),
        lambda ones, _: functional.adaptive_avg_pool3d(ones(1, 16, 16, 16), 2),
        lambda ones, _: functional.fold(ones(1024, 1024), 63, 32),
    ],
)
def test_a_long_sum_of_bfloat16_is_kept_in_float32(function):
    def on(device, dtype):
        zeros = torch.zeros(1024, dtype=torch.long, device=device)
        return function(lambda *shape: torch.ones(shape, dtype=dtype, device=device), zeros)

    expected = on("cpu", torch.float32).bfloat16()
    torch.testing.assert_close(on("cuda", torch.bfloat16).cpu(), expected)
