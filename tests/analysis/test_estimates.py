import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from runner.analysis.estimates import estimate, item_scores, score_interval
from runner.records import Cell, Design, Rollup, Sample
from tests.support.designs import UNEVEN, stratified


def interval(values, design):
    return score_interval(estimate(values, design, design.rollups["score"]))


def test_one_large_group_gets_wilsons_interval():
    design, items = stratified([400])
    wilson = binomtest(120, 400).proportion_ci(method="wilson")
    assert interval({item: float(n < 120) for n, item in enumerate(items)}, design) == pytest.approx(
        wilson, abs=5e-4
    )


@given(st.lists(st.lists(st.sampled_from([0, 0.5, 1]), min_size=1, max_size=9), min_size=1, max_size=6))
def test_an_interval_holds_its_score_and_has_width(groups):
    design, items = stratified(list(map(len, groups)))
    values = dict(zip(items, (score for group in groups for score in group), strict=True))
    found = estimate(values, design, design.rollups["score"])
    low, high = score_interval(found)
    assert found.mean == pytest.approx(np.mean([np.mean(group) for group in groups]))
    assert 0 <= low <= found.mean <= high <= 1
    assert high - low > 0.03


@pytest.mark.parametrize("centre", [0.25, 0.6, 0.93])
@pytest.mark.parametrize(
    ("sizes", "repeats", "most"),
    [(UNEVEN, 1, 0.97), ([6] * 6, 3, 1), ([19], 1, 1), ([1] * 52, 1, 1), ([2] * 52, 1, 1)],
)
def test_intervals_cover_the_truth(sizes, repeats, most, centre):
    random = np.random.default_rng(0)
    design, items = stratified(sizes)
    rates = random.beta(20 * centre, 20 * (1 - centre), len(sizes))
    covered = []
    for _ in range(1000):
        difficulty = random.beta(*(np.repeat(share, sizes) for share in (rates, 1 - rates)))
        low, high = interval(
            dict(zip(items, random.binomial(repeats, difficulty) / repeats, strict=True)), design
        )
        covered.append(low <= rates.mean() <= high)
    assert 0.93 <= np.mean(covered) <= most


def test_repeats_are_averaged_and_an_error_is_never_left_out():
    samples = [Sample(id="0/0", score=score) for score in (1, 0, 1, 1)]
    samples += [Sample(id="0/1", score=1), Sample(id="0/1", status="error")]
    design, _ = stratified([2])
    assert item_scores(samples) == {"0/0": 0.75}
    assert estimate(item_scores(samples), design, design.rollups["score"]) is None


def test_items_that_move_together_count_as_one():
    cells = {
        str(c): Cell(items=[f"{c}/{n}" for n in range(20)], stratum="all", cluster=str(c)) for c in range(10)
    }
    design = Design(
        cells=cells, rollups={"score": Rollup(weights=dict.fromkeys(cells, 1))}, headlines=["score"]
    )
    clustered = interval({item: int(name) % 2 for name, cell in cells.items() for item in cell.items}, design)
    ten, items = stratified([10])
    assert clustered == pytest.approx(interval({item: n % 2 for n, item in enumerate(items)}, ten), abs=0.01)


@pytest.mark.parametrize("centre", [0.6, 0.9])
def test_clustered_intervals_cover_the_truth(centre):
    random = np.random.default_rng(0)
    cells = {
        str(c): Cell(items=[f"{c}/{n}" for n in range(18)], stratum="all", cluster=str(c)) for c in range(20)
    }
    design = Design(
        cells=cells, rollups={"score": Rollup(weights=dict.fromkeys(cells, 1))}, headlines=["score"]
    )
    items, covered = [item for cell in cells.values() for item in cell.items], []
    for _ in range(1000):
        chances = np.repeat(random.beta(3 * centre, 3 * (1 - centre), 20), 18)
        low, high = interval(dict(zip(items, random.binomial(1, chances), strict=True)), design)
        covered.append(low <= centre <= high)
    assert np.mean(covered) >= 0.93
