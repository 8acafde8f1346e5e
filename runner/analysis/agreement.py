"""Blind review: which samples people see, and how far their marks agree."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from runner.protocol import digest, seeded_rank
from runner.records import Run, Sample

PASSES_FROM = 0.5  # for an answer that a judge scored


@dataclass(frozen=True)
class Case:
    id: str  # says nothing of the model
    run: int
    sample: Sample

    @property
    def passed(self) -> bool:
        return (self.sample.score or 0) >= PASSES_FROM


@dataclass(frozen=True)
class Agreement:
    count: int
    share: float
    kappa: float | None  # undefined if both always gave the same one mark


def cases(runs: Sequence[Run]) -> list[Case]:
    """Trajectories and judged answers. Golden tasks are no part of the score, and are left out."""
    return [
        Case(
            digest([run.result.date, run.result.model.hash, run.result.pairing, sample.id, sample.repeat]),
            number,
            sample,
        )
        for number, run in enumerate(runs)
        for scored in [set(run.result.design.items())]
        for sample in run.samples
        if (sample.trajectory or sample.marks) and sample.id in scored
    ]


def draw(found: Sequence[Case], share: float, seed: int) -> list[Case]:
    """That share of each run, all shuffled together."""
    ranked = sorted(found, key=lambda case: seeded_rank(seed, case.id))
    by_run = ([case for case in ranked if case.run == run] for run in {case.run for case in found})
    drawn = (case for own in by_run for case in own[: math.ceil(share * len(own) - 1e-9)])
    return sorted(drawn, key=lambda case: seeded_rank(seed, f"order {case.id}"))


def agreement(first: Mapping[str, bool], second: Mapping[str, bool]) -> Agreement | None:
    """On the cases that both marked, with Cohen's kappa."""
    pairs = [(first[case], second[case]) for case in first.keys() & second.keys()]
    if not pairs:
        return None
    share, (ours, theirs) = fmean(a == b for a, b in pairs), map(fmean, zip(*pairs, strict=True))
    by_chance = ours * theirs + (1 - ours) * (1 - theirs)
    return Agreement(len(pairs), share, (share - by_chance) / (1 - by_chance) if by_chance < 1 else None)
