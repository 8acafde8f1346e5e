"""Holds a candidate to a hypothesis. Exits 0 (pass), 1 (fail) or 3 (inconclusive)."""

from datetime import UTC, datetime
from pathlib import Path

import runner
from runner.analysis import gate
from runner.analysis.comparison import Comparison, compare
from runner.commands.arguments import find_run, parser_for
from runner.errors import Exit, UsageError, some
from runner.protocol import differences
from runner.records import GateRecord
from runner.report import terminal
from runner.report.comparing import names, point_span, points, warnings
from runner.tracker import Tracker
from runner.userfiles import read_settings, read_yaml

DEFAULT = Path(runner.__file__).parent / "data" / "hypothesis.yaml"
CODES = {"pass": Exit.DONE, "fail": Exit.FAILED, "inconclusive": Exit.INCOMPLETE}


def main(argv: list[str]) -> int:
    parser = parser_for("gate", __doc__)
    parser.add_argument("candidate", help="a run folder or an MLflow run id")
    parser.add_argument("baseline")
    parser.add_argument(
        "--hypothesis", type=Path, metavar="FILE", help="by default, 0.5 points, and 2 for a group"
    )
    options = parser.parse_args(argv)
    hypothesis = read_hypothesis(options.hypothesis)
    folder, baseline_folder = (
        find_run(run, options.outputs) for run in (options.candidate, options.baseline)
    )
    candidate, baseline = folder.read(), baseline_folder.read()
    if changed := differences(candidate.result.protocol, baseline.result.protocol):
        raise UsageError(f"A gate needs one protocol, and these runs differ: {some(changed, 8)}.")
    for key in set(baseline.result.design.headlines) ^ set(candidate.result.design.headlines):
        raise UsageError(f"Only one of these runs has {key}. Its warnings say why the other doesn't.")
    comparison = compare(candidate, baseline)
    conditions = gate.judge(comparison, hypothesis)
    outcome = gate.outcome(conditions)
    _show(comparison, conditions, outcome)

    record = GateRecord(
        outcome=outcome,
        baseline=baseline_folder.link().get("run_id") or baseline_folder.path.resolve().name,
        hypothesis=hypothesis.model_dump(),
        date=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    try:
        with folder.gate_lines.appending(candidate.gates) as append:
            append(record)
        tracker = Tracker(options.outputs)
        tracker.sync(folder.path)
        problems = tracker.close()
    except OSError as error:  # a read-only folder must not turn a pass into a failure
        problems = [str(error)]
    for problem in problems:
        terminal.notice(f"! The outcome could not be tagged in MLflow: {problem}", "yellow")
    return CODES[outcome]


def read_hypothesis(file: Path | None) -> gate.Hypothesis:
    return read_settings(file or DEFAULT, gate.Hypothesis, defaults=read_yaml(DEFAULT))


def _show(comparison: Comparison, conditions: list[gate.Condition], outcome: gate.Outcome) -> None:
    def row(condition: gate.Condition) -> list[str]:
        if not (gap := condition.gap):
            return [
                condition.name,
                condition.outcome,
                f"{condition.value:.4g}",
                "",
                f"at most {condition.limit:g}",
            ]
        interval = point_span(gap.interval(gap.corrected_confidence()))
        return [
            condition.name,
            condition.outcome,
            points(condition.value),
            interval,
            f"at least {points(condition.limit)}",
        ]

    shown = [
        c for c in conditions if not c.gap or c.gap.rivals <= terminal.MOST_SUBJECTS or c.outcome != "pass"
    ]
    candidate, baseline = names([comparison.first, comparison.second])
    terminal.say(f"{candidate} against {baseline}", "bold")
    terminal.table(["", "outcome", "value", "interval", "allowed"], map(row, shown), left=2)
    if hidden := len(conditions) - len(shown):
        terminal.say(f"{hidden} more groups pass.")
    for line in warnings(comparison):
        terminal.say(f"! {line}", "yellow")
    if outcome == "inconclusive":
        items, repeats = gate.what_would_settle(comparison, conditions[0])
        ways = [f"{count:,} more {what}" for count, what in ((items, "items"), (repeats, "repeats")) if count]
        advice = f"About {' or '.join(ways)} would settle it." if ways else "It sits on the tolerance itself."
        terminal.say(f"INCONCLUSIVE: the interval straddles the tolerance. {advice}", "bold yellow")
    elif outcome == "fail":
        terminal.say(f"FAIL: {some(c.name for c in conditions if c.outcome == 'fail')}", "bold red")
    else:
        terminal.say("PASS", "bold green")
