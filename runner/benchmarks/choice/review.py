"""What a multiple-choice score doesn't say by itself."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from runner.analysis.estimates import estimate
from runner.benchmarks.asking import note_unread
from runner.benchmarks.base import Findings
from runner.benchmarks.choice.asking import REPLY_ROOM
from runner.benchmarks.choice.questions import LETTERS, Question
from runner.records import Result, Sample

TRUNCATION_WARNING = 0.05
DOMINANCE_WARNING = 0.25  # how far a letter's share of the predictions may exceed its due
FEWEST_TO_JUDGE = 10


def review(samples: Sequence[Sample], questions: Mapping[str, Question], result: Result) -> Findings:
    findings = Findings()
    _letters(findings, samples, questions)
    _truncation(findings, samples)
    if result.protocol["scoring"] in REPLY_ROOM:
        note_unread(findings, _each_asking(samples, "reason"))
    if "accuracy" in result.intervals:
        _chance(findings, questions, result)
    if all(question.answer is None for question in questions.values()):
        findings.warnings.append(
            "These questions have no answers, so there is no accuracy. See submission.json."
        )
    if "accuracy" not in result.metrics or result.protocol["split"] == "test":
        findings.files["submission.json"] = _submission(samples, questions)
    return findings


def _each_asking(samples: Sequence[Sample], field: str) -> list[str | None]:
    """A field of each sample, or of each of its rotations."""
    return [turn[field] for sample in samples for turn in getattr(sample, "rotations", [vars(sample)])]


def _letters(findings: Findings, samples: Sequence[Sample], questions: Mapping[str, Question]) -> None:
    predicted = Counter(_each_asking(samples, "prediction"))
    targets = Counter(sample.target for sample in samples)
    for index, letter in enumerate(LETTERS[: max(len(question.options) for question in questions.values())]):
        share = predicted[letter] / predicted.total()
        findings.show("Predicted", "{:.0%}", {f"predicted/{letter}": share})
        even = sum(1 / len(q.options) for q in questions.values() if index < len(q.options)) / len(questions)
        due = max(even, targets[letter] / len(samples))
        if share > due + DOMINANCE_WARNING and len(questions) >= FEWEST_TO_JUDGE:
            findings.warnings.append(
                f"{share:.0%} of the predictions are {letter}: the score may reflect a liking for that "
                "position more than knowledge."
            )


def _truncation(findings: Findings, samples: Sequence[Sample]) -> None:
    truncated = [sample for sample in samples if sample.truncated]
    cut = sum(sample.tokens_cut > 0 or sample.reason == "too_long" for sample in truncated)
    findings.metrics |= {
        "truncated": len(truncated) / len(samples),
        "truncated_examples_dropped": len(truncated) - cut,
        "truncated_question_cut": cut,
    }
    if findings.metrics["truncated"] > TRUNCATION_WARNING:
        findings.warnings.append(
            f"{findings.metrics['truncated']:.0%} of the prompts were too long for the model: "
            f"{len(truncated) - cut} lost examples, and {cut} lost part of the question too."
        )


def _chance(findings: Findings, questions: Mapping[str, Question], result: Result) -> None:
    guessing = {item: 1 / len(question.options) for item, question in questions.items()}
    if expected := estimate(guessing, result.design, result.design.rollups["accuracy"]):
        chance = findings.metrics["chance"] = expected.mean
        low, high = result.intervals["accuracy"]
        if low <= chance:
            relation = "can't be told from" if chance <= high else "is below"
            findings.warnings.append(f"The score {relation} chance ({chance:.1%}).")


def _submission(samples: Sequence[Sample], questions: Mapping[str, Question]) -> str:
    predictions = {sample.id: sample.prediction for sample in samples if sample.repeat == 0}
    by_subject: dict[str, dict[str, str]] = {}
    for item, question in questions.items():
        by_subject.setdefault(question.subject, {})[question.id] = predictions[item] or ""
    return json.dumps(by_subject, ensure_ascii=False, indent=2) + "\n"
