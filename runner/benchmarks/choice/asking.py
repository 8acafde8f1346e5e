"""Putting one question to a model, and marking what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from runner.benchmarks.asking import reply_into, score_into
from runner.benchmarks.choice.letters import read_letter
from runner.benchmarks.choice.prompt import Prompt, Scoring
from runner.benchmarks.choice.questions import LETTERS, Question
from runner.models.base import TRIAL, Model, TooLong
from runner.models.chat import ChatRequest, Message
from runner.records import Sample

REPLY_ROOM = {"generate": 256, "cot": 1024}  # the scorings that read a reply, and the tokens it may need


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
        if (text := await reply_into(sample, model, request)) is not None:
            sample.prediction = read_letter(text, question.options, question.text)
            sample.reason = None if sample.prediction else "unparsed"

    async def _by_likelihood(self, sample: Sample, question: Question, model: Model) -> None:
        continuations = self.prompt.continuations(question, self.scoring)
        logprobs = await score_into(sample, model, continuations, may_cut=not sample.shots_used)
        # Per character, not per token, so that the ranking doesn't depend on the tokenizer.
        ranks = [logprob / len(text.strip()) for logprob, text in zip(logprobs, continuations, strict=True)]
        best = {text for text, rank in zip(continuations, ranks, strict=True) if rank == max(ranks)}
        if len(best) > 1:
            sample.reason = "tie"
        elif question.answer is not None and continuations[question.answer] in best:
            sample.prediction = question.letter  # even if an earlier option has the same text
        else:
            sample.prediction = LETTERS[continuations.index(best.pop())]
