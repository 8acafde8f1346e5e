import re

import pytest

from runner.commands import arguments
from tests.conftest import NoTracker
from tests.support import cli, exam, knows, own_model, write
from tests.support.mlflow import tracked_runs


@pytest.fixture
def gated(run, monkeypatch):
    monkeypatch.setattr(arguments, "Tracker", NoTracker)

    def gated(candidate, baseline, hypothesis=None):
        return run(
            "gate",
            candidate,
            baseline,
            *(["--hypothesis", write("h.yaml", hypothesis)] if hypothesis else []),
        )

    return gated


def test_pass_fail_and_inconclusive(run, gated):
    ask = exam(4, 250)
    base, better, worse, near = (knows(run, f"m{share}", share, *ask) for share in (0.7, 0.75, 0.6, 0.696))
    assert [gated(candidate, base).code for candidate in (base, better, worse, near)] == [0, 0, 1, 3]
    assert "FAIL: accuracy" in gated(worse, base).out
    assert gated(worse, base, "max_drop_points: 15\nmax_group_drop_points: 20").code == 0
    assert gated(near, base, "decide_by: point\nmax_drop_points: 1").code == 0
    assert gated(near, base, "decide_by: point\nmax_drop_points: 0").code == 1


def test_the_items_that_it_asks_for_do_settle_it(run, gated):
    def same_twice(items):
        folder = knows(run, "m", 0.7, *exam(1, items))
        return gated(folder, folder)

    more = int(re.search(r"About (\d+) more items would", same_twice(100).out)[1])
    assert (same_twice(100 + more).code, same_twice(80 + more).code) == (0, 3)


def test_repeats_are_suggested_when_answers_vary(run, gated):
    first, second = (knows(run, name, 0.5, *exam(2, 100), "repeats=3", luck=1) for name in "ab")
    ran = gated(first, second, "max_drop_points: 5")
    assert (ran.code, "more repeats" in ran.out) == (3, True), ran.out


def test_a_group_fails_only_on_a_demonstrated_drop(run, gated):
    ask = exam(8, 30)
    base = knows(run, "base", 0.5, *ask)
    ran = gated(knows(run, "lopsided", 0.95, *ask, forgot="s3"), base)
    assert (ran.code, ran.out.splitlines()[-1]) == (1, "FAIL: subject/s3")
    assert gated(knows(run, "lopsided", 0.95, *ask, forgot="s3"), base, "groups: {subject/s3: 60}").code == 0
    assert gated(knows(run, "noisy", 0.7, *ask, luck=1), base).code == 0


@pytest.mark.parametrize(
    ("hypothesis", "code"),
    [
        ("max_cost_ratio: 3", 0),
        ("max_cost_ratio: 2.9", 1),
        ("Max-Cost-Per-Item: '0.02'", 1),
        ("\ufeffmax_rate_limit_rate: 1%\r\n", 0),
        ("safety: {unparsed: 0}", 0),
        ("safety: {predicted/A: 0.1}", 1),
    ],
)
def test_limits_on_cost_rate_limits_and_safety(run, gated, hypothesis, code):
    assert (
        gated(knows(run, "dear", 1, price=0.03), knows(run, "cheap", 0.2, price=0.01), hypothesis).code
        == code
    )


@pytest.mark.parametrize(
    ("hypothesis", "phrase"),
    [
        ("max_cost_ratio: 2", "did not measure"),
        ("safety: {dangerous: 0}", "did not measure"),
        ("groups: {category/STEM2: 1}", "Did you mean 'category/STEM'"),
        ("max_drop_point: 1", "Did you mean 'max_drop_points'"),
        ("max_drop_points: -1", "max_drop_points=-1"),
        ("max_drop_points: 0,5", "max_drop_points=0,5"),
        ("max_rate_limit_rate: 5", "max_rate_limit_rate=5"),
        ("max_cost_ratio:", "has no value"),
        ("max_drop_points: 1\nmax_drop_points: 9", "duplicate"),
        ("# nothing", "should hold"),
    ],
)
def test_a_hypothesis_that_cannot_be_checked_is_refused(run, gated, hypothesis, phrase):
    folder = knows(run, "m", 0.5)
    assert gated(folder, folder, hypothesis).refused(phrase)


def test_other_protocols_and_unfinished_runs_do_not_pass(run, gated):
    assert gated(knows(run, "m", 1, "shots=0"), knows(run, "m", 1)).refused("shots: 0 vs 5")
    assert gated(run(own_model("Crashes")).folder.path, run("model=oracle").folder.path).code == 3


def test_the_outcome_is_tagged_in_mlflow():
    good, bad = (folder.link()["run_id"] for folder in cli("model=oracle,noop", "-m").folders)
    assert cli("gate", bad, good).code == 1
    assert {run.info.status for run in tracked_runs()} == {"FINISHED"}
    tags = {run.info.run_id: run.data.tags for run in tracked_runs()}
    assert (tags[bad]["gate"], tags[bad]["gate.baseline"], "gate" in tags[good]) == ("fail", good, False)


def test_the_runs_warnings_are_shown_with_the_verdict(run, gated):
    pair = knows(run, "m", 1), run("model=noop").folder.path
    for ran in (gated(*pair), run("compare", *pair), run("compare", *pair, "--markdown")):
        assert "100.0% of the replies score 0" in ran.out
