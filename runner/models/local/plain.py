"""The path for every other architecture: whole rows, in ordinary batches."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from transformers import PreTrainedModel

from runner.models.local.architectures import padding_is_harmless, rope_types
from runner.models.local.head import Head
from runner.models.local.rows import Pass, Row, Segment


class Plain:
    name = "plain"

    def __init__(self, model: PreTrainedModel, head: Head) -> None:
        self._model = model
        self._head = head
        self._may_pad = padding_is_harmless(model)

    def passes(self, rows: Sequence[Row], budget: int, most_reads: int) -> Iterator[Pass]:
        """Batches within the budget, or of one row if it is longer than that."""
        if "dynamic" in rope_types(self._model.config):
            # Such RoPE remembers the longest input so far, until it sees a short one.
            self._head.logits([0], input_ids=torch.zeros(1, 1, dtype=torch.long, device=self._model.device))
        batch: list[Segment] = []
        reads = 0
        for row in sorted(rows, key=lambda row: len(row.tokens)):
            segment = Segment(row, 0, len(row.tokens))
            reads += len(segment.reads)
            full = (len(batch) + 1) * segment.end > budget or reads > most_reads
            if batch and (full or (not self._may_pad and segment.end != batch[0].end)):
                yield batch, self._forward(batch)
                batch, reads = [], len(segment.reads)
            batch.append(segment)
        yield batch, self._forward(batch)

    def _forward(self, segments: Sequence[Segment]) -> Tensor:
        width = segments[-1].end
        tokens = torch.zeros(len(segments), width, dtype=torch.long)
        mask = torch.zeros_like(tokens)
        for line, segment in enumerate(segments):
            tokens[line, : segment.end] = torch.tensor(segment.row.tokens)
            mask[line, : segment.end] = 1
        wanted = [line * width + read for line, segment in enumerate(segments) for read in segment.reads]
        device = self._model.device
        return self._head.logits(wanted, input_ids=tokens.to(device), attention_mask=mask.to(device))
