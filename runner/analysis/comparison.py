"""Two runs, paired by item."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import stdev
from typing import Any, Literal

from runner.analysis.estimates import CONFIDENCE, Estimate, estimate, item_scores
from runner.errors import Stopped, UsageError, some
from runner.protocol import differences
from runner.records import Design, Result, Rollup, Run

Verdict = Literal["ahead", "behind", "indistinguishable"]
Kind = Literal["models", "calibration", "ablation", "confounded"]


@dataclass(frozen=True)
class Gap:
    """The first run's score less the second's."""

    first: float
    second: float
    paired: Estimate
    pseudo_count: float
    rivals: int = 1  # how many such gaps are looked at together

    @property
    def difference(self) -> float:
        return self.paired.mean

    def margin(self, confidence: float = CONFIDENCE) -> float:
        """Imagined disagreements, one each way, keep it honest when the real ones are few."""
        variance = self.paired.variance + self.pseudo_count / self.paired.size**2
        return self.paired.quantile(confidence) * math.sqrt(variance)

    def interval(self, confidence: float = CONFIDENCE) -> tuple[float, float]:
        margin = self.margin(confidence)
        return max(-1.0, self.difference - margin), min(1.0, self.difference + margin)

    def corrected_confidence(self) -> float:
        """Bonferroni's: the intervals of all the rivals hold together."""
        return 1 - (1 - CONFIDENCE) / self.rivals

    @property
    def verdict(self) -> Verdict:
        low, high = self.interval(self.corrected_confidence())
        return "ahead" if low > 0 else "behind" if high < 0 else "indistinguishable"


@dataclass(frozen=True)
class Comparison:
    first: Run
    second: Run
    kind: Kind
    design: Design  # of the items that both have
    gaps: dict[str, Gap]
    gained: list[str]  # items on which the first run did better
    lost: list[str]
    differences: list[str]
    caveats: list[str]

    @property
    def headline(self) -> Gap:
        return self.gaps[self.design.headlines[0]]


def gap(
    first: Mapping[str, float], second: Mapping[str, float], design: Design, rollup: Rollup, rivals: int = 1
) -> Gap | None:
    items = [item for cell in rollup.weights for item in design.cells[cell].items]
    changes = {item: first[item] - second[item] for item in items if item in first and item in second}
    ours, theirs, paired = (estimate(values, design, rollup) for values in (first, second, changes))
    if not (ours and theirs and paired):
        return None
    steps = [change**2 for change in changes.values() if change] or [1.0]
    return Gap(ours.mean, theirs.mean, paired, 1 + sum(steps) / len(steps), rivals)


def compare(first: Run, second: Run, *, insist: bool = False, opponents: int = 1) -> Comparison:
    """Refuses what would be unfair, unless told to insist; then it says so."""
    protocols = differences(first.result.protocol, second.result.protocol)
    same_model = _same_model(first.result, second.result)
    kinds: tuple[Kind, Kind] = ("confounded", "ablation") if protocols else ("models", "calibration")
    kind, caveats = kinds[same_model], []
    if kind == "confounded":
        if not insist:
            raise UsageError(
                f"These runs differ in both model and protocol, so a gap could be due to either: "
                f"{some(protocols, 8)}.\nRun both models under one protocol, or add --insist."
            )
        caveats.append("Both the model and the protocol differ: the gap says nothing about either alone.")
    for run in (first, second):
        if run.result.status != "finished":
            if not insist:
                raise Stopped(f"{run.result.name} is {run.result.status}, not finished. Resume it first.")
            caveats.append(
                f"{run.result.name} is {run.result.status}; what it lacks may not be a fair sample."
            )

    scores = [item_scores(run.samples) for run in (first, second)]
    design = _shared_design(first, second, scores[0].keys() & scores[1].keys(), insist)
    items = design.items()
    if any(len(items) != run.result.design.size() for run in (first, second)):
        caveats.append(f"Only the {len(items):,} items that both runs scored are compared.")
    if len({run.result.design.headlines[0] for run in (first, second)}) > 1:
        caveats.append(f"One run lacks the other's headline, so the verdict is on {design.headlines[0]}.")
    if first.result.protocol.get("average") != second.result.protocol.get("average"):
        caveats.append("The runs average differently; here both are weighted alike.")

    by_measure = {
        measure: [item_scores(run.samples, measure) for run in (first, second)] if measure else scores
        for measure in {rollup.measure for rollup in design.rollups.values()}
    }
    families = design.families()
    gaps = {
        key: found
        for key, rollup in design.rollups.items()
        for ours, theirs in [by_measure[rollup.measure]]
        if (found := gap(ours, theirs, design, rollup, families[key] * opponents))
    }
    gained = [item for item in items if scores[0][item] > scores[1][item]]
    lost = [item for item in items if scores[0][item] < scores[1][item]]
    others = differences(_circumstances(first), _circumstances(second))
    return Comparison(first, second, kind, design, gaps, gained, lost, protocols + others, caveats)


