"""The multiple-choice benchmark. C-Eval, CMMLU, MMLU and users' own exams differ only in YAML."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean
from typing import Any, ClassVar, Literal

import pydantic
from pydantic import ConfigDict, NonNegativeInt, PositiveInt

from runner.benchmarks.asking import gather_all
from runner.benchmarks.base import Benchmark, Findings, Names
from runner.benchmarks.choice import examples, prompt, rollups, sources
from runner.benchmarks.choice.asking import REPLY_ROOM, Asker
from runner.benchmarks.choice.exam import Exam, read_catalog
from runner.benchmarks.choice.examples import Fewshot, First
from runner.benchmarks.choice.questions import Notation, Question, table_reader
from runner.benchmarks.choice.review import review
from runner.errors import UsageError, some
from runner.models.base import Item, Model
from runner.protocol import digest, seeded_rank
from runner.records import Cell, Design, Result, Sample, Usage


@dataclass(frozen=True, kw_only=True)
class ChoiceItem(Item):
    question: Question


@pydantic.dataclasses.dataclass(
    kw_only=True, config=ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)
)
class MultipleChoice(Benchmark):
    local_keys: ClassVar[tuple[str, ...]] = ("data", "encoding", "answers", "columns")

    name: str
    data: str | None = None
    dataset: str | None = None
    hub: sources.Hub | None = None
    encoding: str = "utf-8"
    columns: list[str] | None = None
    answers: Notation = "auto"
    split: Literal["val", "test", "dev", "train"] = "val"
    subjects: Names | None = None
    scoring: Literal["auto", "letter", "text", "generate", "cot"] = "auto"
    rotate: bool = False
    average: rollups.Average = "micro"
    default_shots: NonNegativeInt = 0
    prompt: dict[str, str | None] = field(default_factory=dict)
    catalog: str | None = None
    note: str | None = None
    shots: NonNegativeInt | None = None
    fewshot: Fewshot = field(default_factory=First)
    seed: int = 42
    limit: PositiveInt | None = None

    def prepare(self, abilities: frozenset[str]) -> None:
        natural: prompt.Scoring = "letter" if "score" in abilities else "generate"
        self._scoring = natural if self.scoring == "auto" else self.scoring
        self._rotate = self.rotate and self._scoring != "text"  # which shows no options to rotate
        self._catalog = read_catalog(self.catalog)
        path = sources.locate(self.data, self.dataset or self.name, self.hub, {self.split, "dev"})
        exam = self._exam = Exam(path, table_reader(self.encoding, self.columns), self.answers, self._catalog)
        self._split = exam.own_split() or self.split
        by_subject = exam.questions(self._split, self.subjects)
        self._sources = {
            s: digest(sorted([q.id, q.text, q.options] for q in pool)) for s, pool in by_subject.items()
        }
        questions = [question for pool in by_subject.values() for question in self._limited(pool)]

        self._examples = examples.choose(self.fewshot, exam, list(by_subject), self.shots, self.default_shots)
        self._leaked = [_id(question) for question in examples.leaked(self._examples, questions)]
        if self._leaked and (self._split == "dev" or not isinstance(self.fewshot, First)):
            raise UsageError(f"The examples include the very questions being asked: {some(self._leaked)}.")

        if self._scoring == "cot" and not all(
            e.explanation for pool in self._examples.values() for e in pool
        ):
            raise UsageError(
                "scoring=cot needs examples with an explanation column. Add one, or set shots=0."
            )

        self._prompt = prompt.resolve(self.prompt, (q for pool in by_subject.values() for q in pool))
        self._askers = {
            subject: Asker(
                self._prompt, self._scoring, self._catalog.get(subject, {}).get("name", subject), shown
            )
            for subject, shown in self._examples.items()
        }
        self._items = [
            ChoiceItem(
                id=_id(question),
                reference=self._askers[question.subject].reference(question),
                groups=rollups.groups_of(question.subject, self._catalog),
                question=question,
            )
            for question in questions
        ]

    def needs(self) -> frozenset[str]:
        return frozenset({"chat" if self._scoring in REPLY_ROOM else "score"})

    def items(self) -> Sequence[ChoiceItem]:
        return self._items

    async def run(self, item: ChoiceItem, model: Model) -> Sample:
        asker, question = self._askers[item.question.subject], item.question
        if not self._rotate:
            return await asker.ask(item.id, question, model)
        turns = range(len(question.options))
        return _combined(
            await gather_all(asker.ask(item.id, question.rotated(turn), model) for turn in turns)
        )

    def protocol(self) -> dict[str, Any]:
        def content(question: Question) -> list[Any]:
            return [question.text, question.options, question.answer]

        def shown(example: Question) -> list[Any]:
            return [*content(example), example.explanation if self._scoring == "cot" else ""]

        subjects = {
            subject: {
                "name": self._askers[subject].subject_name,
                "items": len(items),
                "data": digest(sorted([item.id, item.groups, *content(item.question)] for item in items)),
            }
            for subject, items in self._by_subject().items()
        }
        return {
            "split": self._split,
            "scoring": self._scoring,
            "shots": max(map(len, self._examples.values())),
            "rotate": self._rotate,
            "average": self.average,
            "prompt": self._prompt.parts(self._scoring),
            "data": digest([subject["data"] for subject in subjects.values()]),
            "subjects": subjects,
            "examples": {
                subject: {"ids": [example.id for example in pool], "data": digest(list(map(shown, pool)))}
                for subject, pool in self._examples.items()
                if pool
            },
        }

    def design(self) -> Design:
        cells = {
            subject: Cell(items=[item.id for item in items], stratum=subject, source=self._sources[subject])
            for subject, items in self._by_subject().items()
        }
        return rollups.design(cells, self._catalog, self.average, self._rotate)

    def settled(self) -> dict[str, Any]:
        values: dict[str, Any] = {
            "split": self._split,
            "scoring": self._scoring,
            "prompt": vars(self._prompt),
        }
        values["shots"] = max(map(len, self._examples.values()))
        if isinstance(self.fewshot, examples.File):
            listed = self.fewshot.candidates(self._exam, list(self._examples))
            values["fewshot"] = examples.Listed.config(listed)
        return values

    def texts(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        return {item.id: (item.question.text, item.question.options) for item in self._items}

    def inputs(self) -> dict[str, str]:
        return {examples.SAVED_AS: examples.as_jsonl(self._examples)} if any(self._examples.values()) else {}

    def review(self, samples: Sequence[Sample], result: Result) -> Findings:
        findings = review(samples, {item.id: item.question for item in self._items}, result)
        if self._leaked:
            findings.warnings.append(
                f"The dev split repeats questions that were asked: {some(self._leaked)}."
            )
        if self.rotate and not self._rotate:
            findings.warnings.append(
                "benchmark.rotate does nothing under scoring=text, which lists no options."
            )
        if self.note:
            findings.warnings.insert(0, self.note)
        return findings

    def _by_subject(self) -> dict[str, list[ChoiceItem]]:
        groups = groupby(self._items, lambda item: item.question.subject)
        return {subject: list(items) for subject, items in groups}

    def _limited(self, pool: list[Question]) -> list[Question]:
        if self.limit is None:
            return pool
        drawn = set(sorted(map(_id, pool), key=lambda item: seeded_rank(self.seed, item))[: self.limit])
        return [question for question in pool if _id(question) in drawn]


def _id(question: Question) -> str:
    return f"{question.subject}/{question.id}"


def _combined(asked: Sequence[Sample]) -> Sample:
    """One sample for all the rotations: it shows the first, and scores their mean."""
    scores = [sample.score for sample in asked if sample.score is not None]
    kept = {"prediction", "target", "score", "reason", "logprobs", "reply"}
    return asked[0].model_copy(
        update={
            "score": fmean(scores) if scores else None,
            "measures": {rollups.ALL_ROTATIONS: min(scores)} if scores else {},
            "status": "failed" if all(sample.reason for sample in asked) else "ok",
            "truncated": any(sample.truncated for sample in asked),
            "usage": Usage.total(sample.usage for sample in asked),
            "seconds": sum(sample.seconds for sample in asked),
            "rotations": [sample.model_dump(include=kept) for sample in asked],
        }
    )
