"""From text to tokens that fit the context."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from runner.errors import UsageError
from runner.models.base import ScoreRequest, TooLong
from runner.models.local.rows import Query, Tokens, as_tokens, shared_length
from runner.models.local.template import ChatTemplate

TAIL_CHARACTERS = 96
AGREEING_TOKENS = 6


@dataclass(frozen=True)
class Encoded:
    queries: list[Query]
    tokens_cut: int


class Encoder:
    def __init__(self, tokenizer: Any, template: ChatTemplate | None, context_length: int | None) -> None:
        self.tokenizer = tokenizer
        self.template = template
        self.context_length = context_length
        # A template writes its own start token. Some tokenizers also add an end token, which we don't want.
        marked, bare = tokenizer.encode("a"), tokenizer.encode("a", add_special_tokens=False)
        self._start = as_tokens([] if template or not bare else marked[: marked.index(bare[0])])
        self._opening = self.encode(template.opening()) if template else self._start

    def encode(self, text: str) -> Tokens:
        return as_tokens(self.tokenizer.encode(text, add_special_tokens=False))

    def prompt(self, text: str) -> Tokens:
        return np.concatenate([self._start, self.encode(text)])

    def queries(self, request: ScoreRequest) -> Encoded:
        prompt, continuations = request.prompt, request.continuations
        if self.template:
            prompt = self.template.before_answer(prompt)
            if prompt[-1].isspace() or prompt.endswith(">"):  # a new turn needs no gap before its first word
                continuations = tuple(text.lstrip(" ") for text in continuations)
        context, endings = self.split(prompt, continuations)
        context = np.concatenate([self._start, context])
        if not len(context):
            context = as_tokens([self.tokenizer.bos_token_id or self.tokenizer.eos_token_id or 0])
        if not all(map(len, endings)):
            raise UsageError(f"This model's tokenizer drops one of the options {continuations} entirely.")
        fitted = self.fit(context, max(map(len, endings)) - 1, request.may_cut)
        return Encoded([Query(fitted, ending) for ending in endings], len(context) - len(fitted))

    def fit(self, prompt: Tokens, reserved: int, may_cut: bool) -> Tokens:
        """Leave room for `reserved` more tokens. A cut spares the start token or the template's opening."""
        if self.context_length is None or len(prompt) + reserved <= self.context_length:
            return prompt
        room = self.context_length - reserved
        if not may_cut or room < 1:
            raise TooLong
        spared = shared_length(prompt, self._opening)
        spared = spared if spared <= room // 2 else 0
        return np.concatenate([prompt[:spared], prompt[len(prompt) - room + spared :]])

    def split(self, prompt: str, continuations: tuple[str, ...]) -> tuple[Tokens, list[Tokens]]:
        """The tokens of each prompt-plus-continuation: those that all share with the prompt, and the rest.

        A continuation can merge with the end of the prompt, so they must be encoded together. The prompt's
        tail does for that, provided that its tokens have fallen into step with the whole prompt's.
        """
        whole = self.encode(prompt)
        tail = prompt[-TAIL_CHARACTERS:]
        tail_tokens = self.encode(tail)
        kept, endings = self._endings(tail, tail_tokens, continuations)
        merged = len(tail_tokens) - kept
        if shared_length(whole[::-1], tail_tokens[::-1]) >= merged + AGREEING_TOKENS:
            return whole[: len(whole) - merged], endings
        kept, endings = self._endings(prompt, whole, continuations)
        return whole[:kept], endings

    def _endings(self, text: str, tokens: Tokens, continuations: tuple[str, ...]) -> tuple[int, list[Tokens]]:
        candidates = [self.encode(text + continuation) for continuation in continuations]
        kept = min(shared_length(tokens, candidate) for candidate in candidates)
        return kept, [candidate[kept:] for candidate in candidates]
