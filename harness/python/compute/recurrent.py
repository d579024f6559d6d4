"""Twins of cuDNN's recurrent networks and CTC loss, and of PyTorch's fused cells."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .detours import DETOURS
from .normalization import widened
from .randomness import STEP, generator_at
from .twins import twin

aten = torch.ops.aten
sigmoid_backward, tanh_backward = aten.sigmoid_backward, aten.tanh_backward

# by cudnnRNNMode_t
LAYERS, GATES = (torch.rnn_relu, torch.rnn_tanh, torch.lstm, torch.gru), (1, 1, 4, 3)


class Network(NamedTuple):
    mode: int
    hidden_size: int
    projection_size: int
    layers: int
    batch_first: bool
    dropout: float
    train: bool
    bidirectional: bool
    batch_sizes: list[int]
    dropout_state: Any

    @property
    def drops(self) -> bool:
        return self.train and self.dropout > 0 and self.layers > 1

    def shapes(self, has_biases: bool) -> list[tuple[int, ...]]:
        """Those of one layer's weights. Autocast passes each as a column."""
        rows = GATES[self.mode] * self.hidden_size
        projection = [(-1, self.hidden_size)] * bool(self.projection_size)
        return [*[(rows, -1)] * 2, *[(rows,)] * 2 * has_biases, *projection] * (
            1 + self.bidirectional
        )

    def run(self, x: Tensor, weights: list[Tensor], states: list[Tensor], seed: int) -> list[Any]:
        """A layer at a time, since the CPU's own dropout would draw from the global generator."""
        is_transposed = self.batch_first and not self.batch_sizes
        x = x.transpose(0, 1) if is_transposed else x
        sizes = torch.tensor(self.batch_sizes or [x.size(1)] * len(x))
        y, finals, generator = x.flatten(0, -2), [], torch.Generator().manual_seed(seed)
        directions, count = 1 + self.bidirectional, len(weights) // self.layers
        has_biases = count >= 4 * directions
        for layer in range(self.layers):
            if layer and self.drops:
                kept = torch.empty_like(y).bernoulli_(1 - self.dropout, generator=generator)
                y = y * kept / (1 - self.dropout or 1)
            first = [each.split(directions)[layer] for each in states]
            own = list(map(torch.reshape, weights[layer * count :], self.shapes(has_biases)))
            options = has_biases, 1, 0.0, False, self.bidirectional
            function: Any = LAYERS[self.mode]
            y, *final = function(y, sizes, first if len(first) > 1 else first[0], own, *options)
            finals.append(final)
        y = y.unflatten(0, x.shape[:-1])
        return [y.transpose(0, 1) if is_transposed else y, *map(torch.cat, zip(*finals))]


def seed_in(buffer: Tensor) -> Tensor:
    """What the dropout state and the reserve hold is cuDNN's own affair. Here it is a seed."""
    return buffer[:8].view(torch.int64)


@twin("_cudnn_init_dropout_state")
def init_dropout_state(_p: float, _train: bool, seed: int, **_: Any) -> Any:
    return lambda state: seed_in(state).fill_(seed)


@twin("_cudnn_rnn")
def rnn(
    x: Tensor, weights: Any, _stride: int, _buffer: Any, hx: Tensor, cx: Any, *args: Any
) -> Any:
    network, seed = Network(*args), 0
    if network.drops:
        state = seed_in(network.dropout_state)
        seed = int(state)
        state.fill_(generator_at(seed, STEP).initial_seed())
    states = [widened(each) for each in (hx, cx) if each is not None]
    y, hy, *cy = network.run(widened(x), list(map(widened, weights)), states, seed)
    reserve = (lambda reserve: seed_in(reserve).fill_(seed)) if network.drops else None
    return y, hy, cy[0] if cy else None, reserve, None


