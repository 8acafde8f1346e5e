"""The fast path: all rows as one token trie, each distinct prefix computed once.

Rows come sorted, so walking them is a depth-first walk of the trie. Only a row's new suffix is fed, and
several suffixes go through the model together. Attention then takes them in turn, against a cache that
holds just the path from the root to the current one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface, PreTrainedModel

from runner.models.local import kernels
from runner.models.local.head import Head
from runner.models.local.rows import Pass, Row, Segment, Tokens, as_tokens, shared_length

# Queries attend in blocks, which skips most of the masked half and keeps the scores in the cache.
CPU_BLOCK, GPU_BLOCK = 192, 1024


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


class Trie:
    name = "trie"

    def __init__(self, model: PreTrainedModel, head: Head) -> None:
        AttentionInterface.register(self.name, _attend)
        model.set_attn_implementation(self.name)
        self.device = model.device
        self._head = head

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
        self.path: dict[nn.Module, tuple[Tensor, Tensor]] = {}
        self._trie = trie
        self._depth = depth
        self._previous = as_tokens([])
        self._block = CPU_BLOCK if trie.device.type == "cpu" else GPU_BLOCK
        self._future = torch.full((self._block,) * 2, -torch.inf, device=trie.device).triu_(1)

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
        offsets = np.cumsum([0, *(segment.end - segment.start for segment in segments)]).tolist()
        places = list(zip(segments, pairwise(offsets), strict=True))

        def attention(layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
            if layer not in self.path:
                self.path[layer] = (_like(key, self._depth), _like(value, self._depth))
            keys, values = self.path[layer]
            outputs = []
            for segment, (first, last) in places:
                new, start, end = slice(first, last), segment.start, segment.end
                keys[:, start:end], values[:, start:end] = key[:, new], value[:, new]
                hidden = self._future[: end - start, : end - start].to(query.device)
                outputs.append(kernels.attend(query[:, new], keys[:, :end], values[:, :end], hidden, scale))
                if at_leaf and segment.completes_row:
                    at_leaf(layer, segment.row)
            return torch.cat(outputs, dim=1)

        wanted = [first + read - segment.start for segment, (first, _) in places for read in segment.reads]
        tokens = np.concatenate([segment.row.tokens[segment.start : segment.end] for segment in segments])
        positions = np.concatenate([np.arange(segment.start, segment.end) for segment in segments])
        return self._trie.forward(tokens, positions, wanted, attention)


def _like(states: Tensor, length: int) -> Tensor:
    return states.new_empty(len(states), length, states.shape[2])
