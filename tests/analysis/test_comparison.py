"""Seeded simulations of the paired interval and its verdict."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.analysis.comparison import gap
from runner.records import Rollup
from tests.support.designs import UNEVEN, stratified

TRIALS = 1000


def pairs(sizes, repeats, shared, edge, trials=TRIALS):
    """Two models on fresh items: alike on a `shared` part, the first better by `edge` on the rest."""
    random = np.random.default_rng(1)
    design, items = stratified(sizes)
    rates = random.beta(6, 6, len(sizes))
    truth = (1 - shared) * edge * (1 - rates.mean())
    for _ in range(trials):
        first, second = (
            random.beta(*(np.repeat(r, sizes) / 2 for r in (rates, 1 - rates))) for _ in range(2)
        )
        alike = random.random(len(items)) < shared
        first = np.where(random.random(len(items)) < edge, 1, first)
        first, second = (random.binomial(repeats, chance) / repeats for chance in (first, second))
        # With one repeat, being alike is giving the same answer; with more, having the same chance.
        chance = random.beta(0.25, 0.25, len(items))
        same = [random.binomial(repeats, chance) / repeats for _ in range(2)]
        scores = np.where(alike, same[0], first), np.where(alike, same[repeats > 1], second)
        yield design, [dict(zip(items, each.tolist(), strict=True)) for each in scores], truth


@pytest.mark.parametrize("edge", [0, 0.3])
@pytest.mark.parametrize("shared", [0, 0.8, 0.98])
@pytest.mark.parametrize(
    ("sizes", "repeats"), [([6] * 6, 3), (UNEVEN, 1), ([19], 1)], ids=["36x3", "1346", "19"]
)
def test_intervals_cover_and_equal_models_are_rarely_called_different(sizes, repeats, shared, edge):
    gaps = [
        (gap(*scores, design, design.rollups["score"]), truth)
        for design, scores, truth in pairs(sizes, repeats, shared, edge)
    ]
    coverage = np.mean([found.interval()[0] <= truth <= found.interval()[1] for found, truth in gaps])
    assert coverage >= 0.93
    if sizes is UNEVEN and shared < 0.9:
        assert coverage <= 0.97
    if not edge:
        assert np.mean([found.verdict != "indistinguishable" for found, _ in gaps]) <= 0.06


def test_equal_models_rarely_differ_in_any_of_52_subjects():
    alarms = []
    for design, scores, _ in pairs(UNEVEN, 1, 0, 0, trials=150):
        gaps = (gap(*scores, design, Rollup(weights={cell: 1}), rivals=52) for cell in design.cells)
        alarms.append(any(found.verdict != "indistinguishable" for found in gaps))
    assert np.mean(alarms) <= 0.06


def test_a_real_gap_is_usually_found():
    found = [
        gap(*scores, design, design.rollups["score"]) for design, scores, _ in pairs(UNEVEN, 1, 0.5, 0.2, 200)
    ]
    assert np.mean([each.verdict == "ahead" for each in found]) > 0.9


@given(st.lists(st.tuples(*[st.sampled_from([0, 0.5, 1])] * 2), min_size=1, max_size=30))
def test_swapping_the_runs_mirrors_an_interval_that_always_has_width(scores):
    design, items = stratified([len(scores)])
    first, second = (dict(zip(items, side, strict=True)) for side in zip(*scores, strict=True))
    low, high = gap(first, second, design, design.rollups["score"]).interval()
    assert gap(second, first, design, design.rollups["score"]).interval() == pytest.approx((-high, -low))
    assert high - low > 0.05
