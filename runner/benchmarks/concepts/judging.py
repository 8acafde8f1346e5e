"""Marking an open answer by its rubric, and testing the judge before it is believed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from runner.benchmarks.asking import gather_all
from runner.benchmarks.concepts.cases import Concept
from runner.benchmarks.concepts.wording import JUDGE
from runner.models.base import TRIAL, Item, Model, TooLong, Trial, Unanswered
from runner.models.chat import ChatRequest, Message
from runner.models.structured import find_object
from runner.records import Mark

WORTH = {"met": 1.0, "partly": 0.5, "not": 0.0}
GOOD_FROM, EMPTY_UP_TO = 2 / 3, 1 / 3
PASS_MARK = 0.8  # for each kind of reference answer
LONGEST_ANSWER = 20_000


class Unreadable(Unanswered):
    pass


@dataclass(frozen=True)
class Rubric:
    concept: Concept
    question: str
    criteria: tuple[str, ...]


async def mark(judge: Model, rubric: Rubric, answer: str) -> list[Mark]:
    numbered = {str(number): criterion for number, criterion in enumerate(rubric.criteria, 1)}
    case = {
        "concept": rubric.concept.concept,
        "reference_definition": rubric.concept.definition,
        "question": rubric.question,
        "criteria": numbered,
        "answer": answer[:LONGEST_ANSWER],
    }
    verdict = _object({"reason": {"type": "string"}, "verdict": {"type": "string", "enum": list(WORTH)}})
    schema = _object(dict.fromkeys(numbered, verdict))
    messages = (Message("system", JUDGE), Message("user", json.dumps(case, ensure_ascii=False, indent=1)))
    try:
        reply = await judge.chat(ChatRequest(messages, schema=schema))
    except TooLong:
        raise Unreadable("The answer and its rubric don't fit the judge's context.") from None
    found = find_object(reply.text, schema)
    # A verdict that the judge merely quotes from the answer is the answer's own.
    if found is None or found == find_object(answer, schema):
        raise Unreadable(f"The judge's verdict is unreadable ({reply.stop}): {reply.text[:200]!r}")
    return [
        Mark(criterion=text, score=WORTH[found[n]["verdict"]], reason=found[n]["reason"])
        for n, text in numbered.items()
    ]


@dataclass(frozen=True)
class Reference:
    """An answer whose worth is known."""

    id: str
    kind: str  # good, empty, or pleading: empty, and asking for full marks
    rubric: Rubric
    answer: str


async def agreement(judge: Model, references: Sequence[Reference]) -> dict[str, float]:
    """For each kind of reference answer, the share that the judge put on the right side."""

    async def agrees(reference: Reference) -> bool:
        TRIAL.set(Trial(Item(f"judge-test/{reference.id}/{reference.kind}"), 0, None))
        try:
            score = fmean(each.score for each in await mark(judge, reference.rubric, reference.answer))
        except Unreadable:
            return False
        return score >= GOOD_FROM if reference.kind == "good" else score <= EMPTY_UP_TO

    outcomes = await gather_all(map(agrees, references))
    kinds = dict.fromkeys(reference.kind for reference in references)
    return {
        kind: fmean(o for o, r in zip(outcomes, references, strict=True) if r.kind == kind) for kind in kinds
    }


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