def deviation(run: Run, design: Design) -> float | None:
    """Of the headline, over the run's repeats."""
    rollup = design.rollups[design.headlines[0]]
    repeats = (
        item_scores(s for s in run.samples if s.repeat == repeat) for repeat in range(run.result.repeats)
    )
    means = [found.mean for scores in repeats if (found := estimate(scores, design, rollup))]
    return stdev(means) if len(means) > 1 else None


def largest_logprob_gap(comparison: Comparison) -> float | None:
    """For one model under one protocol: how far rounding alone moved it."""
    if comparison.kind != "calibration":
        return None
    theirs = {(sample.id, sample.repeat): sample.logprobs for sample in comparison.second.samples}
    pairs = (
        pair
        for sample in comparison.first.samples
        for pair in zip(sample.logprobs or [], theirs.get((sample.id, sample.repeat)) or [], strict=False)
    )
    return max((abs(mine - other) for mine, other in pairs), default=None)


def _circumstances(run: Run) -> dict[str, Any]:
    result = run.result
    return {
        "model": {"name": result.model.name} | result.model.identity,
        "answered_by": _answered_by(result),
        "frozen": result.frozen,
        "repeats": result.repeats,
        "truncated_samples": sum(sample.truncated for sample in run.samples),
        "failed_samples": dict(Counter(s.reason for s in run.samples if s.status == "failed")),
    } | {f"environment.{key}": value for key, value in result.environment.items()}


def _shared_design(first: Run, second: Run, scored: set[str], by_id_alone: bool) -> Design:
    """The smaller run's design, cut down to the items that are the same question in both."""
    base, other = (
        run.result.design for run in sorted((first, second), key=lambda run: run.result.design.size())
    )
    cells = {
        name: cell.model_copy(update={"items": items})
        for name, cell in base.cells.items()
        if name in other.cells and (by_id_alone or cell.source == other.cells[name].source)
        if (items := [item for item in cell.items if item in scored])
    }
    rollups = {
        key: rollup.model_copy(update={"weights": weights})
        for key, rollup in base.rollups.items()
        if key in other.rollups and (weights := {c: w for c, w in rollup.weights.items() if c in cells})
        # Part of HARD is not HARD.
        if key not in base.headlines[1:] or len(weights) == len(rollup.weights)
    }
    if base.headlines[0] not in rollups:
        raise UsageError("These runs have no scored questions in common, so there is nothing to pair.")
    return Design(cells=cells, rollups=rollups, headlines=[key for key in base.headlines if key in rollups])


def _same_model(first: Result, second: Result) -> bool:
    """One name at one endpoint may serve another checkpoint tomorrow."""
    ours, theirs = _answered_by(first), _answered_by(second)
    return first.model.weights() == second.model.weights() and not (ours and theirs and ours != theirs)


def _answered_by(result: Result) -> list[str] | None:
    used = result.usage.get("model", {})
    return sorted(name for name, usage in used.items() if usage.calls) if result.model.paid else None
