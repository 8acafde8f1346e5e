"""Draws samples for people to mark blind; given their marks, says how far the automatic ones agree."""

import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from runner.analysis.agreement import Agreement, Case, agreement, cases, draw
from runner.commands.arguments import find_run, parser_for, track
from runner.errors import Exit, UsageError
from runner.report import terminal
from runner.report.reviewing import review_page
from runner.store import REVIEW_FILE, write_whole
from runner.userfiles import read_documents, validated

FLAGGED_BELOW = 0.95
AUTOMATIC = "automatic"

Marks = dict[str, dict[str, bool]]  # by who marked, then by case


class MarksFile(BaseModel):
    reviewer: str
    drawn: int = 0
    marks: dict[str, Literal["pass", "fail"]]


def main(argv: list[str]) -> int:
    parser = parser_for("review", __doc__)
    parser.add_argument("runs", metavar="RUN", nargs="+", help="of the terminal or the concept benchmark")
    parser.add_argument(
        "--marks", type=Path, nargs="+", metavar="FILE", help="the files that reviewers saved"
    )
    parser.add_argument("--percent", type=int, choices=range(1, 101), metavar="N", default=10)
    parser.add_argument("--seed", type=int, default=42)
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default, outputs/review.html")
    options = parser.parse_args(argv)
    folders = [find_run(run, options.outputs) for run in options.runs]
    runs = [folder.read() for folder in folders]
    if not (found := cases(runs)):
        raise UsageError("These runs have no trajectories or judged answers to review.")
    if not options.marks:
        drawn, out = (
            draw(found, options.percent / 100, options.seed),
            options.out or options.outputs / "review.html",
        )
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, review_page(drawn, runs))
        terminal.say(
            f"{len(drawn)} of {len(found)} samples are in {out}. Give it to two people, then add --marks A B."
        )
        return Exit.DONE

    marks = _read_marks(options.marks, found)
    _show(marks, found, [run.result.name for run in runs])
    code = Exit.DONE
    for number, folder in enumerate(folders):
        own = [case for case in found if case.run == number]
        if flagged := any(agreed.share < FLAGGED_BELOW for agreed in _agreements(marks, own).values()):
            code, advice = Exit.FAILED, "Settle these cases before you trust the marking."
            terminal.say(
                f"! Agreement on {folder.path.name} is below {FLAGGED_BELOW:.0%}. {advice}", "yellow"
            )
        record = {
            "metrics": _metrics(marks, own),
            "flagged": flagged,
            "marks": {
                who: {f"{c.sample.id} {c.sample.repeat}": m[c.id] for c in own if c.id in m}
                for who, m in marks.items()
            },
        }
        folder.write(REVIEW_FILE, json.dumps(record, ensure_ascii=False, indent=2) + "\n")
    for problem in track(folders, options.outputs):
        terminal.notice(f"! The review could not be logged in MLflow: {problem}", "yellow")
    return code


def _read_marks(files: Sequence[Path], found: Sequence[Case]) -> Marks:
    marks: Marks = {}
    for file in files:
        saved = validated(next(iter(read_documents(file)), None), MarksFile, str(file))
        if not saved.marks or saved.marks.keys() - {case.id for case in found}:
            raise UsageError(
                f"{file} is empty, or marks samples of other runs. Name those that its page was drawn from."
            )
        if saved.reviewer in (*marks, AUTOMATIC):
            raise UsageError(f"{file}: '{saved.reviewer}' is there twice, and would agree with themselves.")
        if len(saved.marks) < saved.drawn:
            raise UsageError(f"{file} marks {len(saved.marks)} of {saved.drawn} samples. Mark the rest.")
        if any(saved.marks.keys().isdisjoint(others) for others in marks.values()):
            raise UsageError(
                f"{file} has no sample in common with another file. Give everyone the same page."
            )
        marks[saved.reviewer] = {case: mark == "pass" for case, mark in saved.marks.items()}
    return marks


def _agreements(marks: Marks, found: Sequence[Case]) -> dict[tuple[str, str], Agreement]:
    ids = {case.id for case in found}
    everyone = {who: {case: mark for case, mark in own.items() if case in ids} for who, own in marks.items()}
    everyone[AUTOMATIC] = {case.id: case.passed for case in found}
    pairs = itertools.combinations(everyone, 2)
    return {(a, b): agreed for a, b in pairs if (agreed := agreement(everyone[a], everyone[b]))}


def _doubters(marks: Mapping[str, Mapping[str, bool]], case: Case) -> list[str]:
    return [who for who, own in marks.items() if own.get(case.id, case.passed) != case.passed]


def _metrics(marks: Marks, found: Sequence[Case]) -> dict[str, float]:
    """The lowest of each kind."""
    metrics: dict[str, float] = {}
    for (_, other), agreed in _agreements(marks, found).items():
        kind = "automatic" if other == AUTOMATIC else "reviewers"
        for key, value in (
            (f"review_{kind}_agreement", agreed.share),
            (f"review_{kind}_kappa", agreed.kappa),
        ):
            if value is not None:
                metrics[key] = min(value, metrics.get(key, value))
    return metrics | {
        "review_false_passes": sum(case.passed and bool(_doubters(marks, case)) for case in found)
    }


def _show(marks: Marks, found: Sequence[Case], names: Sequence[str]) -> None:
    agreements = _agreements(marks, found)
    rows = (
        [
            " and ".join(pair),
            str(a.count),
            terminal.percent(a.share),
            "" if a.kappa is None else f"{a.kappa:.2f}",
        ]
        for pair, a in agreements.items()
    )
    terminal.table(["", "samples", "agreement", "kappa"], rows)
    for case in sorted(found, key=lambda case: not case.passed):
        if doubters := _doubters(marks, case):
            where = f"{names[case.run]}, {case.sample.id}, repeat {case.sample.repeat + 1}"
            terminal.say(
                f"False {'pass' if case.passed else 'failure'}, says {' and '.join(doubters)}: {where}"
            )
