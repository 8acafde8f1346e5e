"""Which worked examples go before a subject's questions."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from pydantic.dataclasses import dataclass

from runner.benchmarks.choice.exam import BySubject, Exam
from runner.benchmarks.choice.questions import Question, parse
from runner.benchmarks.choice.sources import NO_SUBJECT
from runner.errors import UsageError
from runner.protocol import seeded_rank
from runner.tables import Row


@runtime_checkable
class Fewshot(Protocol):
    def candidates(self, exam: Exam, subjects: Sequence[str]) -> BySubject:
        """Each subject's possible examples, in the order in which they are taken."""

    def default_count(self, benchmarks_own: int, candidates: BySubject) -> int:
        return benchmarks_own


class First(Fewshot):
    def candidates(self, exam: Exam, subjects: Sequence[str]) -> BySubject:
        return _for_each(subjects, exam.examples(subjects))


@dataclass
class Random(First):
    seed: int

    def candidates(self, exam: Exam, subjects: Sequence[str]) -> BySubject:
        return {
            subject: sorted(pool, key=lambda example: seeded_rank(self.seed, f"{subject}/dev/{example.id}"))
            for subject, pool in super().candidates(exam, subjects).items()
        }


@dataclass
class File(Fewshot):
    path: str

    def candidates(self, exam: Exam, subjects: Sequence[str]) -> BySubject:
        path = Path(self.path).expanduser()
        if not path.is_file():
            raise UsageError(f"fewshot.path: there is no file '{self.path}'.")
        # A run's own file is UTF-8 with letters, whatever the questions' files are.
        own = path.name == SAVED_AS
        reader = replace(exam.reader, encoding="utf-8") if own else exam.reader
        curated = Exam(path, reader, "letter" if own else exam.notation, exam.catalog)
        return _for_each(subjects, curated.read("dev", None))

    def default_count(self, benchmarks_own: int, candidates: BySubject) -> int:
        return max(1, min(map(len, candidates.values())))


@dataclass
class Listed(Fewshot):
    """Examples written out in a config, as `freeze` does with those of a file."""

    jsonl: str

    @classmethod
    def config(cls, examples: BySubject) -> dict[str, Any]:
        return {"_target_": f"{__name__}.{cls.__name__}", "jsonl": as_jsonl(examples)}

    def candidates(self, exam: Exam, subjects: Sequence[str]) -> BySubject:
        rows = [Row("fewshot.jsonl", json.loads(line)) for line in self.jsonl.split("\n") if line]
        listed = parse([(NO_SUBJECT, row) for row in rows], "letter")
        return {
            subject: [example for example in listed if example.subject == subject] for subject in subjects
        }


SAVED_AS = "examples.jsonl"


def choose(
    fewshot: Fewshot, exam: Exam, subjects: Sequence[str], shots: int | None, default: int
) -> BySubject:
    if shots == 0:
        return {subject: [] for subject in subjects}
    candidates = fewshot.candidates(exam, subjects)
    count = fewshot.default_count(default, candidates) if shots is None else shots
    for subject, pool in candidates.items():
        if len(pool) < count:
            raise UsageError(
                f"shots={count}, but there are {len(pool)} examples for '{subject}'. Examples come from "
                "the dev split, or from fewshot=file fewshot.path=FILE."
            )
        if any(example.answer is None for example in pool[:count]):
            raise UsageError(f"The examples for '{subject}' have no answers.")
    return {subject: pool[:count] for subject, pool in candidates.items()}


def leaked(examples: BySubject, questions: Sequence[Question]) -> list[Question]:
    """The questions whose answers their own prompts give away."""
    shown = {(subject, e.text, frozenset(e.options)) for subject, pool in examples.items() for e in pool}
    return [q for q in questions if (q.subject, q.text, frozenset(q.options)) in shown]


def as_jsonl(examples: BySubject) -> str:
    rows = [
        {
            "subject": subject,
            "id": example.id,
            "question": example.text,
            "choices": list(example.options),
            "answer": example.letter,
            "explanation": example.explanation,
        }
        for subject, pool in examples.items()
        for example in pool
    ]
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _for_each(subjects: Sequence[str], pools: BySubject) -> BySubject:
    """Examples that name no subject serve every subject."""
    return {subject: pools.get(subject) or pools.get(NO_SUBJECT, []) for subject in subjects}
