import json
import shutil
from contextlib import closing
from itertools import combinations
from statistics import fmean

import pytest
import yaml

from runner.analysis.routing import propose
from runner.store import RunFolder
from tests.support import knows, write
from tests.support.api import Api, Said, error, hang, knows_most, one_vendor
from tests.support.decisions import planted
from tests.support.terminal import users_task


def test_the_proposal_is_what_was_planted_and_its_config_delivers_it(run):
    ask = planted()
    folders = run("model=cheap,strong", *ask, "-m").folders
    proposal = propose([folder.read() for folder in folders])
    assert (proposal.routes, proposal.overall.mean, proposal.cost) == (
        {"easy": 0, "hard": 1},
        1,
        pytest.approx(0.055),
    )
    assert [(alone.score, alone.cost) for alone in proposal.alone] == [
        pytest.approx((0.6, 0.01)),
        pytest.approx((1, 0.1)),
    ]

    assert "proposed-router.yaml" in run("report", *(folder.path for folder in folders)).out
    shutil.copy("outputs/proposed-router.yaml", "conf/model/mix.yaml")
    ran = run("model=mix", *ask)
    assert [ran.result.metrics[key] for key in ("pass_at_1", "cost_per_item")] == pytest.approx([1, 0.055])
    assert {(s.groups["category"], *s.answered_by) for s in ran.samples} == {
        ("easy", "cheap"),
        ("hard", "strong"),
    }
    assert "changed during the run" not in ran.out


@pytest.mark.parametrize("repeats", [1, 2])
def test_routing_between_equal_models_promises_no_gain(run, repeats):
    ask = [f"repeats={repeats}"]
    runs = [RunFolder(knows(run, f"m{n}", 0.5, *ask, luck=1)).read() for n in range(10)]
    proposals = list(map(propose, combinations(runs, 4)))
    gains = [each.overall.mean - fmean(alone.score for alone in each.alone) for each in proposals]
    assert fmean(gains) < 0.06  # choosing and estimating on the same samples would promise over 0.1


def router(*servers, **settings):
    models = {
        f"m{n}": {
            "_target_": "runner.models.api.openai.OpenAI",
            "name": "m",
            "provider": {"url": server.url},
            "timeout": 0.3,
            "concurrency": 1,
        }
        for n, server in enumerate(servers)
    }
    write(
        "conf/model/mix.yaml",
        yaml.safe_dump({"defaults": ["router", "_self_"], "models": models, "default": "m0", **settings}),
    )
    return "model=mix"


@one_vendor
@pytest.mark.parametrize("fault", [lambda: error(429, "later"), hang], ids=["rate limit", "timeout"])
def test_the_fallback_answers_and_the_breaker_spares_the_failing_model(run, api, fault):
    with closing(Api("openai")) as spare:
        api.behaviour = lambda seen: knows_most(seen) if seen.item < 5 else fault()
        ran = run(router(api, spare, fallback="m1"), *api.exam()[3:])
    assert [sample.answered_by for sample in ran.samples] == [["m0"]] * 5 + [["m1 (fallback)"]] * 15
    assert (len(api.seen), ran.result.metrics["accuracy"], ran.result.metrics["fallback_rate"]) == (
        5 + 3 * 2,
        0.8,
        0.75,
    )
    assert "fallback model answered in 15" in ran.out


@one_vendor
def test_the_breaker_lets_a_model_back_in_and_a_bad_key_is_not_papered_over(run, api):
    with closing(Api("openai")) as spare:
        ask = [router(api, spare, fallback="m1", breaker_seconds=0, retries=0), *api.exam()[3:]]
        api.behaviour = lambda seen: error(429, "later") if seen.item < 8 else knows_most(seen)
        assert run(*ask).samples[-1].answered_by == ["m0"]
        api.behaviour = lambda _: error(401, "bad key")
        assert run(*ask).refused("bad key")
    assert run(router(api, fallback="m7")).refused("no model 'm7'")


@one_vendor
def test_a_stronger_model_takes_over_after_so_many_steps_without_the_others_thinking(run, api):
    with closing(Api("openai")) as strong:
        api.behaviour = lambda seen: Said(
            None, "想", "call", ("shell", json.dumps({"command": f"echo {seen.number}"}))
        )
        strong.behaviour = lambda _: Said("Done.")
        ran = run(router(api, strong, stronger="m1", after_steps=2), *users_task())
        assert (len(api.seen), ran.samples[0].answered_by) == (2, ["m0", "m1"])
        assert ["reasoning_content" in json.dumps(server.seen[-1].body) for server in (api, strong)] == [
            True,
            False,
        ]


def test_a_category_that_no_item_has_is_named(run):
    ask = planted()
    models = "models: {a: {_target_: runner.models.scripted.Noop}}"
    write(
        "conf/model/mix.yaml", f"defaults: [router, _self_]\ndefault: a\nby_category: {{hrad: a}}\n{models}"
    )
    assert "asked nothing in 'hrad'" in run("model=mix", *ask).err
