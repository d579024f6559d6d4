"""Twins of fused attention. The three backends differ in their layouts, masks and logsumexp."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .randomness import generator_at
from .twins import refuse, twin

aten = torch.ops.aten


class Rows(NamedTuple):
    """Which keys each query sees: those of its sequence, within a window about the diagonal."""

    left: int | None
    right: int | None
    ends_align: bool  # whether the diagonal meets the last key, or the first
    query_starts: Tensor | None = None  # where sequences are packed into one batch
    key_starts: Tensor | None = None
    keys_used: Tensor | None = None

    def positions(self, queries: int) -> tuple[Tensor, Tensor]:
        """Each query's sequence, and its place in that."""
        starts = torch.tensor([0, queries]) if self.query_starts is None else self.query_starts
        index = torch.arange(queries)
        sequence = torch.bucketize(index, starts[1:-1].long(), right=True)
        return sequence, index - starts[sequence]

    def hidden(self, queries: int, keys: int) -> Tensor:
        sequence, diagonal = self.positions(queries)
        starts = torch.tensor([0, keys]) if self.key_starts is None else self.key_starts
        lengths = (starts.diff() if self.keys_used is None else self.keys_used)[sequence]
        if self.ends_align:
            diagonal = diagonal + lengths - sequence.bincount()[sequence]
        key = torch.arange(keys) - starts[sequence, None]
        hidden = (key < 0) | (key >= lengths[:, None])
        if self.left is not None:
            hidden |= key < diagonal[:, None] - self.left
        if self.right is not None:
            hidden |= key > diagonal[:, None] + self.right
        return hidden


