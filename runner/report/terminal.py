"""Results as tables in the terminal."""

import logging
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table

from runner.records import TOKENS, Result

MOST_SUBJECTS = 12
PIPED_WIDTH = 200


def _console(stream: TextIO, stderr: bool) -> Console:
    # Names and messages hold users' text, so nothing is taken for markup.
    width = None if stream.isatty() else PIPED_WIDTH
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


STDOUT, STDERR = _console(sys.stdout, False), _console(sys.stderr, True)


def say(text: str, style: str = "") -> None:
    STDOUT.print(text, style=style, soft_wrap=True)


def notice(text: str, style: str = "dim") -> None:
    STDERR.print(text, style=style, soft_wrap=True)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage(), "yellow")


def show_log() -> None:
    """Lets the parts that know nothing of terminals speak."""
    log = logging.getLogger("runner")
    log.handlers, log.propagate = [_Notices()], False


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns hold words; the others, figures."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for position, heading in enumerate(headings):
        words = position < left
        grid.add_column(heading, justify="left" if words else "right", overflow="fold", no_wrap=not words)
    for row in rows:
        grid.add_row(*row)
    STDOUT.print(grid)


def percent(value: float | None) -> str:
    return "" if value is None else f"{value:.1%}"


def span(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}" if interval else ""


def show_run(result: Result) -> None:
    design, metrics = result.design, result.metrics
    facts = [result.protocol.get("split"), result.protocol.get("scoring"), result.model.identity.get("dtype")]
    facts += [f"{design.size():,} items" + (f" x {result.repeats}" if result.repeats > 1 else "")]
    facts += [f"{metrics['seconds']:.1f} s", f"fingerprint {result.fingerprint}"]
    say(f"\n{result.name}", "bold")
    say(", ".join(filter(None, facts)))

    headline = design.rollups[design.headlines[0]]
    shown = [
        key
        for key, family in design.families().items()
        if key in result.intervals and family <= MOST_SUBJECTS
        if key in design.headlines or design.rollups[key] != headline
    ]
    sizes = {key: sum(len(design.cells[cell].items) for cell in design.rollups[key].weights) for key in shown}
    if shown:
        rows = ([key, percent(metrics[key]), span(result.intervals[key]), f"{sizes[key]:,}"] for key in shown)
        table(["", "score", "95% interval", "items"], rows)
    for heading, figures in other_figures(result).items():
        say(f"{heading}: {figures}")
    if result.model.paid:
        say(_bill(result))
    for warning in result.warnings:
        say(f"! {warning}", "yellow")


def other_figures(result: Result) -> dict[str, str]:
    """What the benchmark measured besides its scores, by heading."""
    return {
        heading: ", ".join(
            f"{key.rpartition('/')[2]} {form.format(result.metrics[key])}" for key, form in figures.items()
        )
        for heading, figures in result.highlights.items()
    }


def cost(result: Result) -> str:
    if not result.model.paid:
        return ""
    return f"${result.metrics['cost']:,.4f}" if "cost" in result.metrics else "unknown"


def _bill(result: Result) -> str:
    names = (
        "calls",
        "reused",
        "retries",
        "rate_limits",
        *TOKENS,
    )
    counts = (
        f"{result.metrics[name]:,.0f} {name.replace('_', ' ')}" for name in names if result.metrics.get(name)
    )
    return f"Cost: {', '.join([cost(result), *counts])}"


def show_job(label: str, error: str | None, same_as: str | None) -> None:
    if error:
        notice(f"{label or 'The job'} failed: {error}", "red")
    elif same_as is not None:
        notice(f"{label} changes nothing here, so it runs once, as {same_as}.")


def show_sweep(runs: Sequence[tuple[str, Result | None]]) -> None:
    """One row for each job, by its label. A job that never started has no result."""
    results = [result for _, result in runs if result]
    headlines = list(dict.fromkeys(key for r in results for key in r.design.headlines if key in r.metrics))

    paid = any(result.model.paid for result in results)

    def row(label: str, result: Result | None) -> list[str]:
        if result is None:
            return [label, "failed"]
        seconds = result.metrics.get("seconds")
        return [
            result.name,
            result.status,
            *(percent(result.metrics.get(key)) for key in headlines[:1]),
            *(span(result.intervals.get(key)) for key in headlines[:1]),
            *(percent(result.metrics.get(key)) for key in headlines[1:]),
            *([cost(result)] if paid else []),
            "" if seconds is None else f"{seconds:.1f}",
        ]

    scores = [headlines[0], "95% interval", *headlines[1:]] if headlines else []
    table(["run", "status", *scores, *["cost"] * paid, "seconds"], (row(*run) for run in runs), left=2)
    for warning in dict.fromkeys(warning for result in results for warning in result.warnings):
        labels = [label for label, result in runs if result and warning in result.warnings]
        say(f"! {warning}" if len(labels) == len(results) else f"! {'; '.join(labels)}: {warning}", "yellow")
