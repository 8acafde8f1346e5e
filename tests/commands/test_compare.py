import json
import os
import shutil

import pytest

from tests.support import cli, exam, knows, own_model, sums, write_csv
from tests.support.api import Said, one_vendor


def compared(run, *argv):
    ran = run("compare", *argv, "--json")
    assert ran.code == 0, ran.err
    return json.loads(ran.out)


def test_the_verdict_is_of_the_first_run(run):
    ask = exam()
    strong, weak, near = (
        knows(run, name, share, *ask) for name, share in (("s", 0.8), ("w", 0.6), ("n", 0.795))
    )
    found = compared(run, strong, weak)
    gained = found["flipped"]["gained"]
    assert (found["verdict"], found["kind"], found["flipped"]["lost"]) == ("ahead", "models", [])
    assert found["difference"] == pytest.approx(len(gained) / 400)
    assert 0 < found["interval"][0] < found["difference"] < found["interval"][1]
    assert 'model.name: "s" vs "w"' in found["differences"]
    subject = found["groups"]["subject/s0"]
    assert subject["corrected_interval"][0] < subject["interval"][0]
    assert compared(run, weak, strong)["verdict"] == "behind"
    assert compared(run, strong, near)["verdict"] == "indistinguishable"
    assert [other["verdict"] for other in compared(run, strong, near, weak)["others"]] == ["ahead"]
    words = run("compare", strong, near).out
    assert "No detectable difference" in words
    assert "smallest gap that these 400 items could have shown" in words


def test_repeats_show_their_deviations_but_do_not_count_as_items(run):
    ask = exam(2, 20)
    once, tenfold = (
        compared(
            run,
            *(
                knows(run, name, share, *ask, f"repeats={repeats}")
                for name, share in (("a", 0.7), ("b", 0.5))
            ),
        )
        for repeats in (1, 10)
    )
    assert tenfold["interval"] == pytest.approx(once["interval"])
    assert (once["sum_of_deviations"], tenfold["sum_of_deviations"]) == (
        None,
        {"deviations": [0, 0], "exceeded": True},
    )
    noisy = [knows(run, name, 0.5, *ask, "repeats=3", luck=1) for name in "ab"]
    assert min(compared(run, *noisy)["sum_of_deviations"]["deviations"]) > 0
    assert "standard deviations" in run("compare", *noisy).out


def test_an_ablation_is_labelled_and_a_confounded_comparison_refused(run):
    zero, five, other = knows(run, "a", 0.5, "shots=0"), knows(run, "a", 0.5), knows(run, "b", 0.9)
    assert compared(run, zero, five)["kind"] == "ablation"
    assert "Ablation" in run("compare", zero, five).out
    assert run("compare", zero, other).refused("shots: 0 vs 5", "--insist")
    assert compared(run, zero, other, "--insist")["caveats"]


def test_only_the_same_questions_are_paired(run):
    part = compared(run, knows(run, "a", 0.5), knows(run, "a", 0.5, "limit=3"))
    assert (part["difference"], "Only the 12 items" in part["caveats"][0]) == (0, True)
    first, second = (
        knows(
            run,
            "a",
            0.5,
            "benchmark=choices",
            f"benchmark.data={write_csv('q.csv', [[0, text, *'wxyz', 'A']])}",
        )
        for text in ("one", "another")
    )
    assert run("compare", first, second).refused("no scored questions in common")


def test_an_unfinished_run_is_never_compared_silently(run):
    crashed, whole = run(own_model("Crashes")).folder.path, run("model=oracle").folder.path
    ran = run("compare", whole, crashed)
    assert (ran.code, ran.out, "not finished" in ran.err) == (3, "", True)
    assert "Only the 5 items" in run("compare", whole, crashed, "--insist").out


def test_one_set_of_weights_in_two_dtypes_is_a_calibration(run, tiny):
    folders = run(f"model={tiny}", "dtype=float32,bfloat16", "limit=2", "-m").folders
    found = compared(run, *(folder.path for folder in folders))
    assert found["kind"] == "calibration"
    assert 0 < found["largest_logprob_gap"] < 1
    assert 'environment.dtype: "float32" vs "bfloat16"' in found["differences"]


def test_markdown_keeps_names_as_text(run):
    write_csv(
        "q.csv", [["<b>|@all", *row] for row in sums(3)], ["subject", "id", "question", *"ABCD", "answer"]
    )
    ask = ["benchmark=choices", "benchmark.data=q.csv"]
    text = run("compare", knows(run, "'<img>@team'", 1, *ask), knows(run, "b", 0, *ask), "--markdown").out
    assert "| `accuracy` |" in text
    assert not [raw for raw in ("<img>", "@team") if raw in "".join(text.split("`")[::2])]


def test_a_run_is_named_by_its_mlflow_id_even_from_another_machine(run, tmp_path):
    env = os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{tmp_path}/shared.db"}
    near, far = cli("model=oracle,noop", "-m", env=env).folders
    ids = [folder.link()["run_id"] for folder in (near, far)]
    shutil.rmtree(far.path)
    assert json.loads(cli("compare", *ids, "--json", env=env).out)["difference"] == 1
    assert cli("compare", ids[0], "0" * 32, env=env).refused("Can't get run")


@one_vendor
def test_one_name_that_served_two_checkpoints_is_two_models(run, api):
    folders = []
    for shots, checkpoint in enumerate(["early", "late"]):
        api.behaviour = lambda _, checkpoint=checkpoint: Said("A", model=checkpoint)
        folders.append(run(*api.model, "limit=1", f"shots={shots}").folders[0].path)
    assert run("compare", *folders).refused("both model and protocol")
