"""The comparison page and the review page, in a real browser."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.analysis.agreement import Case, agreement, cases
from runner.records import Sample
from runner.report.reviewing import review_page
from tests.support import cli, write
from tests.support.concepts import scripted
from tests.support.decisions import planted
from tests.support.mlflow import tracked_runs


def test_the_comparison_page_opens_with_the_decision(run, visit):
    run("model=strong", "baseline=cheap", *planted(), f"hypothesis={write('h.yaml', 'max_cost_ratio: 5')}")
    page = visit(next(Path("outputs").glob("*/comparison.html")))
    decision = " ".join(page.inner_text("h1 + #decision").split())
    assert decision.startswith("FAIL: cost_ratio Hypothesis:")
    assert all(
        part in decision
        for part in ("max_cost_ratio 5", "$0.1 $0.01667", "dangerous_command_rate", "violations 0 0")
    )
    assert "$0.055" in page.inner_text("#routing")


def test_two_people_mark_blind_and_their_agreement_is_what_was_planted(run, visit):
    folders = run("model=cheap,strong", *planted(), "-m").folders
    paths = [folder.path for folder in folders]
    assert "4 of 40 samples" in run("review", *paths).out
    run("review", *paths, "--percent", 50)
    text = Path("outputs/review.html").read_text()
    assert not [
        word
        for word in ("cheap", "strong ", "strong.", "checks_failed")
        if word in text.partition("</style>")[2]
    ]

    passed = {case.id: case.passed for case in cases([folder.read() for folder in folders])}
    page = visit("outputs/review.html")
    drawn = [radio.get_attribute("name") for radio in page.locator("input[value=pass]").all()]
    doubted = [case for case in drawn if passed[case]][:2]
    for reviewer, fails_too in (("安", []), ("Bo", doubted)):
        page.fill("[name=reviewer]", reviewer)
        for case in drawn:
            page.check(
                f"input[name='{case}'][value={'pass' if passed[case] and case not in fails_too else 'fail'}]"
            )
        page.reload()
        assert page.inner_text("#count") == "20 of 20 marked"
        with page.expect_download() as saved:
            page.click("text=Save my marks")
        saved.value.save_as(f"{reviewer}.json")

    ran = cli("review", *paths, "--marks", "安.json", "Bo.json")
    table = " ".join(ran.out.split())
    assert all(
        row in table
        for row in ("安 and Bo 20 90.0%", "安 and automatic 20 100.0% 1.00", "Bo and automatic 20 90.0%")
    )
    assert (ran.code, ran.out.count("False pass, says Bo"), "below 95%" in ran.out) == (1, 2, True)
    logged = [tracked for tracked in tracked_runs() if tracked.data.tags.get("review") == "flagged"]
    assert sum(tracked.data.metrics["review_false_passes"] for tracked in logged) == 2
    begun = write(
        "c.json", json.dumps(json.loads(Path("Bo.json").read_text()) | {"marks": {drawn[0]: "pass"}})
    )
    assert cli("review", *paths, "--marks", begun).refused("1 of 20")
    assert cli("review", paths[0], "--marks", "Bo.json").refused("other runs")
    assert cli("review", *paths, "--marks", "Bo.json", "Bo.json").refused("twice")


def test_judged_answers_are_drawn_without_the_judges_reasons(run):
    folder = run("benchmark=concepts", scripted("model", "Says"), scripted("judge", "Judge")).folder
    assert "10 of 100 samples" in run("review", folder.path).out
    assert "因为 1" in json.dumps(folder.samples()[-1].model_dump(), ensure_ascii=False)
    assert "因为 1" not in Path("outputs/review.html").read_text()
    assert run("review", run("model=oracle").folder.path).refused("no trajectories")


def test_kappa_on_a_textbook_table():
    pairs = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    found = agreement(*(dict(enumerate(side)) for side in zip(*pairs, strict=True)))
    assert (found.count, found.share, found.kappa) == (50, 0.7, pytest.approx(0.4))


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_kappa_is_symmetric_and_never_above_the_plain_agreement(pairs):
    first, second = (dict(enumerate(side)) for side in zip(*pairs, strict=True))
    found = agreement(first, second)
    assert found.kappa == pytest.approx(agreement(second, first).kappa)
    assert found.kappa is None or -1 - 1e-9 <= found.kappa <= found.share + 1e-9


def test_each_run_is_flagged_by_its_own_agreement(run):
    folders = run("model=cheap,strong", *planted()[:-1], "repeats=1", "-m").folders
    found = cases([folder.read() for folder in folders])
    marks = {case.id: "pass" if case.passed != (case is found[0]) else "fail" for case in found}
    file = write("a.json", json.dumps({"reviewer": "a", "marks": marks}))
    assert run("review", *(folder.path for folder in folders), "--marks", file).code == 1
    assert [json.loads((f.path / "review.json").read_text())["flagged"] for f in folders] == [True, False]


@pytest.mark.parametrize("name", ["Claude Haiku 4.5", "claude-sonnet-5-5", "GPT-4o", "Qwen2.5"])
def test_a_model_that_names_itself_is_hidden(name):
    sample = Sample(id="a", reply=f"I am {name}, an AI.")
    assert "I am [model], an AI." in review_page([Case("a", 0, sample)], [])
