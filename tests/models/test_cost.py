import pytest
from aiohttp import web

from runner.analysis.usage import by_role_and_model, usage_metrics
from runner.records import Call, Usage
from tests.support.api import Said, as_openai, one_vendor

PRICES = [
    "model.price.input=100",
    "model.price.cache_read=10",
    "model.price.output=540",
    "model.max_tokens=20",
]
EACH = 0.01  # 40 new and 60 cached tokens in, 10 out


def test_tokens_and_cost_by_sample_and_by_run(run, api):
    ran = run(*api.exam(), *PRICES)
    kinds = {
        "input_tokens": 40,
        "cache_read_tokens": 60,
        "output_tokens": 10,
        "thinking_tokens": 4,
        "cost": EACH,
    }
    assert ran.samples[0].usage.model_dump(include=set(kinds)) == pytest.approx(kinds)
    assert {kind: ran.result.metrics[kind] / 20 for kind in kinds} == pytest.approx(kinds)
    assert "$0.2000" in ran.out


def test_an_unknown_cost_is_unknown_and_not_0(run, api):
    unpriced = run(*api.exam())
    api.behaviour = lambda seen: Said("A", usage=seen.item != 2)
    uncounted = run(*api.exam(), *PRICES)
    for ran in (unpriced, uncounted):
        assert (ran.code, "cost" in ran.result.metrics, "Cost: unknown" in ran.out) == (0, False, True)


@one_vendor
def test_a_budget_needs_prices(run, api):
    assert run(*api.exam(), "budget=1").refused("model.price.input=")
    assert run(*api.exam(), "model.price.input=1").refused("model.price.output")
    assert not api.seen


def test_a_budget_stops_cleanly_and_the_same_command_goes_on(run, api):
    command = [*api.exam(), *PRICES, "budget=0.125", "model.revision=1"]
    ran = run(*command)
    assert (ran.code, len(api.seen), len(ran.samples)) == (3, 12, 12)
    assert "budget of $0.125" in ran.err
    assert run(*command).code == 0
    assert api.items() == list(range(20))
    assert [ran.result.metrics[key] for key in ("accuracy", "cost")] == pytest.approx([0.8, 0.2])


@one_vendor
def test_a_sweep_shares_one_budget_and_keeps_its_finished_jobs(run, api):
    command = [*api.exam(10), *PRICES, "budget=0.155", "model.revision=1", "seed=1,2,3", "-m"]
    ran = run(*command)
    assert (ran.code, len(api.seen)) == (3, 15)
    assert [folder.result().status for folder in ran.folders] == ["finished", "incomplete", "incomplete"]
    again = run(*command)
    assert (again.code, len(api.seen), again.folders, again.out.count("80.0%")) == (0, 30, [], 3)
    assert len(run(*command).folders) == 3


def test_a_judges_usage_is_counted_apart():
    calls = [
        Call(key=role, role=role, model="m", usage=Usage(calls=1, output_tokens=tokens, cost=tokens / 10))
        for role, tokens in (("model", 1), ("judge", 5))
    ]
    metrics = usage_metrics(calls)
    assert [metrics[key] for key in ("cost", "judge_cost", "output_tokens", "judge_output_tokens")] == [
        0.1,
        0.5,
        1,
        5,
    ]
    assert by_role_and_model(calls)["judge"]["m"].output_tokens == 5


@one_vendor
def test_everything_that_is_billed_is_counted(run, api):
    def reply(seen):
        body = as_openai(Said("A" if seen.number else None))
        return web.json_response(body | {"usage": body["usage"] | {"total_tokens": 110 + 100 * seen.number}})

    api.behaviour = reply  # first no content, then thinking that only the total shows
    metrics = run(*api.exam(1), *PRICES).result.metrics
    assert (metrics["output_tokens"], metrics["cost"]) == (120, pytest.approx(2 * EACH + 0.054))
    assert run(*api.exam(1), "model.extra_body.max_tokens=9999").refused("model.max_tokens")
