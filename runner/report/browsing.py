"""The samples, as the report's browser reads them."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from runner.analysis.estimates import item_scores
from runner.records import Run, Sample

MOST_SAMPLES = 100_000  # in one page; beyond this, browsers struggle with the file


def browsed(runs: Sequence[Run], names: Sequence[str]) -> list[dict[str, Any]]:
    """The first run's items flip against the second; every other run's, against the first."""
    shown = []
    for number, run in enumerate(runs):
        other = 1 if number == 0 else 0
        flipped = _flipped(run, runs[other]) if len(runs) > 1 else None
        order = {item: place for place, item in enumerate(run.result.design.items())}
        samples = sorted(run.samples, key=lambda sample: (order.get(sample.id, 0), sample.repeat))
        kept = samples[: MOST_SAMPLES // len(runs)]
        against = None if flipped is None else names[other]
        heading = {"name": names[number], "against": against, "leftOut": len(samples) - len(kept)}
        shown.append(heading | _packed(kept, flipped or {}))
    return shown


def _packed(samples: Sequence[Sample], flipped: dict[str, float]) -> dict[str, Any]:
    """The opening that a group's prompts share is stored once."""
    by_group = defaultdict(list)
    for sample in samples:
        by_group[tuple(f"{kind}: {name}" for kind, name in sample.groups.items())].append(sample)
    groups, rows = [], []
    for place, (labels, members) in enumerate(by_group.items()):
        shared = os.path.commonprefix([sample.prompt for sample in members])  # noqa: RUF071  # not paths
        opening = "".join(shared.rpartition("\n\n")[:2])  # so that the rest starts with the question
        groups.append({"labels": labels, "opening": opening})
        rows += [
            sample.model_dump(mode="json", exclude={"groups", "usage", "seconds"}, exclude_defaults=True)
            | {"group": place, "prompt": sample.prompt[len(opening) :]}
            | ({"before": flipped[sample.id]} if sample.id in flipped else {})
            for sample in members
        ]
    return {"groups": groups, "samples": rows}


def _flipped(run: Run, other: Run) -> dict[str, float]:
    """The other run's score, on each item that is the same question and that it scored differently."""
    ours, theirs, cells = item_scores(run.samples), item_scores(other.samples), run.result.design.cells
    return {
        item: theirs[item]
        for name, cell in other.result.design.cells.items()
        if name in cells and cells[name].source == cell.source
        for item in cell.items
        if item in ours and item in theirs and ours[item] != theirs[item]
    }
