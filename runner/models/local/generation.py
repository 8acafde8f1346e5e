"""Greedy generation, in batches, on either path."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import GenerationConfig, PreTrainedModel, StoppingCriteria, StoppingCriteriaList

from runner.errors import RunError
from runner.models.local.architectures import MASKING_FAMILIES, padding_is_harmless
from runner.models.local.rows import Row, Tokens, as_tokens, shared_length
from runner.models.local.trie import Trie, Walk

CACHED_PER_TOKEN = 8  # tokens that a batch may keep in its cache, for each token of the budget
GROWTH = 32


@dataclass(frozen=True)
class Prompt:
    tokens: Tokens
    limit: int
    ends: Callable[[list[int]], bool]

    def is_over(self, written: list[int]) -> bool:
        return len(written) >= self.limit or self.ends(written)


Written = dict[int, list[int]]


def _choose(logits: Tensor) -> list[int]:
    best = logits.max(-1)
    if (best.values.isnan() | (best.values == logits.amin(-1))).any():
        raise RunError(
            "The model's scores are NaN or all equal. Its weights are broken, or it needs dtype=float32."
        )
    return list(best.indices.tolist())


def generate_on_trie(
    trie: Trie, rows: Sequence[Row], prompts: Sequence[Prompt], budget: int, most_reads: int
) -> Iterator[Written]:
    """Prompts are read as for scoring. A batch then writes in step, on one copy of the prefix it shares."""
    walk = Walk(trie, max(len(row.tokens) for row in rows))
    for batch, shared in _batches(rows, prompts, budget, most_reads):
        branches = _Branches(walk, batch, shared)
        written: Written = {row.requests[0]: [] for row in batch}
        chosen = []
        for _, logits in walk.passes(batch, budget, most_reads, branches.keep):
            chosen += _choose(logits)
            yield {}
        while True:
            for tokens, token in zip(written.values(), chosen, strict=True):
                tokens.append(token)
            over = {index: tokens for index, tokens in written.items() if prompts[index].is_over(tokens)}
            yield over
            if len(over) == len(written):
                break
            if over:
                branches.retain([line for line, index in enumerate(written) if index not in over])
                written = {index: tokens for index, tokens in written.items() if index not in over}
            last = as_tokens([tokens[-1] for tokens in written.values()])
            positions = as_tokens([len(prompts[i].tokens) + len(tokens) - 1 for i, tokens in written.items()])
            chosen = _choose(trie.forward(last, positions, list(range(len(last))), branches.attend))
            branches.width += 1


def _batches(
    rows: Sequence[Row], prompts: Sequence[Prompt], budget: int, most_rows: int
) -> Iterator[tuple[list[Row], int]]:
    """Runs of sorted rows, each with the length of the prefix that they share."""
    batch: list[Row] = []
    shared = longest = 0
    for row in rows:
        needed = len(row.tokens) + min(prompts[row.requests[0]].limit, budget)  # few replies go further
        still_shared = min(shared, shared_length(batch[0].tokens, row.tokens)) if batch else 0
        cached = (len(batch) + 1) * (max(longest, needed) - still_shared)
        # A row from another subject would give each of the others its own copy of the examples.
        copies = len(batch) * (shared - still_shared) * (len(batch) > 1)
        if batch and (cached > budget * CACHED_PER_TOKEN or copies > budget or len(batch) >= most_rows):
            yield batch, shared
            batch = []
        shared, longest = (still_shared, max(longest, needed)) if batch else (len(row.tokens), needed)
        batch.append(row)
    yield batch, shared


class _Branches:
    """Each row's keys and values past the shared prefix, as (heads, rows, tokens, width), aligned right."""

    def __init__(self, walk: Walk, rows: Sequence[Row], shared: int) -> None:
        self._walk, self._shared = walk, shared
        self._lines = {id(row): line for line, row in enumerate(rows)}
        lengths = torch.tensor([len(row.tokens) - shared for row in rows])
        self.width = int(lengths.max())
        self._padding = torch.where(torch.arange(self.width) < self.width - lengths[:, None], -torch.inf, 0.0)
        self._stored: dict[nn.Module, list[Tensor]] = {}

    def keep(self, layer: nn.Module, row: Row) -> None:
        """Called while the walk's path is this row."""
        path = [states[:, self._shared : len(row.tokens)] for states in self._walk.path(layer)]
        if layer not in self._stored:
            self._stored[layer] = [
                _working(states[:, :0]).new_zeros(
                    len(states), len(self._lines), self.width + 2, states.shape[2]
                )
                for states in path
            ]
        for stored, states in zip(self._stored[layer], path, strict=True):
            stored[:, self._lines[id(row)], self.width - states.shape[1] : self.width] = states

    def retain(self, lines: list[int]) -> None:
        self._padding = self._padding[lines]
        for stored in self._stored.values():
            stored[:] = [states[:, lines] for states in stored]

    def attend(self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        stored, end = self._stored[layer], self.width + 1
        if stored[0].shape[2] < end:
            stored[:] = [functional.pad(states, (0, 0, 0, GROWTH)) for states in stored]
        stored[0][:, :, self.width], stored[1][:, :, self.width] = key, value
        own_keys, own_values = (states[:, :, :end] for states in stored)
        keys, values = (_working(states[:, : self._shared]) for states in self._walk.path(layer))

        # (key heads, rows, query heads for each, width)
        queries = (_working(query) * scale).unflatten(0, (len(key), -1)).transpose(1, 2).contiguous()
        on_own = queries @ own_keys.mT
        on_own[..., : self._padding.shape[1]] += self._padding[:, None].to(on_own)
        on_shared = (queries.flatten(1, 2) @ keys.mT).view(*queries.shape[:3], self._shared)
        weights = torch.cat([on_shared, on_own], -1).softmax(-1, dtype=torch.float32).to(queries.dtype)
        output = weights[..., self._shared :] @ own_values
        output += (weights[..., : self._shared].flatten(1, 2) @ values).view_as(output)
        return output.transpose(1, 2).flatten(0, 1).to(query.dtype)


def _working(states: Tensor) -> Tensor:
    """On a CPU, attention is in float32, as it is for scoring."""
    return states.float() if states.device.type == "cpu" else states


def generate_plainly(
    model: PreTrainedModel, rows: Sequence[Row], prompts: Sequence[Prompt], budget: int
) -> Iterator[Written]:
    """By transformers' own loop. Architectures that are not proven to batch go one prompt at a time."""
    may_batch = padding_is_harmless(model) and model.config.model_type in MASKING_FAMILIES
    model.generation_config = GenerationConfig()  # the checkpoint's penalties and sampling are not greedy
    batch: list[int] = []
    for row in sorted(rows, key=lambda row: len(row.tokens)):
        full = (len(batch) + 1) * len(row.tokens) > 4 * budget
        # A finished row goes on being fed, so under another's longer limit it could outrun the context.
        if batch and (full or not may_batch or prompts[row.requests[0]].limit != prompts[batch[0]].limit):
            yield _generate_batch(model, {index: prompts[index] for index in batch})
            batch = []
        batch.append(row.requests[0])
    yield _generate_batch(model, {index: prompts[index] for index in batch})


def _generate_batch(model: Any, prompts: dict[int, Prompt]) -> Written:
    width = max(len(prompt.tokens) for prompt in prompts.values())
    tokens = torch.zeros(len(prompts), width, dtype=torch.long)
    mask = torch.zeros_like(tokens)
    for line, prompt in enumerate(prompts.values()):
        tokens[line, width - len(prompt.tokens) :] = torch.tensor(prompt.tokens)
        mask[line, width - len(prompt.tokens) :] = 1
    written: Written = {}

    class Over(StoppingCriteria):
        def __call__(self, input_ids: Tensor, scores: Any, **_: Any) -> Any:
            for (index, prompt), line in zip(prompts.items(), input_ids[:, width:].tolist(), strict=True):
                if index not in written and prompt.is_over(line):
                    written[index] = line
            return torch.tensor([index in written for index in prompts], device=input_ids.device)

    def checked(_: Tensor, logits: Tensor) -> Tensor:
        _choose(logits)
        return logits

    model.generate(
        input_ids=tokens.to(model.device),
        attention_mask=mask.to(model.device),
        max_new_tokens=max(prompt.limit for prompt in prompts.values()),
        do_sample=False,
        pad_token_id=0,
        logits_processor=[checked],
        stopping_criteria=StoppingCriteriaList([Over()]),
    )
    return written
