"""The fast path: all rows as one token trie, each distinct prefix computed once.

Rows come sorted, so walking them is a depth-first walk of the trie. Only a row's new suffix is fed, and
several suffixes go through the model together. Attention then takes them in turn, against a cache that
holds just the path from the root to the current one.
"""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface, PreTrainedModel

from runner.models.local import kernels
from runner.models.local.head import Head
from runner.models.local.rows import Row, Segment, Tokens, as_tokens, shared_length


class Attention(Protocol):
    def __call__(self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        """Attention for one forward pass, on (heads, tokens, width) tensors."""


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
        self._device = model.device
        self._head = head
        self._path: dict[nn.Module, tuple[Tensor, Tensor]] = {}
        self._depth = 0

    def plan(self, rows: Sequence[Row], budget: int, most_reads: int) -> Iterator[list[Segment]]:
        """Passes of `budget` tokens, to be run in order."""
        self._depth = max(len(row.tokens) for row in rows)
        previous = as_tokens([])
        segments: list[Segment] = []
        room, reads = budget, most_reads
        try:
            for row in rows:
                # Logits aren't kept, so a shared token that this row reads is fed again.
                start = min(shared_length(previous, row.tokens), row.first_read)
                previous = row.tokens
                while start < len(row.tokens):
                    end = min(len(row.tokens), start + room, max(start, row.first_read) + reads)
                    segments.append(Segment(row, start, end))
                    room, reads, start = room - (end - start), reads - len(segments[-1].reads), end
                    if not room or not reads:
                        yield segments
                        segments, room, reads = [], budget, most_reads
            if segments:
                yield segments
        finally:
            self._path.clear()

    def forward(self, segments: Sequence[Segment]) -> Tensor:
        """The logits at each segment's reads, in order."""
        lengths = [segment.end - segment.start for segment in segments]
        offsets = np.cumsum([0, *lengths]).tolist()
        future = torch.full((max(lengths),) * 2, -torch.inf, device=self._device).triu_(1)

        def attention(layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
            if layer not in self._path:
                self._path[layer] = (_like(key, self._depth), _like(value, self._depth))
            keys, values = self._path[layer]
            outputs = []
            for segment, offset, length in zip(segments, offsets, lengths, strict=False):
                new, start, end = slice(offset, offset + length), segment.start, segment.end
                keys[:, start:end], values[:, start:end] = key[:, new], value[:, new]
                hidden = future[:length, :length].to(query.device)
                outputs.append(kernels.attend(query[:, new], keys[:, :end], values[:, :end], hidden, scale))
            return torch.cat(outputs, dim=1)

        wanted = [
            offset + position - segment.start
            for segment, offset in zip(segments, offsets, strict=False)
            for position in segment.reads
        ]
        tokens = np.concatenate([segment.row.tokens[segment.start : segment.end] for segment in segments])
        positions = np.concatenate([np.arange(segment.start, segment.end) for segment in segments])
        return self.run(tokens, positions, wanted, attention)

    def run(self, tokens: Tokens, positions: Tokens, wanted: list[int], attention: Attention) -> Tensor:
        previous = _ATTENTION.set(attention)
        try:
            return self._head.logits(
                wanted,
                input_ids=torch.tensor(tokens, dtype=torch.long, device=self._device)[None],
                position_ids=torch.tensor(positions, dtype=torch.long, device=self._device)[None],
            )
        finally:
            _ATTENTION.reset(previous)


def _like(states: Tensor, length: int) -> Tensor:
    return states.new_empty(len(states), length, states.shape[2])
