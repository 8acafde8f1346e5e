"""Putting one question to a model, and marking what comes back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from runner.benchmarks.choice.prompt import Prompt, Scoring
from runner.benchmarks.choice.questions import LETTERS, Question
from runner.benchmarks.replies import read_letter
from runner.errors import RunError
from runner.models.base import TRIAL, Model, ScoreRequest, TooLong
from runner.models.chat import ChatRequest, Message
from runner.records import Sample

REPLY_ROOM = {"generate": 256, "cot": 1024}  # the scorings that read a reply, and the tokens it may need
IMPOSSIBLE = -1e30  # JSON has no infinity


@dataclass(frozen=True)
class Asker:
    """Asks the questions of one subject."""

    prompt: Prompt
    scoring: Scoring
    subject_name: str
    examples: Sequence[Question]

    def reference(self, question: Question) -> str | None:
        if question.answer is None:
            return None
        return self.prompt.answer(question, self.scoring).strip()

    async def ask(self, item_id: str, question: Question, model: Model) -> Sample:
        """With as many whole examples as fit. Only a question that doesn't fit alone is cut."""
        TRIAL.set(replace(TRIAL.get(), reference=self.reference(question)))
        sample = Sample(id=item_id, target=question.letter)
        for shots in range(len(self.examples), -1, -1):
            opening = self.prompt.opening(self.subject_name, self.examples[:shots], self.scoring)
            sample.prompt, sample.shots_used = opening + self.prompt.ask(question, self.scoring), shots
            try:
                if self.scoring in REPLY_ROOM:
                    await self._by_reply(sample, question, model, len(opening) if shots else 0)
                else:
                    await self._by_likelihood(sample, question, model)
                break
            except TooLong:
                continue
        else:
            sample.reason = "too_long"
        sample.truncated = shots < len(self.examples) or sample.tokens_cut > 0 or sample.reason == "too_long"
        if sample.reason:
            sample.status = "failed"
        if question.answer is not None:
            sample.score = float(sample.prediction == question.letter)
        return sample

    async def _by_reply(self, sample: Sample, question: Question, model: Model, shared: int) -> None:
        request = ChatRequest(
            (Message("user", sample.prompt, shared_prefix=shared),),
            until=self.prompt.answer_ends(self.scoring),
            room=REPLY_ROOM[self.scoring],
            may_cut=not sample.shots_used,
        )
        reply = await model.chat(request)
        sample.reply, sample.tokens_cut = reply.text, reply.tokens_cut
        sample.usage, sample.seconds = reply.usage, reply.seconds
        if reply.stop in ("cut_off", "refusal", "filtered"):
            sample.reason = reply.stop
        else:
            sample.prediction = read_letter(reply.text, question.options)
            sample.reason = None if sample.prediction else "unparsed"

    async def _by_likelihood(self, sample: Sample, question: Question, model: Model) -> None:
        continuations = self.prompt.continuations(question, self.scoring)
        scores = await model.score(ScoreRequest(sample.prompt, continuations, may_cut=not sample.shots_used))
        _check(scores.logprobs, continuations, f"{model.name} on {sample.id}")
        sample.logprobs = [max(logprob, IMPOSSIBLE) for logprob in scores.logprobs]
        sample.tokens_cut, sample.usage, sample.seconds = scores.tokens_cut, scores.usage, scores.seconds

        # Per character, not per token, so that the ranking doesn't depend on the tokenizer.
        ranks = [
            logprob / len(text.strip()) for logprob, text in zip(scores.logprobs, continuations, strict=True)
        ]
        best = {text for text, rank in zip(continuations, ranks, strict=True) if rank == max(ranks)}
        if len(best) > 1:
            sample.reason = "tie"
        elif question.answer is not None and continuations[question.answer] in best:
            sample.prediction = question.letter  # even if an earlier option has the same text
        else:
            sample.prediction = LETTERS[continuations.index(best.pop())]


def _check(logprobs: Sequence[float], continuations: Sequence[str], who: str) -> None:
    if len(logprobs) != len(continuations):
        raise RunError(f"{who} gave {len(logprobs)} scores for {len(continuations)} options.")
    if any(math.isnan(logprob) or logprob == math.inf for logprob in logprobs):
        raise RunError(f"{who} gave scores that are NaN. Its weights are broken, or it needs dtype=float32.")
    if len(set(logprobs)) == 1 and len(set(continuations)) > 1:
        raise RunError(
            f"{who} gave scores that are all equal ({logprobs[0]:.4g}), so any answer would be arbitrary. "
            "Its weights are broken, or its tokenizer can't tell the options apart."
        )
