"""Which model should take which category, and what to expect of that.

Choosing the best of several and then quoting its score flatters it. So one part of the samples chooses, and
the other part estimates.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from runner.analysis.estimates import Estimate, estimate, item_scores
from runner.protocol import seeded_rank
from runner.records import Run, Sample, Usage

TOLERANCE = 0.02  # a cheaper model may be this far behind the best
ROUNDING = 1e-9


@dataclass(frozen=True)
class Expectation:
    score: float
    cost: float | None  # for one item


@dataclass(frozen=True)
class Proposal:
    routes: dict[str, int]  # for each category, the position of a run
    by_category: dict[str, Expectation]
    overall: Estimate
    cost: float | None
    alone: list[Expectation]  # each run, on the same held-out samples
    held_out: str


def propose(runs: Sequence[Run]) -> Proposal | None:
    """None unless these are different models' finished runs under one protocol, in several categories."""
    results = [run.result for run in runs]
    if len({(result.fingerprint, result.repeats, result.design.size()) for result in results}) > 1:
        return None
    if len({result.model.hash for result in results}) < max(2, len(runs)) or not all(
        r.intervals for r in results
    ):
        return None
    design, repeats = results[0].design, results[0].repeats
    if (
        any(result.status != "finished" for result in results)
        or min(len(c.items) for c in design.cells.values()) * repeats < 2
    ):
        return None
    scored = set(design.items())
    # Without repeats, half of each cell's items stand in for them.
    ranked = (sorted(cell.items, key=lambda item: seeded_rank(0, item)) for cell in design.cells.values())
    choosing_items = {item for items in ranked for item in items[: len(items) // 2]}
    parts: list[defaultdict[tuple[bool, str], list[Sample]]] = [defaultdict(list) for _ in runs]
    for part, run in zip(parts, runs, strict=True):
        for sample in run.samples:
            if sample.id in scored and "category" in sample.groups:
                chooses = sample.repeat < (repeats + 1) // 2 if repeats > 1 else sample.id in choosing_items
                part[chooses, sample.groups["category"]].append(sample)
    categories = sorted({category for _, category in parts[0]})
    if len(categories) < 2:
        return None

    routes = {category: _choose([_expect(part[True, category]) for part in parts]) for category in categories}
    held = {
        item
        for samples in (parts[0][False, category] for category in categories)
        for item in item_scores(samples)
    }
    cells = {
        name: cell.model_copy(update={"items": [i for i in cell.items if i in held]})
        for name, cell in design.cells.items()
    }
    held_design, headline = design.model_copy(update={"cells": cells}), design.rollups[design.headlines[0]]

    def outcome(choice: dict[str, int]) -> tuple[Estimate, float | None]:
        samples = [sample for category, run in choice.items() for sample in parts[run][False, category]]
        found = estimate(item_scores(samples), held_design, headline)
        assert found
        return found, _expect(samples).cost

    alone = (outcome(dict.fromkeys(categories, position)) for position in range(len(runs)))
    return Proposal(
        routes,
        {category: _expect(parts[run][False, category]) for category, run in routes.items()},
        *outcome(routes),
        alone=[Expectation(found.mean, cost) for found, cost in alone],
        held_out="repeats" if repeats > 1 else "items",
    )


def _expect(samples: Sequence[Sample]) -> Expectation:
    cost = Usage.total(sample.usage for sample in samples).cost
    return Expectation(fmean(sample.score or 0 for sample in samples), cost and cost / len(samples))


def _choose(options: Sequence[Expectation]) -> int:
    """The cheapest of those about as good as the best; the best, if a cost is unknown."""
    best = max(range(len(options)), key=lambda position: options[position].score)
    if any(option.cost is None for option in options):
        return best
    close = [
        n for n, option in enumerate(options) if option.score >= options[best].score - TOLERANCE - ROUNDING
    ]
    return min(close, key=lambda position: (options[position].cost or 0, -options[position].score))
