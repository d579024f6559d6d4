"""Fused attention, against the CPU's math backend in float64."""

import pytest
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.attention.bias import causal_lower_right

aten = torch.ops.aten
FLASH, EFFICIENT, CUDNN = BACKENDS = (
    SDPBackend.FLASH_ATTENTION,
    SDPBackend.EFFICIENT_ATTENTION,
    SDPBackend.CUDNN_ATTENTION,
)
each_backend = pytest.mark.parametrize("backend", BACKENDS, ids=lambda backend: backend.name)


def inputs(queries=8, keys=8, key_heads=4, value_size=16):
    shapes = (2, 4, queries, 16), (2, key_heads, keys, 16), (2, key_heads, keys, value_size)
    return [torch.randn(shape).half() for shape in shapes]


def with_grads(function, tensors, *to):
    tensors = [tensor.to(*to).requires_grad_() for tensor in tensors]
    out = function(*tensors)
    weights = torch.arange(out.numel()).reshape(out.shape).sin().half().to(out)
    return [each.cpu().double() for each in (out, *torch.autograd.grad(out, tensors, weights))]


def check(function, tensors, backend=None, reference=None):
    with sdpa_kernel(backend or list(BACKENDS)):
        found = with_grads(function, tensors, "cuda")
    with sdpa_kernel(SDPBackend.MATH):
        expected = with_grads(reference or function, tensors, torch.float64)
    torch.testing.assert_close(found, expected, atol=8e-3, rtol=8e-3)


def attention(**options):
    return lambda *tensors: F.scaled_dot_product_attention(*tensors, **options)


@each_backend
@pytest.mark.parametrize("options", [{}, {"is_causal": True}, {"scale": 0.4}], ids=str)
def test_each_backend_attends(backend, options):
    check(attention(**options), inputs(), backend)


@pytest.mark.parametrize("backend", [FLASH, CUDNN])
def test_heads_share_keys(backend):
    check(attention(enable_gqa=True), inputs(keys=12, key_heads=2), backend)


@pytest.mark.parametrize("backend", [EFFICIENT, CUDNN])
@pytest.mark.parametrize("value_size", [16, 8])
def test_a_causal_mask_starts_at_the_top_left(backend, value_size):
    check(attention(is_causal=True), inputs(keys=12, value_size=value_size), backend)


@pytest.mark.parametrize("backend", [FLASH, EFFICIENT])
def test_a_causal_mask_can_end_at_the_bottom_right(backend):
    reference = attention(attn_mask=torch.ones(8, 12).tril(4).bool())
    check(attention(attn_mask=causal_lower_right(8, 12)), inputs(keys=12), backend, reference)


@pytest.mark.parametrize(("backend", "value_size"), [(EFFICIENT, 16), (EFFICIENT, 8), (CUDNN, 16)])
def test_a_mask_hides_keys(backend, value_size):
    mask = torch.rand(2, 1, 8, 8) > 0.4
    mask[..., 0] = True
    mask[0, 0, 3] = backend == CUDNN  # whose mask is finite, so that it cannot hide a whole row
    check(
        lambda q, k, v: attention(attn_mask=mask.to(q.device))(q, k, v),
        inputs(value_size=value_size),
        backend,
    )


def test_a_bias_has_a_gradient():
    check(attention(), [*inputs(keys=11), torch.randn(1, 4, 8, 11).half()], EFFICIENT)


@each_backend
def test_backward_drops_what_forward_dropped(backend):
    tensors = inputs(keys=16)
    state = torch.cuda.get_rng_state()
    with sdpa_kernel(backend):
        identity = torch.eye(16).expand(2, 4, 16, 16).half()
        probe = [each.cuda().requires_grad_() for each in (*tensors[:2], identity)]
        kept, again = (attention(dropout_p=0.25)(*probe).cpu() != 0 for _ in range(2))
    assert 0.7 < kept.float().mean() < 0.8
    assert not torch.equal(kept, again)
    torch.cuda.set_rng_state(state)
    check(
        attention(dropout_p=0.25),
        tensors,
        backend,
        lambda q, k, v: ((q @ k.mT / 4).softmax(3) * kept / 0.75) @ v,
    )


def test_logsumexp_has_each_backends_shape():
    q, k, v = (each.cuda() for each in inputs())
    expected = (q.float() @ k.float().mT / 4).logsumexp(3)
    padded = aten._scaled_dot_product_efficient_attention(q, k, v, None, True)[1]
    assert padded.shape == (2, 4, 32)
    assert padded[..., 8:].isposinf().all()
    flash = aten._scaled_dot_product_flash_attention(q, k, v)[1]
    cudnn = aten._scaled_dot_product_cudnn_attention(q, k, v, None, True)[1].flatten(2)
    torch.testing.assert_close([padded[..., :8], flash, cudnn], [expected] * 3, atol=2e-3, rtol=0)


def packed_flash(q, k, v, *starts):
    window = {"window_size_left": 2, "window_size_right": 0}
    return aten._flash_attention_forward(q, k, v, *starts, 5, 6, 0.0, True, False, **window)[0]


def packed_efficient(q, k, v, *starts):
    tensors = q[None], k[None], v[None], None, *starts
    return aten._efficient_attention_forward(*tensors, 5, 6, 0.0, 2, True)[0][0]


@pytest.mark.parametrize(("function", "left"), [(packed_flash, 2), (packed_efficient, 9)])
def test_packed_sequences_see_only_their_own_keys(function, left):
    starts = [torch.tensor(each).int().cuda() for each in ([0, 3, 8], [0, 6, 12])]
    blocks = (torch.ones(n, 6).tril(6 - n).triu(6 - n - left) for n in (3, 5))
    masked = attention(attn_mask=torch.block_diag(*blocks).bool())
    check(
        lambda *tensors: function(*tensors, *starts),
        [each[0].transpose(0, 1).contiguous() for each in inputs(keys=12)],
        reference=lambda *tensors: masked(*(x.transpose(0, 1) for x in tensors)).transpose(0, 1),
    )


def test_float32_gives_the_very_numbers_of_the_cpu(same_as_cpu):
    same_as_cpu(attention(is_causal=True), *(each.float() for each in inputs()), atol=0, rtol=0)


@pytest.mark.parametrize("is_padded", [False, True])
@torch.no_grad()
def test_the_fast_paths_of_modules_equal_the_cpus(same_as_cpu, is_padded):
    layer = torch.nn.TransformerEncoderLayer(32, 4, 16, batch_first=True).eval()

    def run(x, padding):
        layer.to(x.device)
        alone = layer.self_attn(x, x, x, padding, need_weights=False)[0]
        return layer(x, None, padding), layer.self_attn(x, x, x, padding), alone

    padding = torch.arange(5) >= torch.tensor([[5], [3]])
    same_as_cpu(run, torch.randn(2, 5, 32), padding if is_padded else None)
