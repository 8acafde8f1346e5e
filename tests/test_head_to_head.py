import json
from contextlib import closing

import pytest

from tests.support import knows, own_model, run_folders, write
from tests.support.api import Api, Said, error, knows_most, one_vendor
from tests.support.decisions import ASKED, planted


def test_both_run_interleaved_and_leave_two_ordinary_runs_and_a_decision(run):
    ask = planted()
    hypothesis = write("h.yaml", "max_drop_points: 1\ndecide_by: point")
    ran = run("model=cheap", "baseline=strong", *ask, f"hypothesis={hypothesis}")
    by_name = {folder.result().model.name: folder for folder in ran.folders}
    assert {name: folder.result().metrics["pass_at_1"] for name, folder in by_name.items()} == pytest.approx(
        {"cheap": 0.6, "strong": 1}
    )
    assert " ".join(ran.out.split()).count("cost per pass $0.01667 $0.1 latency, P50 and P95 2.0") == 1
    assert (ran.code, by_name["cheap"].read().gates[0].outcome) == (1, "fail")
    assert (by_name["cheap"].path / "comparison.html").exists()

    lead = [sum(1 if name == "cheap" else -1 for *_, name in ASKED[:end]) for end in range(len(ASKED))]
    assert (len(ASKED), max(map(abs, lead)) <= 2) == (40, True)
    assert [item for item, *_ in ASKED] != sorted(item for item, *_ in ASKED)
    assert by_name["cheap"].result().fingerprint == run("model=cheap", *ask).result.fingerprint


def test_one_scoring_serves_both_and_a_sweep_makes_a_pair_for_each_job(run):
    ran = run("model=oracle", "baseline=noop", "shots=0,1", "-m")
    assert [folder.result().protocol["scoring"] for folder in ran.folders] == ["generate"] * 4
    assert (ran.code, ran.out.count("is ahead of noop")) == (0, 2)
    assert run("model=oracle", "hypothesis=h.yaml").refused("baseline=")
    assert run(own_model("MustNotLoad"), "baseline=oracle", "hypothesis=missing.yaml").refused("missing.yaml")


@one_vendor
@pytest.mark.parametrize("pinned", [True, False])
def test_resuming_a_pair_pays_for_neither_side_twice(run, api, pinned):
    with closing(Api("openai")) as old:
        command = [
            *api.exam(),
            *(word.replace("model", "baseline", 1) for word in old.model),
            "baseline.retries=0",
        ]
        command += ["model.revision=1", "baseline.revision=1"] * pinned
        old.behaviour = lambda seen: error(500, "oops") if seen.item == 3 else knows_most(seen)
        stopped = run(*command)
        assert (stopped.code, sorted(f.result().status for f in stopped.folders)) == (
            3,
            ["finished", "incomplete"],
        )
        old.behaviour = knows_most
        again = run(*command, *[word for word in stopped.err.split() if word.startswith("resume=")])
        assert (again.code, again.folders, len(api.seen), len(old.seen)) == (0, [], 20, 21)


def test_two_runs_of_one_model_say_whether_the_set_up_reproduces(run):
    ran = run("model=oracle", "baseline=oracle")
    assert (len(ran.folders), "within the customary 3 points, and noise explains it" in ran.out) == (2, True)
    first, second = knows(run, "m", 0.9), knows(run, "m", 0.2)
    drifted = json.loads((second / "result.json").read_text()) | {
        "model": json.loads((first / "result.json").read_text())["model"]
    }
    write(second / "result.json", json.dumps(drifted))
    assert "beyond the customary 3 points, and noise does not explain it" in run("compare", first, second).out


def test_a_mistake_in_the_hypothesis_wastes_nothing(run):
    ask = ["model=noop", "baseline=oracle"]
    assert run(*ask, f"hypothesis={write('h.yaml', 'groups: {subject/none: 1}')}").refused("subject/none")
    assert not run_folders()
    ran = run("model=oracle", "baseline=noop", f"hypothesis={write('h.yaml', 'safety: {unheard_of: 0}')}")
    assert ran.refused("unheard_of", "without asking again")
    assert "is ahead of noop" in ran.out


@one_vendor
def test_a_limit_on_cost_needs_prices_before_anything_is_paid(run, api):
    ask = [*api.model, *(word.replace("model", "baseline", 1) for word in api.model), "limit=1"]
    ask += ["model.price.input=1", "model.price.output=1"]
    assert run(*ask, f"hypothesis={write('h.yaml', 'max_cost_ratio: 1')}").refused("baseline.price.input=")
    assert (api.seen, run_folders()) == ([], [])
    assert "cost_per_item" in run(*ask, f"hypothesis={write('h.yaml', 'max_cost_per_item: 1')}").out


@one_vendor
def test_one_model_stays_one_through_an_outage_and_reuse_proves_nothing(run, api):
    ask = [*api.model, "limit=1", "model.retries=0"]
    api.behaviour = lambda _: error(500) if len(api.seen) == 1 else Said("A")
    run(*ask)
    [stopped] = run_folders()
    run(*ask, f"resume={stopped.path}")
    fresh = run(*ask).folder
    assert "customary" in run("compare", stopped.path, fresh.path).out
    replayed = run(*ask, "reuse=all").folder
    assert "Stored answers were reused" in run("compare", fresh.path, replayed.path).out
