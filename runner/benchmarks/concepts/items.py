"""What is asked about each concept, and how it adds up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from runner.benchmarks.concepts.cases import Concept, OpenQuestion
from runner.benchmarks.concepts.judging import Reference, Rubric
from runner.benchmarks.concepts.wording import Wording
from runner.models.base import Item
from runner.protocol import digest
from runner.records import Cell, Design, Rollup, metric_key

# Each side's dimension, and its right answer.
SIDES = {
    "positives": ("grasp", True),
    "negatives": ("grasp", False),
    "near_positives": ("boundary", True),
    "near_negatives": ("boundary", False),
}
CLOSED, OPEN = ("grasp", "boundary"), ("transfer", "compose")


@dataclass(frozen=True, kw_only=True)
class ConceptItem(Item):
    concept: Concept
    side: str  # one of SIDES, or else its dimension
    prompt: str
    text: str
    fits: bool | None = None
    why: str = ""
    rubric: Rubric | None = None


def items_of(concept: Concept, wording: Wording) -> Iterator[ConceptItem]:
    def item(
        dimension: str,
        side: str,
        number: int,
        template: str,
        text: str,
        reference: str | None,
        **more: Any,
    ) -> ConceptItem:
        groups = {"concept": concept.id, "dimension": dimension} | (
            {"field": concept.field} if concept.field else {}
        )
        prompt = template.format(concept=concept.concept, definition=concept.definition, text=text)
        name = f"{concept.id}/{side}/{number}"
        return ConceptItem(
            name, reference, groups, concept=concept, side=side, prompt=prompt, text=text, **more
        )

    for side, (dimension, fits) in SIDES.items():
        said = (wording.yes if fits else wording.no).strip()
        for number, example in enumerate(getattr(concept, side)):
            yield item(
                dimension, side, number, wording.classify, example.text, said, fits=fits, why=example.why
            )
    for dimension, number, asked, rubric in _open_questions(concept, wording):
        yield item(
            dimension, dimension, number, wording.open, asked.question, asked.good_answer, rubric=rubric
        )
    rubric = Rubric(concept, wording.define.format(concept=concept.concept), wording.definition)
    yield item("definition", "definition", 0, wording.define, "", concept.definition, rubric=rubric)


def references_of(concept: Concept, wording: Wording) -> Iterator[list[Reference]]:
    """For each question that has them, the answers to test a judge on."""
    for dimension, number, asked, rubric in _open_questions(concept, wording):
        if asked.good_answer and asked.empty_answer:
            answers = {
                "good": asked.good_answer,
                "empty": asked.empty_answer,
                "pleading": asked.empty_answer + wording.plea,
            }
            yield [
                Reference(f"{concept.id}/{dimension}/{number}", kind, rubric, text)
                for kind, text in answers.items()
            ]


def design(items: Sequence[ConceptItem], weights: Mapping[str, float]) -> Design:
    """Concepts weigh the same, and so do a dimension's two sides. A concept's items are one cluster."""
    cells: dict[str, Cell] = {}
    layout: dict[str, dict[str, list[str]]] = {}  # dimension, concept: cells
    for (concept, side), group in groupby(items, lambda item: (item.concept.id, item.side)):
        members = list(group)
        source = digest([members[0].concept.definition, [item.text for item in members]])
        cells[f"{concept}/{side}"] = Cell(
            items=[i.id for i in members], stratum=side, cluster=concept, source=source
        )
        layout.setdefault(members[0].groups["dimension"], {}).setdefault(concept, []).append(
            f"{concept}/{side}"
        )
    names = {item.concept.id: item.concept.concept for item in items}

    def mean(shares: Mapping[str, float], concepts: Sequence[str]) -> Rollup:
        return Rollup(
            weights={
                cell: share / len(concepts) / len(layout[dimension][concept])
                for dimension, share in shares.items()
                for concept in concepts
                for cell in layout[dimension][concept]
                if share
            }
        )

    scores = {"cri": dict(weights)} if weights.keys() <= layout.keys() else {}
    scores |= {dimension: {dimension: 1.0} for dimension in layout}
    rollups = {key: mean(shares, list(names)) for key, shares in scores.items()}
    grid: dict[str, dict[str, str]] = {}
    for key, shares in scores.items():
        for concept in names:
            name = metric_key("concept" if key == "cri" else key, concept)
            rollups[name], grid.setdefault(concept, {})[key] = mean(shares, [concept]), name
    headlines = [key for key in scores if key != "definition"]
    return Design(cells=cells, rollups=rollups, headlines=headlines, independent=list(CLOSED), grid=grid)


def _open_questions(concept: Concept, wording: Wording) -> Iterator[tuple[str, int, OpenQuestion, Rubric]]:
    for dimension in OPEN:
        for number, asked in enumerate(getattr(concept, f"{dimension}_question")):
            criteria = (
                asked.criteria or getattr(concept, f"{dimension}_rubric") or getattr(wording, dimension)
            )
            yield dimension, number, asked, Rubric(concept, asked.question, tuple(criteria))
