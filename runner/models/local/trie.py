"""The fast path: all rows as one token trie, each distinct prefix computed once.

Rows come sorted, so walking them is a depth-first walk of the trie. Only a row's new suffix is fed, and
several suffixes go through the model together. Attention then takes them in turn, against a cache that
holds just the path from the root to the current one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface, PreTrainedModel

from runner.models.local.attention import ADDED, MOST_QUERIES, attend, attend_widened, may_widen, widen
from runner.models.local.head import WANTED, Head
from runner.models.local.lanes import Turn, side_by_side
from runner.models.local.rows import Pass, Row, Segment, Tokens, as_tokens, halves, shared_length

# Queries attend in blocks, which skips most of the masked half and keeps the scores in the cache.
CPU_BLOCK, GPU_BLOCK = 256, MOST_QUERIES
FEWEST_TO_HALVE = 128


class Attention(Protocol):
    def __call__(self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        """Attention for one forward pass, on (heads, tokens, width) tensors."""


AtLeaf = Callable[[nn.Module, Row], None]

_ATTENTION: ContextVar[Attention] = ContextVar("attention")


def _attend(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, _mask: None, **options: Any
) -> tuple[Tensor, None]:
    scale = options.get("scaling") or query.shape[-1] ** -0.5
    output = _ATTENTION.get()(layer, query[0], key[0], value[0], scale)
    return output.transpose(0, 1).contiguous()[None], None


class _OnlyWhereRead(nn.Module):
    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, states: Tensor) -> Tensor:
        outputs = torch.zeros_like(states)
        if wanted := WANTED.get():
            outputs[:, wanted] = self.inner(states[:, wanted]).to(outputs)
        return outputs


class Trie:
    name = "trie"

    def __init__(self, model: PreTrainedModel, head: Head) -> None:
        AttentionInterface.register(self.name, _attend)
        model.set_attn_implementation(self.name)
        self.device = model.device
        self._head = head
        self.has_lanes = self.device.type == "cpu" and not hasattr(model, "_hf_hook")
        # Past the last layer's keys and values, only the tokens whose logits are read matter.
        last = getattr(model.base_model, "layers", [None])[-1]
        self.last_attention = getattr(last, "self_attn", None)
        if last is not None and type(getattr(last, "mlp", None)).__name__.endswith("MLP"):
            last.mlp = _OnlyWhereRead(last.mlp)

    def passes(self, rows: Sequence[Row], budget: int, most_reads: int) -> Iterator[Pass]:
        return Walk(self, max(len(row.tokens) for row in rows)).passes(rows, budget, most_reads)

    def forward(self, tokens: Tokens, positions: Tokens, wanted: list[int], attention: Attention) -> Tensor:
        previous = _ATTENTION.set(attention)
        try:
            return self._head.logits(
                wanted,
                input_ids=torch.tensor(tokens, dtype=torch.long, device=self.device)[None],
                position_ids=torch.tensor(positions, dtype=torch.long, device=self.device)[None],
            )
        finally:
            _ATTENTION.reset(previous)


class Walk:
    """One walk through a trie, with the keys and values of the path that it is on."""

    def __init__(self, trie: Trie, depth: int) -> None:
        self._path: dict[nn.Module, tuple[Tensor, Tensor]] = {}
        self._trie = trie
        self._depth = depth
        self._previous = as_tokens([])
        self._block = CPU_BLOCK if trie.device.type == "cpu" else GPU_BLOCK

    def path(self, layer: nn.Module) -> list[Tensor]:
        return [states[..., :-ADDED] if may_widen(states) else states for states in self._path[layer]]

    def passes(
        self, rows: Sequence[Row], budget: int, most_reads: int, at_leaf: AtLeaf | None = None
    ) -> Iterator[Pass]:
        """`at_leaf` is called in each layer, at the moment when that layer's path is a whole row."""
        segments: list[Segment] = []
        room, reads = budget, most_reads
        for row in rows:
            # Logits aren't kept, so a shared token that this row reads is fed again.
            start = min(shared_length(self._previous, row.tokens), row.first_read)
            self._previous = row.tokens
            while start < len(row.tokens):
                end = min(len(row.tokens), start + min(room, self._block), max(start, row.first_read) + reads)
                segments.append(Segment(row, start, end))
                room, reads, start = room - (end - start), reads - len(segments[-1].reads), end
                if not room or not reads:
                    yield segments, self._forward(segments, at_leaf)
                    segments, room, reads = [], budget, most_reads
        if segments:
            yield segments, self._forward(segments, at_leaf)

    def _forward(self, segments: Sequence[Segment], at_leaf: AtLeaf | None) -> Tensor:
        if not self._trie.has_lanes or sum(each.end - each.start for each in segments) < FEWEST_TO_HALVE:
            return self._feed(segments, at_leaf, nullcontext)
        return torch.cat(side_by_side(*(partial(self._feed, half, at_leaf) for half in halves(segments))))

    def _feed(self, segments: Sequence[Segment], at_leaf: AtLeaf | None, turn: Turn) -> Tensor:
        offsets = np.cumsum([0, *(segment.end - segment.start for segment in segments)]).tolist()
        places = list(zip(segments, pairwise(offsets), strict=True))

        def attention(layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
            output = value.new_zeros(query.shape[1], len(query), value.shape[2]).transpose(0, 1)
            kernel: Callable[[Tensor, Tensor, Tensor], Tensor] = partial(attend, scale=scale)
            if may_widen(query):
                kernel, (query, key, value) = attend_widened, widen(query, key, value, scale)
            with turn():
                if layer not in self._path:
                    self._path[layer] = (_like(key, self._depth), _like(value, self._depth))
                keys, values = self._path[layer]
                for segment, (first, last) in places:
                    start, end = segment.start, segment.end
                    keys[:, start:end], values[:, start:end] = key[:, first:last], value[:, first:last]
                    if needed := len(segment.reads) if layer is self._trie.last_attention else end - start:
                        asking = slice(last - needed, last)
                        output[:, asking] = kernel(query[:, asking], keys[:, :end], values[:, :end])
                    if at_leaf and segment.completes_row:
                        at_leaf(layer, segment.row)
            return output

        wanted = [first + read - segment.start for segment, (first, _) in places for read in segment.reads]
        tokens = np.concatenate([segment.row.tokens[segment.start : segment.end] for segment in segments])
        positions = np.concatenate([np.arange(segment.start, segment.end) for segment in segments])
        return self._trie.forward(tokens, positions, wanted, attention)


def _like(states: Tensor, length: int) -> Tensor:
    return states.new_empty(len(states), length, states.shape[2])
