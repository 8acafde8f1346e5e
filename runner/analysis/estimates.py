"""Every score and its interval, from the samples and the design alone."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from runner.records import Design, Rollup, Sample

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    mean: float
    variance: float
    size: float  # how many equal items the weights are worth; with clusters, between that and their number
    freedom: int

    def quantile(self, confidence: float = CONFIDENCE) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, (1 + confidence) / 2))


def item_scores(samples: Iterable[Sample], measure: str | None = None) -> dict[str, float]:
    """Each item's mean over its repeats. An item with an unscored repeat has none."""
    repeats: defaultdict[str, list[float | None]] = defaultdict(list)
    for sample in samples:
        repeats[sample.id].append(sample.score if measure is None else sample.measures.get(measure))
    return {
        item: math.fsum(filter(None, scores)) / len(scores)
        for item, scores in repeats.items()
        if None not in scores
    }


def estimate(values: Mapping[str, float], design: Design, rollup: Rollup) -> Estimate | None:
    """A weighted mean with its stratified, cluster-robust variance; None if an item is missing."""
    total = math.fsum(rollup.weights.values())
    rows = [
        (item, weight / total / len(cell.items), cell.stratum, cell.cluster or item)
        for name, weight in rollup.weights.items()
        for cell in [design.cells[name]]
        for item in cell.items
    ]
    if not rows or any(row[0] not in values for row in rows):
        return None
    items, item_weights, stratum_names, cluster_names = zip(*rows, strict=True)
    scores, weights = np.array([values[item] for item in items]), np.array(item_weights)
    # Within one cluster, only its items can vary.
    clusters = _codes(cluster_names if len(set(cluster_names)) > 1 else items)
    strata = _codes(stratum_names)
    if _clusters_in(strata, clusters).min() < 2:  # a stratum of one shows no spread of its own
        strata = np.zeros_like(strata)

    counts = _clusters_in(strata, clusters)
    centres = np.bincount(strata, weights * scores) / np.bincount(strata, weights)
    residuals = weights * (scores - centres[strata]) * np.sqrt(counts / np.maximum(counts - 1, 1))[strata]
    return Estimate(
        mean=math.fsum(weights * scores) / math.fsum(weights),
        variance=float(np.square(np.bincount(clusters, residuals)).sum()),
        size=1 / math.sqrt(np.square(weights).sum() * np.square(np.bincount(clusters, weights)).sum()),
        freedom=max(1, min(int(counts.sum()) - len(counts), int(clusters.max()))),
    )


def score_interval(score: Estimate) -> tuple[float, float]:
    """Wilson's interval at the effective sample size, so that it never has zero width."""
    p, z = score.mean, score.quantile()
    # One imagined item keeps the size finite when every item agrees with its stratum.
    n = (p * (1 - p) + 1 / score.size) / (score.variance + 1 / score.size**2)
    centre = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    half = z * math.sqrt(max(p * (1 - p), 0) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return max(0.0, min(p, centre - half)), min(1.0, max(p, centre + half))


def roll_up(samples: Iterable[Sample], design: Design) -> dict[str, Estimate]:
    """The roll-ups that the samples can support."""
    samples = list(samples)
    measures = {rollup.measure for rollup in design.rollups.values()}
    values = {measure: item_scores(samples, measure) for measure in measures}
    return {
        key: found
        for key, rollup in design.rollups.items()
        if (found := estimate(values[rollup.measure], design, rollup))
    }


def _codes(names: Iterable[str]) -> np.ndarray:
    codes: dict[str, int] = {}
    return np.array([codes.setdefault(name, len(codes)) for name in names])


def _clusters_in(strata: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    width = clusters.max() + 1
    return np.bincount(np.unique(strata * width + clusters) // width)
