"""What the index doesn't say by itself."""

from collections.abc import Sequence
from statistics import fmean

from runner.benchmarks.asking import note_unread
from runner.benchmarks.base import Findings
from runner.benchmarks.concepts.cases import Concept
from runner.benchmarks.concepts.items import CLOSED, OPEN, SIDES, ConceptItem
from runner.errors import some
from runner.records import Result, Sample

FEWEST_EXAMPLES = 5
DEFINES_FROM, CLASSIFIES_FROM, APPLIES_FROM = 0.75, 0.75, 0.5
LOPSIDED = 0.3


def review(samples: Sequence[Sample], items: Sequence[ConceptItem], result: Result) -> Findings:
    findings = Findings()
    _sides(findings, samples, {item.id: item.side for item in items})
    note_unread(findings, [sample.reason for sample in samples])
    findings.metrics["truncated"] = fmean(sample.reason == "too_long" for sample in samples)
    if too_long := findings.metrics["truncated"]:
        findings.warnings.append(f"{too_long:.1%} of the prompts score 0 because they don't fit the context.")
    _cases(findings, list({item.concept.id: item.concept for item in items}.values()))
    if "definition" in result.metrics:
        scores = {
            concept: {name: result.metrics[key] for name, key in keys.items()}
            for concept, keys in result.design.grid.items()
        }
        recited = [
            concept
            for concept, own in scores.items()
            if own["definition"] >= DEFINES_FROM
            if fmean(map(own.__getitem__, CLOSED)) < CLASSIFIES_FROM
            or fmean(map(own.__getitem__, OPEN)) < APPLIES_FROM
        ]
        findings.metrics["defined_not_applied"] = len(recited)
        if recited:
            findings.warnings.append(f"The model can define these, but not apply them: {some(recited, 20)}.")
    return findings


def _sides(findings: Findings, samples: Sequence[Sample], sides: dict[str, str]) -> None:
    """An unreadable reply is wrong, but it is neither a miss nor a false alarm."""
    rates = {}
    for side, (dimension, fits) in SIDES.items():
        if said := [sample.prediction for sample in samples if sides[sample.id] == side]:
            rates[f"{dimension}_{'misses' if fits else 'false_alarms'}"] = said.count(
                "no" if fits else "yes"
            ) / len(said)
    findings.show("Sides", "{:.0%}", rates)
    misses, alarms = (
        fmean(rate for key, rate in rates.items() if key.endswith(kind)) for kind in ("misses", "alarms")
    )
    if abs(misses - alarms) > LOPSIDED:
        leaning = (
            "narrow: it rejects cases that fit"
            if misses > alarms
            else "wide: it accepts cases that don't fit"
        )
        findings.warnings.append(f"The model's concepts are too {leaning}.")


def _cases(findings: Findings, concepts: Sequence[Concept]) -> None:
    if one_sided := [concept.id for concept in concepts if not concept.near_positives]:
        findings.warnings.append(
            f"Without near_positives, boundary is the share of near negatives rejected, so always saying no "
            f"would max it: {some(one_sided)}."
        )
    if thin := [c.id for c in concepts if min(len(c.positives), len(c.negatives)) < FEWEST_EXAMPLES]:
        findings.warnings.append(
            f"Fewer than {FEWEST_EXAMPLES} examples a side make grasp a rough guess: {some(thin)}."
        )
