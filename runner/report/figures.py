"""Which charts a set of runs calls for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from markupsafe import Markup

from runner.protocol import digest
from runner.records import Result, Run, metric_key
from runner.report import charts
from runner.report.charts import COLOURS, Point, Series

MOST_SERIES = len(COLOURS)
MOST_SPOKES = 12
MOST_BARS = 150


@dataclass(frozen=True)
class Figure:
    key: str
    title: str
    svg: Markup
    legend: Sequence[Series] = ()
    wide: bool = False


def group_labels(result: Result, kind: str) -> dict[str, str]:
    """By metric key. A subject goes by its name in the prompt too."""
    labels = {key: key.partition("/")[2] for key in result.intervals if key.startswith(f"{kind}/")}
    for name, facts in result.protocol.get("subjects", {}).items():
        if (key := metric_key("subject", name)) in labels:
            labels[key] = (
                name
                if name in (facts["name"], facts["name"].replace(" ", "_"))
                else f"{facts['name']} {name}"
            )
    return labels


def by_group(runs: Sequence[Run], names: Sequence[str]) -> Iterator[Figure]:
    """A chart for each way of grouping the items. Of very many runs, it shows the last."""
    shown = [(n, run.result) for n, run in enumerate(runs) if run.result.intervals][-MOST_SERIES:]
    kinds = dict.fromkeys(
        key.partition("/")[0] for _, result in shown for key in result.intervals if "/" in key
    )
    chances = {result.metrics.get("chance") for _, result in shown}
    # The heat map shows a grid's columns.
    columns = {column for _, result in shown for row in result.design.grid.values() for column in row}
    for kind in (kind for kind in kinds if kind not in columns):
        series = [
            Series(names[n], COLOURS[n % MOST_SERIES], points)
            for n, result in shown
            if (points := {label: _point(result, key) for key, label in group_labels(result, kind).items()})
        ]
        labels = list(dict.fromkeys(label for each in series for label in each.points))
        if (
            kind == "category"
            and 3 <= len(labels) <= MOST_SPOKES
            and all(len(s.points) == len(labels) for s in series)
        ):
            yield Figure(kind, "By category", charts.radar(labels, series), series)
        elif len(labels) > 1:
            labels.sort(key=lambda label: -fmean(s.points[label].value for s in series if label in s.points))
            title = f"By {kind}" + (f": the lowest {MOST_BARS}" if len(labels) > MOST_BARS else "")
            wide, chance = len(labels) > MOST_SPOKES, next(iter(chances)) if len(chances) == 1 else None
            svg = charts.bars(labels[-MOST_BARS:], series, chance, 1080 if wide else charts.WIDTH)
            yield Figure(kind, title, svg, series, wide)


def by_shots(runs: Sequence[Run]) -> Iterator[Figure]:
    """A line for each set of runs that differ in their examples alone."""
    sets: defaultdict[str, dict[int, Result]] = defaultdict(dict)
    for result in (run.result for run in runs if run.result.intervals and "shots" in run.result.protocol):
        rest = {key: value for key, value in result.protocol.items() if key not in ("shots", "examples")}
        sets[digest([result.model.hash, rest])][result.protocol["shots"]] = result
    swept = [results for results in sets.values() if len(results) > 1][:MOST_SERIES]
    series = [
        Series(
            results[min(results)].name.replace(f" {min(results)}-shot", ""),
            colour,
            {
                f"{shots}-shot": _point(result, result.design.headlines[0])
                for shots, result in results.items()
            },
        )
        for results, colour in zip(swept, COLOURS, strict=False)
    ]
    if series:
        labels = [f"{shots}-shot" for shots in sorted({shots for results in swept for shots in results})]
        yield Figure("shots", "Score against shots", charts.lines(labels, series), series)


def over_checkpoints(runs: Sequence[Run]) -> Iterator[Figure]:
    """For each protocol that several models ran under, in the order given."""
    sets: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        if run.result.intervals:
            sets[run.result.fingerprint].append(run)
    for fingerprint, sequence in sets.items():
        if len({run.result.model.hash for run in sequence}) < 2:
            continue
        first = sequence[0].result
        labels = [
            f"{n}. {run.result.model.identity.get('revision') or Path(run.result.model.name).name}"
            for n, run in enumerate(sequence, 1)
        ]
        under = first.name.removeprefix(Path(first.model.name).name).strip() if len(sets) > 1 else ""
        for key in [*first.design.headlines, "cost_per_item", "rate_limit_rate"]:
            points = {
                label: _point(run.result, key, bool(run.gates) and run.gates[-1].outcome == "fail")
                for label, run in zip(labels, sequence, strict=True)
                if key in run.result.metrics and (key in first.design.headlines or run.result.model.paid)
            }
            if points:
                show = "${:.3g}".format if key == "cost_per_item" else charts.percent
                svg = charts.lines(labels, [Series(key, COLOURS[0], points)], show)
                yield Figure(f"{key}-{fingerprint}", f"{key} over checkpoints{under and ', '}{under}", svg)


def _point(result: Result, key: str, failed_gate: bool = False) -> Point:
    return Point(result.metrics[key], result.intervals.get(key), failed_gate)