@twin("_cudnn_rnn_backward")
def rnn_backward(x: Tensor, weights: Any, _stride: int, _buffer: Any, *args: Any) -> Any:
    states, grads = [each for each in args[:2] if each is not None], args[3:6]
    network, (reserve, wanted) = Network(*args[6:16]), args[16:]

    def differentiate() -> Any:
        inputs = [widened(each).clone().requires_grad_() for each in (x, *states, *weights)]
        first_weight = 1 + len(states)
        seed = int(seed_in(reserve)) if network.drops else 0
        results = network.run(inputs[0], inputs[first_weight:], inputs[1:first_weight], seed)
        total = sum((y * (0 if grad is None else grad)).sum() for y, grad in zip(results, grads))
        return torch.autograd.grad(total, inputs)

    # A new thread has none of the program's hooks and modes, and no other backward pass to serve.
    with ThreadPoolExecutor(1) as thread:
        dx, dhx, *rest = thread.submit(differentiate).result()
    return dx, dhx, rest.pop(0) if len(states) > 1 else None, rest if wanted[3] else []


def with_a_gradient(real: Any, *args: Any) -> Any:
    """Given none, as by gradcheck, it returns a list of undefined tensors, which Python cannot."""
    if all(grad is None for grad in args[7:10]):
        args = *args[:7], torch.zeros_like(args[6]), *args[8:]
    return real(*args)


DETOURS["aten::_cudnn_rnn_backward"] = with_a_gradient


def biased(gates: Tensor, bias: Tensor | None) -> Tensor:
    return widened(gates) if bias is None else widened(gates) + bias


@twin("_thnn_fused_lstm_cell")
def lstm_cell(x: Tensor, h: Tensor, cx: Tensor, x_bias: Any = None, h_bias: Any = None) -> Any:
    i, f, g, o = (biased(x, x_bias) + biased(h, h_bias)).chunk(4, 1)
    i, f, g, o = i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid()
    cy = f * cx + i * g
    return o * cy.tanh(), cy, torch.cat([i, f, g, o], 1)


@twin("_thnn_fused_lstm_cell_backward_impl")
def lstm_cell_backward(dh: Any, dc: Any, cx: Tensor, cy: Tensor, gates: Tensor, _bias: bool) -> Any:
    i, f, g, o = widened(gates).chunk(4, 1)
    dh, dc = (0 if each is None else each for each in (dh, dc))
    squashed = widened(cy).tanh()
    dc = dc + tanh_backward(dh * o, squashed)
    grads = sigmoid_backward(dc * g, i), sigmoid_backward(dc * cx, f), tanh_backward(dc * i, g)
    dgates = torch.cat([*grads, sigmoid_backward(dh * squashed, o)], 1)
    return dgates, dc * f, dgates.sum(0)


@twin("_thnn_fused_gru_cell")
def gru_cell(x: Tensor, h: Tensor, hx: Tensor, x_bias: Any = None, h_bias: Any = None) -> Any:
    (xr, xz, xn), (hr, hz, hn) = biased(x, x_bias).chunk(3, 1), biased(h, h_bias).chunk(3, 1)
    r, z = (xr + hr).sigmoid(), (xz + hz).sigmoid()
    n = (xn + r * hn).tanh()
    return n + z * (hx - n), torch.cat([r, z, n, hx, hn], 1)


@twin("_thnn_fused_gru_cell_backward")
def gru_cell_backward(grad: Tensor, saved: Tensor, _bias: bool) -> Any:
    r, z, n, hx, hn = widened(saved).chunk(5, 1)
    dn = tanh_backward(grad * (1 - z), n)
    shared = sigmoid_backward(dn * hn, r), sigmoid_backward(grad * (hx - n), z)
    dx, dh = torch.cat([*shared, dn], 1), torch.cat([*shared, dn * r], 1)
    return dx, dh, grad * z, dx.sum(0), dh.sum(0)


@twin("_cudnn_ctc_loss", "_cudnn_ctc_loss.Tensor")
def ctc_loss(scores: Tensor, *args: Any) -> Any:
    """cuDNN normalises its input, and returns the gradient with the loss."""
    *targets, blank, _deterministic, zero_infinity = args
    scores = scores.log_softmax(2)
    loss, alpha = aten._ctc_loss(scores, *targets, blank, zero_infinity)
    saved = loss, alpha, blank, zero_infinity
    return loss, aten._ctc_loss_backward(torch.ones_like(loss), scores, *targets, *saved)
