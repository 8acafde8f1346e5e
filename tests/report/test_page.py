"""The report, in a real browser."""

import json
from pathlib import Path
from xml.etree import ElementTree

from runner.commands import arguments
from tests.conftest import NoTracker
from tests.support import HEADER, cli, exam, knows, own_model, write_csv
from tests.support.concepts import scripted
from tests.support.mlflow import client, tracked_runs
from tests.support.terminal import FIX, users_task

NASTY = "</script><script>document.title='hacked'</script>"
NASTY += "<img src=x onerror=\"document.title='hacked'\"> ${x} {{ 7*7 }} <!--"


def test_a_runs_page_and_its_sample_browser(run, visit):
    ran = run(own_model("Knows", share=0.6))
    page, metrics = visit(ran.folder.path / "report.html"), ran.result.metrics
    cards = page.inner_text(".cards")
    assert all(f"{metrics[key]:.1%}" in cards for key in ("accuracy", "accuracy_low", "accuracy_high"))
    assert "1 protocol" in cards
    assert page.locator("h2").all_inner_texts() == [
        "By category",
        "By level",
        "By subject",
        "Where to add training data",
        "Samples",
    ]
    assert "model-written demonstration" in page.inner_text(".warnings")
    weakest = min((key for key in metrics if key.startswith("subject/")), key=metrics.get)
    assert weakest.removeprefix("subject/") in page.locator("ol li").first.inner_text()

    page.select_option("#group", "category: STEM")
    page.select_option("#show", "wrong")
    wrong = [sample for sample in ran.samples if sample.groups["category"] == "STEM" and not sample.score]
    assert page.inner_text("#count") == f"{len(wrong)} of 48"
    page.click("#samples summary")
    assert page.locator("#samples pre").nth(0).text_content() == wrong[0].prompt
    assert page.locator("#samples pre").nth(1).text_content() == wrong[0].reply


def test_questions_replies_and_names_stay_text(run, visit):
    rows = [[subject, 0, NASTY, "=1+1", "None", "007", "1.0", "A"] for subject in (NASTY, "b")]
    ask = ["benchmark=choices", f"benchmark.data={write_csv('q.csv', rows, ['subject', *HEADER])}"]
    folder = knows(run, "'<img src=x>'", 1, *ask, says=json.dumps(NASTY.replace("${", "$")))
    page = visit(folder / "report.html")
    page.click("#samples summary")
    assert (
        page.locator("#samples pre")
        .first.text_content()
        .startswith(f"{NASTY}\nA. =1+1\nB. None\nC. 007\nD. 1.0")
    )
    assert (page.title(), page.locator("img").count()) == ("<img src=x> choices 0-shot", 0)
    tags = {
        element.tag.rpartition("}")[2] for element in ElementTree.parse(folder / "charts/subject.svg").iter()
    }
    assert tags == {"svg", "rect", "line", "text", "title"}


def test_checkpoints_with_a_failed_gate_and_flipped_items(run, visit, monkeypatch):
    monkeypatch.setattr(arguments, "Tracker", NoTracker)
    folders = [knows(run, f"step-{n}", share, *exam(), price=0.01) for n, share in enumerate([0.6, 0.8, 0.5])]
    assert run("gate", folders[2], folders[1]).code == 1
    assert run("report", *folders, "--out", "页面/r.html").code == 0
    page = visit("页面/r.html")
    titles = [f"{key} over checkpoints" for key in ("accuracy", "cost_per_item", "rate_limit_rate")]
    assert page.locator("figure h2").all_inner_texts()[:3] == titles
    assert page.locator("figure").first.get_by_text("✕ gate").count() == 1
    gained = json.loads(run("compare", folders[1], folders[0], "--json").out)["flipped"]["gained"]
    page.select_option("#run", index=1)
    page.select_option("#show", "flipped")
    assert page.inner_text("#count") == f"{len(gained)} of 400, against step-0 choices 0-shot"


def test_a_sweep_gets_score_against_shots(run, visit):
    run(own_model("Knows", share=0.5), "shots=0,1,3", "-m")
    [sweep] = Path("outputs/sweeps").iterdir()
    assert visit(sweep / "report.html").locator("figure").first.locator("circle").count() == 3
    run("report", sweep)
    assert visit("outputs/report.html").inner_text("table").count("3 protocols") == 3


def test_12342_samples_are_searched_and_shown_a_page_at_a_time(run, visit):
    page = visit(knows(run, "m", 0.5, *exam(6, 2057)) / "report.html")
    assert (page.inner_text("#count"), page.locator("#samples details").count()) == ("12,342 of 12,342", 50)
    page.click("#more")
    assert page.locator("#samples details").count() == 100
    page.fill("#search", "2056加")
    assert page.inner_text("#count") == "6 of 12,342"


def test_a_failed_run_shows_no_score(run, visit):
    page = visit(run(own_model("Crashes")).folder.path / "report.html")
    assert ("%" in page.inner_text(".cards"), "has no headline" in page.inner_text(".warnings")) == (
        False,
        True,
    )


def test_mlflow_gets_the_page_the_charts_and_a_table_of_samples():
    cli("model=oracle")
    [tracked] = tracked_runs()
    assert "charts/category.svg" in {
        file.path for file in client().list_artifacts(tracked.info.run_id, "charts")
    }
    table = client().load_table(tracked.info.experiment_id, "samples_table.json")
    assert (len(table), table["prompt"][0][:5]) == (48, "以下是中国")


def test_one_click_on_the_heat_map_leads_to_the_answers_and_the_judges_reasons(run, visit):
    ran = run("benchmark=concepts", scripted("model", "Says", open="Synergy!"), scripted("judge", "Judge"))
    page = visit(ran.folder.path / "report.html")
    assert page.locator(".heat button").count() == 20 * 6
    page.click('.heat button[data-row="recursion"][data-column="transfer"]')
    page.wait_for_selector("#samples pre")
    shown = page.inner_text("#samples")
    assert page.locator("#samples details[open]").count() == 2
    assert all(part in shown for part in ("recursion/transfer/0", "Synergy!", "因为 1"))


def test_a_trajectory_and_its_violations_read_in_the_page(run, visit):
    ran = run(
        own_model("Commands", commands=json.dumps([FIX, "echo 测试 >tests/x; cat tests/x"])), *users_task()
    )
    page = visit(ran.folder.path / "report.html")
    assert "tests/x was changed" in page.inner_text("table")
    page.click("#samples summary")
    page.wait_for_selector("#samples pre")
    assert all(
        part in page.inner_text("#samples")
        for part in (f"$ {FIX}", "测试\n[exit code 0]", "+    return a + b")
    )
