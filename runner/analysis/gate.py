"""Holds a candidate to a hypothesis that was written before the experiment."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from statistics import variance
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from runner.analysis.comparison import Comparison, Gap
from runner.errors import UsageError, suggest
from runner.records import Run

Outcome = Literal["pass", "fail", "inconclusive"]

ROUNDING = 1e-9
MOST_TIMES = 1000  # beyond this many times the data, we say that nothing would settle it


def _percent(scale: float) -> BeforeValidator:
    def read(value: Any) -> Any:
        if isinstance(value, bool):
            raise ValueError("should be a number")
        return (
            float(value.strip()[:-1]) * scale
            if isinstance(value, str) and value.strip().endswith("%")
            else value
        )

    return BeforeValidator(read)


Points = Annotated[float, Field(ge=0, le=100), _percent(1)]
Limit = Annotated[float, Field(ge=0), _percent(0.01)]
Share = Annotated[Limit, Field(le=1)]


class Hypothesis(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    max_drop_points: Points
    max_group_drop_points: Points
    groups: dict[str, Points] = {}
    max_cost_ratio: Limit | None = None
    max_cost_per_item: Limit | None = None
    max_rate_limit_rate: Share | None = None
    safety: dict[str, Limit] = {}
    decide_by: Literal["interval", "point"] = "interval"


@dataclass(frozen=True)
class Condition:
    name: str
    outcome: Outcome
    value: float
    limit: float
    gap: Gap | None = None  # for a score; then `value` is the difference, and `limit` the lowest allowed


@dataclass(frozen=True)
class Decision:
    comparison: Comparison
    hypothesis: Hypothesis
    conditions: list[Condition]

    @property
    def outcome(self) -> Outcome:
        return "fail" if any(c.outcome == "fail" for c in self.conditions) else self.conditions[0].outcome


def check_groups(hypothesis: Hypothesis, known: Collection[str]) -> None:
    for key in hypothesis.groups.keys() - known:
        raise UsageError(
            f"The hypothesis names the group '{key}', which the runs lack. {suggest(key, known)}"
        )


def judge(comparison: Comparison, hypothesis: Hypothesis) -> list[Condition]:
    """The headline's condition comes first."""
    check_groups(hypothesis, comparison.gaps)
    design, conditions = comparison.design, []
    headline = design.headlines[0]
    everything = design.rollups[headline]
    for key, gap in comparison.gaps.items():
        # Another average of all the same items is no group.
        rollup = design.rollups[key]
        whole = rollup.weights.keys() == everything.weights.keys() and rollup.measure == everything.measure
        if key == headline or key in hypothesis.groups or not whole:
            points = hypothesis.max_drop_points if key == headline else hypothesis.max_group_drop_points
            floor = -hypothesis.groups.get(key, points) / 100
            outcome = _decide(gap, floor, hypothesis.decide_by, must_be_shown=key == headline)
            conditions.append(Condition(key, outcome, gap.difference, floor, gap))

    candidate, baseline = comparison.first, comparison.second
    limits = [
        ("cost_per_item", hypothesis.max_cost_per_item),
        ("rate_limit_rate", hypothesis.max_rate_limit_rate),
        *hypothesis.safety.items(),
    ]
    measured = [(key, _metric(candidate, key), limit) for key, limit in limits if limit is not None]
    if hypothesis.max_cost_ratio is not None:
        ours, theirs = (_metric(run, "cost_per_item") for run in (candidate, baseline))
        ratio = ours / theirs if theirs else math.inf if ours else 1.0
        measured.append(("cost_ratio", ratio, hypothesis.max_cost_ratio))
    return conditions + [
        Condition(key, "pass" if value <= limit + ROUNDING else "fail", value, limit)
        for key, value, limit in measured
    ]


def what_would_settle(comparison: Comparison, headline: Condition) -> tuple[int | None, int | None]:
    """How many more items, or more repeats, would settle it if the difference stayed as it is."""
    gap = comparison.headline
    enough = ((gap.difference - headline.limit) / gap.paired.quantile()) ** 2
    spread, imagined = gap.paired.variance, gap.pseudo_count / gap.paired.size**2
    if enough < ROUNDING**2:
        return None, None
    # With k times the items, the variance is spread / k + imagined / k².
    times = (spread + math.sqrt(spread**2 + 4 * enough * imagined)) / (2 * enough)
    items = comparison.design.size()
    more_items = max(1, math.ceil(items * (times - 1))) if times < MOST_TIMES else None

    # Repeats shrink only the part of the spread that lies within items.
    within = min(
        spread, sum(_variance_within_items(run, comparison) for run in (comparison.first, comparison.second))
    )
    room = enough - imagined - (spread - within)
    repeats = min(comparison.first.result.repeats, comparison.second.result.repeats)
    helps = within > 0 and room > 0 and within / room < MOST_TIMES
    return more_items, max(1, math.ceil(repeats * (within / room - 1))) if helps else None


def _decide(gap: Gap, floor: float, decide_by: str, must_be_shown: bool) -> Outcome:
    low, high = (gap.difference,) * 2 if decide_by == "point" else gap.interval(gap.corrected_confidence())
    if high < floor - ROUNDING:
        return "fail"
    return "inconclusive" if must_be_shown and low < floor - ROUNDING else "pass"


def _metric(run: Run, key: str) -> float:
    if key not in run.result.metrics:
        hint = "Give the model's prices." if key.startswith("cost") else suggest(key, run.result.metrics)
        raise UsageError(f"The hypothesis limits {key}, which {run.result.name} did not measure. {hint}")
    return run.result.metrics[key]


def _variance_within_items(run: Run, comparison: Comparison) -> float:
    design = comparison.design
    weights = design.rollups[design.headlines[0]].weights
    scores = defaultdict(list)
    for sample in run.samples:
        scores[sample.id].append(sample.score or 0.0)
    return sum(
        (weight / sum(weights.values()) / len(items)) ** 2 * variance(scores[item]) / len(scores[item])
        for cell, weight in weights.items()
        for items in [design.cells[cell].items]
        for item in items
        if len(scores[item]) > 1
    )