class Attention:
    """Its tensors are [batch, head, position, feature]."""

    def __init__(self, inputs: list[Tensor], bias: Any, rows: Rows, p: float, scale: Any) -> None:
        q, k, v = inputs
        refuse(boolean_bias=bias is not None and not bias.is_floating_point())
        refuse(used_keys_of_a_batch=rows.keys_used is not None and rows.key_starts is None)
        self.key_heads, self.value_heads = k.size(1), v.size(1)
        self.q, self.k, self.v = q, *(self.for_each_head(x, q.size(1)) for x in (k, v))
        self.p, self.scale = p, q.size(3) ** -0.5 if scale is None else scale
        self.shape = (*q.shape[:3], k.size(2))
        # The kernel that a run on the CPU would use, for its speed and its very numbers.
        self.is_fused = not p and q.size(3) == v.size(3) and all(self.shape)
        is_plain = rows.left is None and rows.query_starts is None
        is_square = not rows.ends_align or q.size(2) == k.size(2)
        self.is_causal = is_plain and is_square and rows.right == 0 and bias is None
        self.rows, self.bias = rows, None if bias is None else bias.expand(self.shape)
        if not (is_plain and rows.right is None or self.is_causal):
            self.hide()

    @staticmethod
    def for_each_head(x: Tensor, heads: int) -> Tensor:
        return x if x.size(1) == heads else x.repeat_interleave(heads // x.size(1), 1)

    def hide(self) -> None:
        bias = self.q.new_zeros(()) if self.bias is None else self.bias
        self.bias = torch.where(self.rows.hidden(*self.shape[2:]), -math.inf, bias)

    def scores(self) -> Tensor:
        if self.is_causal:
            self.hide()
        scores = self.q.float() @ self.k.float().mT * self.scale
        return scores if self.bias is None else scores + self.bias

    def kept(self, philox: Any) -> Tensor | float:
        if not self.p:
            return 1.0
        generator = generator_at(*map(int, philox))
        kept = torch.empty(self.shape, dtype=torch.float32)
        return kept.bernoulli_(1 - self.p, generator=generator) / (1 - self.p or 1)

    def forward(self, philox: Any) -> tuple[Tensor, Tensor]:
        """The output and the logsumexp."""
        if self.is_fused:
            out, sums = aten._scaled_dot_product_flash_attention_for_cpu(
                self.q, self.k, self.v, 0.0, self.is_causal, attn_mask=self.bias, scale=self.scale
            )
        else:
            scores = self.scores()
            sums = scores.logsumexp(3).nan_to_num(math.nan, math.inf, neginf=0)
            out = ((scores - sums[..., None]).exp() * self.kept(philox)) @ self.v.float()
        return out, sums

    def backward(self, outputs: list[Tensor], sums: Tensor, philox: Any, of_bias: bool) -> Any:
        """Ring attention passes the output and logsumexp of more keys than these."""
        grad, out = outputs
        if self.is_fused and not of_bias:
            tensors = grad, self.q, self.k, self.v, out.contiguous(), sums
            dq, dk, dv = aten._scaled_dot_product_flash_attention_for_cpu_backward(
                *tensors, 0.0, self.is_causal, attn_mask=self.bias, scale=self.scale
            )
            scores = None
        else:
            kept = self.kept(philox)
            grad, weights = grad.float(), (self.scores() - sums[..., None]).exp()
            scores = weights * (grad @ self.v.float().mT * kept - (grad * out).sum(3, keepdim=True))
            dq, dk = scores @ self.k.float() * self.scale, scores.mT @ self.q.float() * self.scale
            dv = (weights * kept).mT @ grad
        dk = dk.unflatten(1, (self.key_heads, -1)).sum(2)
        return dq, dk, dv.unflatten(1, (self.value_heads, -1)).sum(2), scores


def saved(numbers: Any) -> Any:
    """Fills a result that takes dropout's seed or offset to the backward pass."""
    return lambda state: state.view(torch.uint64).copy_(torch.tensor(numbers, dtype=torch.uint64))


def heads_first(*tensors: Tensor) -> list[Tensor]:
    """From [batch, position, head, feature], where packed sequences have no batch."""
    return [(x if x.dim() == 4 else x[None]).transpose(1, 2) for x in tensors]


def laid_out_as(model: Tensor, *tensors: Tensor) -> list[Tensor]:
    return [x.transpose(1, 2) if model.dim() == 4 else x[0].transpose(0, 1) for x in tensors]


def flash_rows(is_causal: bool, *packing: Any, **window: int | None) -> Rows:
    sizes = (window.pop(f"window_size_{side}", None) for side in ("left", "right"))
    left, right = (None if size is None or size < 0 else size for size in sizes)
    refuse(**{name: value is not None for name, value in window.items()})
    return Rows(left, 0 if is_causal else right, True, *packing)


@twin("_flash_attention_forward")
def flash(*args: Any, scale: Any = None, philox: Any = (0, 0), **options: Any) -> Any:
    q, k, v, query_starts, key_starts, _, _, p, is_causal, debug_mask = args
    refuse(return_debug_mask=debug_mask)
    options.pop("num_splits", None)  # which only divides the work
    rows = flash_rows(
        is_causal, query_starts, key_starts, options.pop("seqused_k", None), **options
    )
    attention = Attention(heads_first(q, k, v), None, rows, p, scale)
    out, sums = attention.forward(philox)
    if attention.bias is not None:  # This backend marks a query that sees no key.
        sums = sums.masked_fill(attention.bias.isneginf().all(-1), math.inf)
    return *laid_out_as(q, out), sums if q.dim() == 4 else sums[0], saved(philox), None, None


@twin("_flash_attention_forward_no_dropout_inplace")
def flash_into(out: Tensor, *args: Any, **options: Any) -> Any:
    values, sums, *_ = flash(*args, **options)
    out.copy_(values)
    return sums


@twin("_flash_attention_backward")
def flash_backward(*args: Any, scale: Any = None, **window: Any) -> Any:
    grad, q, k, v, out, sums, query_starts, key_starts, _, _, p, is_causal, state, _ = args
    rows = flash_rows(is_causal, query_starts, key_starts, **window)
    attention = Attention(heads_first(q, k, v), None, rows, p, scale)
    sums = sums if q.dim() == 4 else sums[None]
    grads = attention.backward(heads_first(grad, out), sums, state.view(torch.int64), False)
    return laid_out_as(q, *grads[:3])


def efficient_rows(mask_type: int, window: int | None, *packing: Any) -> Rows:
    """The types are none, causal from the top left, and causal from the bottom right."""
    refuse(window_without_causal_mask=window and not mask_type)
    return Rows(window - 1 if window else None, 0 if mask_type else None, mask_type == 2, *packing)


def padded_index(rows: Rows, queries: int) -> Any:
    """The efficient backend's logsumexp has a row for each sequence, padded with infinity."""
    if rows.query_starts is None:
        return ..., slice(queries)
    sequence, place = rows.positions(queries)
    return sequence[None], slice(None), place[None]


@twin("_efficient_attention_forward")
def efficient(
    *args: Any,
    scale: Any = None,
    seqlen_k: Any = None,
    window_size: Any = None,
    philox: Any = (0, 0),
) -> Any:
    q, k, v, bias, query_starts, key_starts, _, _, p, mask_type = args[:10]
    refuse(bias_of_packed_sequences=bias is not None and query_starts is not None)
    rows = efficient_rows(mask_type, window_size, query_starts, key_starts, seqlen_k)
    out, sums = Attention(heads_first(q, k, v), bias, rows, p, scale).forward(philox)

    def pad(padded: Tensor) -> None:
        if padded.fill_(math.inf).numel():
            padded[padded_index(rows, q.size(1))] = sums if query_starts is None else sums.mT

    return *laid_out_as(q, out), pad, *map(saved, philox), None, None


@twin("_efficient_attention_backward")
def efficient_backward(*args: Any, scale: Any = None, window_size: Any = None, **_: Any) -> Any:
    """The other keywords say how the work is divided, and where the results lie."""
    grad, q, k, v, bias, out, query_starts, key_starts = args[:8]
    padded, p, *philox, mask_type, of_bias = args[10:]
    rows = efficient_rows(mask_type, window_size, query_starts, key_starts)
    sums = padded[padded_index(rows, q.size(1))]
    sums = sums if query_starts is None else sums.mT
    attention = Attention(heads_first(q, k, v), bias, rows, p, scale)
    *grads, scores = attention.backward(heads_first(grad, out), sums, philox, of_bias)
    return *laid_out_as(q, *grads), scores


def cudnn_attention(q: Tensor, k: Tensor, v: Tensor, bias: Any, starts: Any, *rest: Any) -> Any:
    p, is_causal, scale = rest
    if q.dim() == 4:
        return Attention([q, k, v], bias, Rows(None, 0 if is_causal else None, False), p, scale)
    refuse(bias_of_packed_sequences=bias is not None)
    refuse(keys_without_offsets=starts[1] is None)
    refuse(causal_mask_of_unequal_sequences=is_causal and not torch.equal(*starts))
    rows = Rows(None, 0 if is_causal else None, False, *starts)
    return Attention(heads_first(q, k, v), None, rows, p, scale)


@twin("_cudnn_attention_forward")
def cudnn(*args: Any, scale: Any = None, philox: Any = (0, 0), **paging: Any) -> Any:
    q, k, v, bias, *starts = args[:6]
    p, is_causal, debug_mask = args[9:] + (0.0, False, False)[len(args) - 9 :]
    refuse(return_debug_mask=debug_mask, **{name: x is not None for name, x in paging.items()})
    out, sums = cudnn_attention(q, k, v, bias, starts, p, is_causal, scale).forward(philox)

    def fill(target: Tensor) -> None:
        if target.numel():
            refuse(layout_of_logsumexp=target.squeeze().shape != sums.squeeze().shape)
            target.copy_(sums.reshape(target.shape))

    out = out if q.dim() == 4 else laid_out_as(q, out)[0]
    return out, fill, None, None, None, None, *map(saved, philox), None


@twin("_cudnn_attention_forward_no_dropout_inplace")
def cudnn_into(out: Tensor, *args: Any, **options: Any) -> Any:
    values, sums, *_ = cudnn(*args[:3], None, *args[3:7], True, 0.0, *args[7:], **options)
    out.copy_(values)
    return sums


@twin("_cudnn_attention_backward")
def cudnn_backward(*args: Any, scale: Any = None) -> Any:
    grad, q, k, v, out, sums, seed, offset, bias, *starts, _, _, p, is_causal = args
    attention = cudnn_attention(q, k, v, bias, starts, p, is_causal, scale)
    sums = sums.reshape(attention.shape[:3])
    if q.dim() == 4:
        return attention.backward([grad, out], sums, (seed, offset), False)[:3]
    return laid_out_as(
        q, *attention.backward(heads_first(grad, out), sums, (seed, offset), False)[:3]
    )
