"""From a run's samples and calls to its result."""

from collections import Counter
from collections.abc import Sequence

from runner.analysis.estimates import roll_up, score_interval
from runner.analysis.usage import by_role_and_model, changed_models, usage_metrics
from runner.benchmarks.base import Benchmark
from runner.records import FALLBACK, Call, Result, Sample, Usage


def conclude(result: Result, benchmark: Benchmark, samples: Sequence[Sample]) -> dict[str, str]:
    """Add the scores, unless there are errors. Returns the files that the benchmark wants kept."""
    errors = Counter(sample.reason for sample in samples if sample.status == "error")
    estimates = roll_up(samples, result.design)
    if errors:
        estimates = {key: estimates[key] for key in result.design.independent if key in estimates}
    result.intervals = {key: score_interval(estimate) for key, estimate in estimates.items()}
    result.metrics = {key: estimate.mean for key, estimate in estimates.items()} | result.metrics
    for key in result.design.headlines:
        if key in result.intervals:
            result.metrics[f"{key}_low"], result.metrics[f"{key}_high"] = result.intervals[key]
    if errors:
        result.status, result.error = (
            "incomplete",
            (
                f"{errors.total()} of {len(samples)} samples are errors, so there is no "
                f"{result.design.headlines[0]}. The commonest: {errors.most_common(1)[0][0]}"
            ),
        )
        return {}
    if (cost := Usage.total(sample.usage for sample in samples).cost) is not None:
        result.metrics["cost_per_item"] = cost / len(samples)  # whichever run paid it
    findings = benchmark.review(samples, result)
    result.metrics |= findings.metrics
    result.highlights = findings.highlights
    result.warnings += findings.warnings
    result.status = "finished"
    return findings.files


def account(result: Result, samples: Sequence[Sample], calls: Sequence[Call]) -> None:
    """Add what holds however the run ended: the counts and the bill."""
    errors = sum(sample.status == "error" for sample in samples)
    result.metrics |= {"samples": len(samples), "errors": errors} | usage_metrics(calls)
    result.usage = by_role_and_model(calls)
    result.warnings += changed_models(calls)
    if fallen := sum(any(who.endswith(FALLBACK) for who in sample.answered_by) for sample in samples):
        result.metrics["fallback_rate"] = fallen / len(samples)
        result.warnings.append(f"A fallback model answered in {fallen} samples.")
