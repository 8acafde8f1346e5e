"""The concept benchmark: grasp, boundary, transfer and composition, and their index `cri`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, field
from itertools import groupby
from statistics import fmean
from typing import Any, Literal

import pydantic
from pydantic import ConfigDict, NonNegativeFloat, PositiveInt, SkipValidation

from runner.benchmarks.asking import reply_into, score_into
from runner.benchmarks.base import Benchmark, Findings, Names
from runner.benchmarks.concepts import judging
from runner.benchmarks.concepts.cases import Concept, load_concepts
from runner.benchmarks.concepts.items import CLOSED, OPEN, ConceptItem, design, items_of, references_of
from runner.benchmarks.concepts.review import review
from runner.benchmarks.concepts.wording import JUDGE, WORDINGS
from runner.benchmarks.data import SHIPPED, mostly_chinese, own_data
from runner.benchmarks.yes_no import read_yes_no
from runner.errors import UsageError, suggest
from runner.models.base import Model, TooLong, Unanswered, abilities
from runner.models.chat import ChatRequest, Message
from runner.models.thinking import without_thinking
from runner.protocol import digest, seeded_rank
from runner.records import Cell, Design, ModelRecord, Result, Sample

JUDGE_TEST_QUESTIONS = 10
SAID = {True: "yes", False: "no", None: None}


@pydantic.dataclasses.dataclass(
    kw_only=True, config=ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)
)
class Concepts(Benchmark):
    name: str = "concepts"
    data: str | None = None
    language: Literal["zh", "en"] | None = None
    concepts: Names | None = None
    scoring: Literal["auto", "letter", "generate"] = "auto"
    weights: dict[str, NonNegativeFloat] = field(default_factory=dict)
    judge: SkipValidation[Any] = None
    seed: int = 42
    limit: PositiveInt | None = None

    def prepare(self, shared: frozenset[str]) -> None:
        if self.weights.keys() != {*CLOSED, *OPEN} or not math.isclose(
            sum(self.weights.values()), 1, abs_tol=1e-6
        ):
            raise UsageError(
                f"benchmark.weights must give {', '.join(CLOSED + OPEN)} shares that add up to 1."
            )
        if self.judge is not None and "chat" not in abilities(type(self.judge)):
            raise UsageError(f"{self.judge.name} can't chat, so it can't judge.")
        self._scoring = (
            ("letter" if "score" in shared else "generate") if self.scoring == "auto" else self.scoring
        )
        own = own_data(self.data, self.name)
        concepts = load_concepts(own or SHIPPED / "concepts" / (self.language or "zh"))
        self._language = self.language or ("zh" if mostly_chinese(c.definition for c in concepts) else "en")
        self._wording, self._concepts = WORDINGS[self._language], self._chosen(concepts)
        self._items = [item for concept in self._concepts for item in items_of(concept, self._wording)]
        self._agreement: dict[str, float] = {}
        self._judge_down: Unanswered | None = None
        self._judged = self.judge is not None

    def needs(self) -> frozenset[str]:
        return frozenset({"score" if self._scoring == "letter" else "chat", *["chat"] * self._judged})

    def helpers(self) -> dict[str, Model]:
        return {} if self.judge is None else {"judge": self.judge}

    async def begin(self, helpers: Mapping[str, Model]) -> None:
        """A judge that can't tell good answers from empty ones marks nothing."""
        if "judge" in helpers:
            self._judge = helpers["judge"]
            try:
                self._agreement = await judging.agreement(self._judge, self._references())
                self._judged = min(self._agreement.values()) >= judging.PASS_MARK
            except Unanswered as failure:
                self._judge_down = failure

    def items(self) -> Sequence[ConceptItem]:
        return [item for item in self._items if self._judged or item.rubric is None]

    async def run(self, item: ConceptItem, model: Model) -> Sample:
        sample = Sample(id=item.id, prompt=item.prompt, target=SAID[item.fits], score=0)
        try:
            if item.rubric:
                await self._open(sample, item.rubric, model)
            else:
                sample = sample.model_copy(update={"why": item.why} if item.why else {})
                sample.prediction = SAID[await self._closed(sample, model)]
                sample.score = float(sample.prediction == sample.target)
        except TooLong:
            sample.reason, sample.truncated = "too_long", True
        if sample.reason and sample.status == "ok":
            sample.status = "failed"
        return sample

    def protocol(self) -> dict[str, Any]:
        concepts = {
            concept.id: digest(concept.model_dump(exclude_defaults=True)) for concept in self._concepts
        }
        return {
            "language": self._language,
            "scoring": self._scoring,
            "weights": self.weights,
            "prompt": asdict(self._wording),
            "judge": self.judge and self.judge.identity(),
            "judge_prompt": self.judge and digest(JUDGE),
            "data": digest(concepts),
            "concepts": concepts,
        }

    def design(self) -> Design:
        return design(self.items(), self.weights)

    def settled(self) -> dict[str, Any]:
        return {"scoring": self._scoring, "language": self._language}

    def texts(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        return {item.id: (item.text, ()) for item in self._items if item.text}

    def cells_with_texts(self) -> dict[str, Cell]:
        return design(self._items, self.weights).cells  # the open questions too, judge or no judge

    def review(self, samples: Sequence[Sample], result: Result) -> Findings:
        findings = review(samples, self._items, result)
        if self.judge is None:
            findings.warnings.insert(0, "There is no cri without a judge. Add one: judge=claude judge.name=…")
            return findings
        by_kind = {f"judge_agreement_{kind}": share for kind, share in self._agreement.items()}
        findings.show("Judge", "{:.0%}", {"judge_agreement": fmean(by_kind.values()), **by_kind})
        if not self._judged:
            failed = ", ".join(f"{share:.0%} of the {kind} ones" for kind, share in self._agreement.items())
            findings.warnings.insert(
                0,
                f"There is no cri: the judge failed its test. Of the reference answers it got right "
                f"{failed}; {judging.PASS_MARK:.0%} of each is needed. Name another: judge=… reuse=all",
            )
        judge = ModelRecord(
            name=self.judge.name, hash=digest(identity := self.judge.identity()), identity=identity
        )
        if judge.weights() == result.model.weights() or judge.name == result.model.name:
            result.tags["self_judged"] = "true"
            findings.warnings.append("The model judges itself, and models favour their own answers.")
        return findings

    async def _closed(self, sample: Sample, model: Model) -> bool | None:
        if self._scoring == "letter":
            yes, no = await score_into(sample, model, (self._wording.yes, self._wording.no), may_cut=False)
            return yes > no
        request = ChatRequest((Message("user", sample.prompt),), until=r"\S[^\n]*\n", room=256)
        if (text := await reply_into(sample, model, request)) is None:
            return None
        said = read_yes_no(text)
        sample.reason = "unparsed" if said is None else None
        return said

    async def _open(self, sample: Sample, rubric: judging.Rubric, model: Model) -> None:
        text = await reply_into(sample, model, ChatRequest((Message("user", sample.prompt),)))
        if not (answer := without_thinking(text or "")):
            sample.reason = sample.reason or "unparsed"
            return
        try:
            if self._judge_down:  # untested, so not to be believed
                raise self._judge_down.with_traceback(None)
            sample.marks = await judging.mark(self._judge, rubric, answer)
            sample.score = fmean(mark.score for mark in sample.marks)
        except Unanswered as failure:
            sample.status, sample.reason, sample.score = "error", f"judge: {failure}", None

    def _references(self) -> list[judging.Reference]:
        """The cases' own reference answers, made up to the number with ours."""

        def drawn(concepts: Sequence[Concept]) -> list[list[judging.Reference]]:
            found = (each for concept in concepts for each in references_of(concept, self._wording))
            return sorted(found, key=lambda each: seeded_rank(self.seed, each[0].id))

        own = drawn(self._concepts)
        taken = {each[0].id for each in own}
        ours = (
            each
            for each in drawn(load_concepts(SHIPPED / "concepts" / self._language))
            if each[0].id not in taken
        )
        return [reference for each in [*own, *ours][:JUDGE_TEST_QUESTIONS] for reference in each]

    def _chosen(self, concepts: list[Concept]) -> list[Concept]:
        known = {concept.id for concept in concepts}
        for name in set(self.concepts or known) - known:
            raise UsageError(f"benchmark.concepts: there is no '{name}'. {suggest(name, known)}")
        wanted = sorted(
            (concept for concept in concepts if concept.id in (self.concepts or known)),
            key=lambda concept: (concept.field, seeded_rank(self.seed, concept.id)),
        )
        drawn = (
            c
            for _, group in groupby(wanted, lambda concept: concept.field)
            for c in list(group)[: self.limit]
        )
        return sorted(drawn, key=lambda concept: concept.id)
