"""The report: one HTML file that works offline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from runner.analysis.comparison import Comparison, compare
from runner.analysis.contamination import Contamination, Split, split_by_suspicion
from runner.analysis.estimates import score_interval
from runner.analysis.gate import Decision
from runner.analysis.routing import propose
from runner.errors import RunError
from runner.records import Result, Run
from runner.report import comparing, deciding, figures, terminal
from runner.report.browsing import browsed
from runner.report.charts import COLOURS

WEAKEST = 8
MOST_COMPARISONS = 8


def run_files(run: Run) -> dict[str, str]:
    """What every run folder gets. The charts are files too, because MLflow shows those."""
    charts = {
        f"charts/{figure.key}.svg": str(figure.svg) for figure in figures.by_group([run], [run.result.name])
    }
    return {"report.html": page([run]), **charts}


def page(runs: Sequence[Run], scan: Contamination | None = None, decision: Decision | None = None) -> str:
    names, results = comparing.names(runs), [run.result for run in runs]
    charts = [*figures.by_shots(runs), *figures.over_checkpoints(runs), *figures.by_group(runs, names)]
    warnings = defaultdict(list)
    for name, result in zip(names, results, strict=True):
        for warning in _warnings(result):
            warnings[warning].append(name)
    scored = [(name, result) for name, result in zip(names, results, strict=True) if result.intervals]
    return (
        templates()
        .get_template("report.html")
        .render(
            title=names[0]
            if len(runs) == 1
            else f"{len(runs)} runs on {', '.join(dict.fromkeys(r.benchmark for r in results))}",
            runs=list(zip(names, runs, strict=True)),
            headlines=list(
                dict.fromkeys(key for r in results for key in r.design.headlines if key in r.intervals)
            ),
            warnings=warnings,
            comparisons=list(_comparisons(runs, names)),
            decision=decision,
            proposal=propose(runs),
            charts=sorted(charts, key=lambda figure: figure.wide),
            weakest=(scored[-1][0], _weakest(scored[-1][1])) if scored else (None, []),
            contamination=[(name, _contamination(run, scan)) for name, run in zip(names, runs, strict=True)]
            if scan
            else [],
            violations=[
                (name, sample, violation)
                for name, run in zip(names, runs, strict=True)
                for sample in run.samples
                for violation in sample.violations
            ],
            browsed=browsed(runs, names),
        )
    )


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("runner.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"percent": terminal.percent, "span": terminal.span, "cost": terminal.cost}
    environment.globals |= {
        "colours": COLOURS,
        "comparing": comparing,
        "deciding": deciding,
        "score_interval": score_interval,
        "other_figures": terminal.other_figures,
    }
    return environment


def _warnings(result: Result) -> Iterator[str]:
    if result.status != "finished":
        cause = (result.error or "").rpartition("\n")[2]
        yield f"This run has no headline score: its status is {result.status}. {cause}"
    yield from result.warnings


def _comparisons(runs: Sequence[Run], names: Sequence[str]) -> Iterator[Comparison | str]:
    """Each run against the first, or why that would not be fair."""
    for name, run in list(zip(names, runs, strict=True))[1:][-MOST_COMPARISONS:]:
        try:
            yield compare(run, runs[0], opponents=len(runs) - 1)
        except RunError as refusal:
            yield f"{name} is not compared with {names[0]}. {str(refusal).splitlines()[0]}"


def _weakest(result: Result) -> list[tuple[str, float, tuple[float, float]]]:
    labels = figures.group_labels(result, "subject")
    subjects = sorted(labels, key=result.metrics.__getitem__)
    return [
        (labels[key], result.metrics[key], result.intervals[key])
        for key in subjects[: min(WEAKEST, len(subjects) // 2)]
        if result.metrics[key] < 1
    ]


def _contamination(run: Run, scan: Contamination) -> list[tuple[str, Split]]:
    splits = split_by_suspicion(run, scan)
    whole = Split(
        *(
            [score for split in splits.values() for score in getattr(split, side)]
            for side in ("suspect", "clean")
        )
    )
    return [("All questions", whole), *sorted(splits.items(), key=lambda pair: -len(pair[1].suspect))]
