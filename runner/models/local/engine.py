"""Log-likelihoods and text from a loaded model, pass by pass. Needs only torch and transformers."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from transformers import PreTrainedModel

from runner.errors import RunError
from runner.models.local.architectures import obstacle
from runner.models.local.generation import Prompt, Written, generate_on_trie, generate_plainly
from runner.models.local.head import Head
from runner.models.local.kernels import bound_caches
from runner.models.local.memory import keep_freed_memory
from runner.models.local.packing import pack
from runner.models.local.plain import Plain
from runner.models.local.rows import Query, Row, merge
from runner.models.local.trie import Trie

Answer = TypeVar("Answer")

CPU_BUDGET, GPU_BUDGET, SMALLEST_BUDGET = 2048, 8192, 8
LOGITS_PER_TOKEN = 1 << 15  # what a pass may hold for each token of its budget, whatever the vocabulary
OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "alloc_failed")


class Engine:
    def __init__(self, model: PreTrainedModel) -> None:
        bound_caches()
        self.model = model.eval()
        self.default_budget = CPU_BUDGET if model.device.type == "cpu" else GPU_BUDGET
        self.budget = self.default_budget
        self.obstacle = obstacle(model)
        ends = model.generation_config.eos_token_id
        self.end_tokens = frozenset(ends if isinstance(ends, list) else [] if ends is None else [ends])
        self.head = Head(model)
        self.path = Plain(model, self.head) if self.obstacle else Trie(model, self.head)
        if not self.obstacle and not hasattr(model, "_hf_hook"):
            pack(model, self.budget)
        keep_freed_memory()

    def score(self, queries: Sequence[Query]) -> Iterator[dict[int, float]]:
        """After each forward pass, the log-probabilities that it completed, by the query's index."""
        rows = merge([(query.context, query.continuation[:-1]) for query in queries])
        return self._within_memory(rows, lambda rows: self._score(rows, queries))

    def generate(self, prompts: Sequence[Prompt]) -> Iterator[Written]:
        """After each step, the tokens of the replies that it ended, by the prompt's index."""
        rows = [Row(prompt.tokens, len(prompt.tokens) - 1, [index]) for index, prompt in enumerate(prompts)]
        rows.sort(key=lambda row: row.tokens.tobytes())
        return self._within_memory(rows, lambda rows: self._generate(rows, prompts))

    @torch.inference_mode()
    def _generate(self, rows: list[Row], prompts: Sequence[Prompt]) -> Iterator[Written]:
        if isinstance(self.path, Trie):
            yield from generate_on_trie(self.path, rows, prompts, self.budget, self._most_reads())
        else:
            yield from generate_plainly(self.model, rows, prompts, self.budget)

    def _most_reads(self) -> int:
        return max(1, self.budget * LOGITS_PER_TOKEN // int(self.model.config.get_text_config().vocab_size))

    @torch.inference_mode()
    def _score(self, rows: list[Row], queries: Sequence[Query]) -> Iterator[dict[int, float]]:
        totals = {index: 0.0 for row in rows for index in row.requests}
        for segments, logits in self.path.passes(rows, self.budget, self._most_reads()):
            reads = [(segment.row, position) for segment in segments for position in segment.reads]
            picks = [
                (index, line, int(queries[index].continuation[step]))
                for line, (row, position) in enumerate(reads)
                for index in row.requests
                if (step := position + 1 - len(queries[index].context)) >= 0
            ]
            if picks:
                indices, lines, tokens = map(list, zip(*picks, strict=True))
                logprobs = logits[lines, tokens] - logits.logsumexp(-1)[lines]
                for index, logprob in zip(indices, logprobs.tolist(), strict=True):
                    totals[index] += logprob
            completed = (segment.row for segment in segments if segment.completes_row)
            yield {index: totals[index] for row in completed for index in row.requests}

    def _within_memory(
        self, rows: list[Row], work: Callable[[list[Row]], Iterator[dict[int, Answer]]]
    ) -> Iterator[dict[int, Answer]]:
        """Do the work; when memory runs out, halve the budget and take up the rows that are left."""
        answered: set[int] = set()
        while rows:
            try:
                for answers in work(rows):
                    answered.update(answers)
                    yield answers
            except (RuntimeError, MemoryError) as error:
                if isinstance(error, RuntimeError) and not any(
                    s in str(error).lower() for s in OUT_OF_MEMORY
                ):
                    raise
                if self.budget <= SMALLEST_BUDGET:
                    raise RunError(
                        f"Out of memory, even at {self.budget} tokens a pass. "
                        "Try dtype=bfloat16, model.device_map=auto or a lower model.context_length."
                    ) from None
                self.budget //= 2
            rows = [row for row in rows if row.requests[0] not in answered]
