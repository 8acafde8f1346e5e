"""Asking a model, by likelihood or for a reply, as any benchmark does."""

import asyncio
import math
from collections.abc import Awaitable, Iterable, Sequence
from typing import TypeVar

from runner.benchmarks.base import Findings
from runner.errors import RunError
from runner.models.base import Model, ScoreRequest
from runner.models.chat import ChatRequest
from runner.records import Sample

Outcome = TypeVar("Outcome")

IMPOSSIBLE = -1e30  # JSON has no infinity
UNREAD_WARNING = 0.005  # half a point of the score
UNREAD = {
    "unparsed": "hold no one answer. The report has them.",
    "cut_off": "were cut off. Raise model.max_tokens.",
    "refusal": "are refusals.",
    "filtered": "were stopped by a content filter.",
}


async def gather_all(asking: Iterable[Awaitable[Outcome]]) -> list[Outcome]:
    """If one fails, the others are still paid for, so wait for them to be stored."""
    outcomes = await asyncio.gather(*asking, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    return [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]


async def score_into(
    sample: Sample, model: Model, continuations: tuple[str, ...], may_cut: bool
) -> list[float]:
    """The continuations' log-probabilities after the sample's prompt. Broken ones stop the run."""
    scores = await model.score(ScoreRequest(sample.prompt, continuations, may_cut))
    logprobs, who = scores.logprobs, f"{model.name} on {sample.id}"
    if len(logprobs) != len(continuations):
        raise RunError(f"{who} gave {len(logprobs)} scores for {len(continuations)} options.")
    if any(math.isnan(logprob) or logprob == math.inf for logprob in logprobs):
        raise RunError(f"{who} gave scores that are NaN. Its weights are broken, or it needs dtype=float32.")
    if len(set(logprobs)) == 1 and len(set(continuations)) > 1:
        raise RunError(
            f"{who} gave scores that are all equal ({logprobs[0]:.4g}), so any answer would be arbitrary. "
            "Its weights are broken, or its tokenizer can't tell the options apart."
        )
    sample.logprobs = [max(logprob, IMPOSSIBLE) for logprob in logprobs]
    sample.tokens_cut, sample.usage, sample.seconds = scores.tokens_cut, scores.usage, scores.seconds
    return sample.logprobs


async def reply_into(sample: Sample, model: Model, request: ChatRequest) -> str | None:
    """The reply's text; None if it was cut off, refused or filtered, which the sample then says."""
    reply = await model.chat(request)
    sample.reply, sample.tokens_cut = reply.text, reply.tokens_cut
    sample.usage, sample.seconds = reply.usage, reply.seconds
    if reply.stop in UNREAD:
        sample.reason = reply.stop
        return None
    return reply.text


def note_unread(findings: Findings, reasons: Sequence[str | None]) -> None:
    for reason, explanation in UNREAD.items():
        share = findings.metrics[reason] = reasons.count(reason) / len(reasons)
        if share >= UNREAD_WARNING:
            findings.warnings.append(f"{share:.1%} of the replies score 0 because they {explanation}")
