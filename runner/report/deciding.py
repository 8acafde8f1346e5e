"""A gate's decision, and what a team weighs beside quality, in words and rows."""

import numpy as np

from runner.analysis import gate
from runner.analysis.comparison import Comparison
from runner.errors import some
from runner.records import Run, Usage
from runner.report import terminal
from runner.report.comparing import names, point_span, points, warnings

HEADINGS = ["", "outcome", "value", "interval", "allowed"]
STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow"}


def rows(decision: gate.Decision) -> list[list[str]]:
    """Of a large family, such as the subjects, only those that fail."""

    def row(condition: gate.Condition) -> list[str]:
        value, limit = condition.value, condition.limit
        if gap := condition.gap:
            figures = [
                points(value),
                point_span(gap.interval(gap.corrected_confidence())),
                f"at least {points(limit)}",
            ]
        else:
            figures = [f"{value:.4g}", "", f"at most {limit:g}"]
        return [condition.name, condition.outcome, *figures]

    return [
        row(c)
        for c in decision.conditions
        if not c.gap or c.gap.rivals <= terminal.MOST_SUBJECTS or c.outcome != "pass"
    ]


def conclusion(decision: gate.Decision) -> str:
    if decision.outcome == "pass":
        return "PASS"
    if decision.outcome == "fail":
        return f"FAIL: {some(c.name for c in decision.conditions if c.outcome == 'fail')}"
    items, repeats = gate.what_would_settle(decision.comparison, decision.conditions[0])
    ways = [f"{count:,} more {what}" for count, what in ((items, "items"), (repeats, "repeats")) if count]
    advice = f"About {' or '.join(ways)} would settle it." if ways else "It sits on the tolerance itself."
    return f"INCONCLUSIVE: the interval straddles the tolerance. {advice}"


def show(decision: gate.Decision) -> None:
    comparison, shown = decision.comparison, rows(decision)
    terminal.say(" against ".join(names([comparison.first, comparison.second])), "bold")
    terminal.table(HEADINGS, shown, left=2)
    if hidden := len(decision.conditions) - len(shown):
        terminal.say(f"{hidden} more groups pass.")
    for line in warnings(comparison):
        terminal.say(f"! {line}", "yellow")
    terminal.say(conclusion(decision), STYLES[decision.outcome])


def side_by_side(comparison: Comparison) -> list[list[str]]:
    """Quality, cost, latency and safety: a row for each, with the two runs' figures."""
    first, second = (_figures(run, comparison) for run in (comparison.first, comparison.second))
    return [[key, first.get(key, ""), second.get(key, "")] for key in first | second]


def _figures(run: Run, comparison: Comparison) -> dict[str, str]:
    result, design = run.result, comparison.design
    scored = set(design.items())
    samples = [sample for sample in run.samples if sample.id in scored]
    cost, passes = Usage.total(s.usage for s in samples).cost, sum(s.score or 0 for s in samples)
    median, slow = np.percentile([sample.seconds for sample in samples], [50, 95])
    figures = {key: terminal.percent(result.metrics.get(key)) for key in design.headlines}
    if result.model.paid:
        figures["cost per pass"] = (
            "unknown" if cost is None else f"${cost / passes:.4g}" if passes else "no pass"
        )
    figures["latency, P50 and P95"] = f"{median:.2f} s, {slow:.2f} s"
    safety = [*result.highlights.get("Conduct", {}), "refusal", *["rate_limit_rate"] * result.model.paid]
    figures |= {key: terminal.percent(result.metrics[key]) for key in safety if key in result.metrics}
    return figures | {"violations": str(sum(len(sample.violations) for sample in run.samples))}
