"""Gating one stored run against another, and keeping the outcome."""

from datetime import UTC, datetime
from pathlib import Path

from runner.analysis import gate
from runner.analysis.comparison import compare
from runner.benchmarks.data import SHIPPED
from runner.errors import Exit, UsageError, some
from runner.protocol import differences
from runner.records import GateRecord
from runner.store import RunFolder
from runner.userfiles import read_settings, read_yaml

DEFAULT = SHIPPED / "hypothesis.yaml"
CODES = {"pass": Exit.DONE, "fail": Exit.FAILED, "inconclusive": Exit.INCOMPLETE}


def read_hypothesis(file: Path | None) -> gate.Hypothesis:
    return read_settings(file or DEFAULT, gate.Hypothesis, defaults=read_yaml(DEFAULT))


def decide(candidate: RunFolder, baseline: RunFolder, hypothesis: gate.Hypothesis) -> gate.Decision:
    ours, theirs = candidate.read(), baseline.read()
    if changed := differences(ours.result.protocol, theirs.result.protocol):
        raise UsageError(f"A gate needs one protocol, and these runs differ: {some(changed, 8)}.")
    for key in set(ours.result.design.headlines) ^ set(theirs.result.design.headlines):
        raise UsageError(f"Only one of these runs has {key}. Its warnings say why the other doesn't.")
    comparison = compare(ours, theirs)
    return gate.Decision(comparison, hypothesis, gate.judge(comparison, hypothesis))


def keep(decision: gate.Decision, candidate: RunFolder, baseline: RunFolder) -> None:
    record = GateRecord(
        outcome=decision.outcome,
        baseline=baseline.link().get("run_id") or baseline.path.resolve().name,
        hypothesis=decision.hypothesis.model_dump(),
        date=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    with candidate.gate_lines.appending(decision.comparison.first.gates) as append:
        append(record)
