"""Both real SDKs, against a server that fails in every way we know of."""

import asyncio
import random
import time

import pytest
from aiohttp import web

from runner.models.api.failures import Kind, from_status
from tests.support.api import Said, drop, error, hang, knows_most, one_vendor


def test_a_clean_run(run, api):
    ran = run(*api.exam())
    assert (ran.code, ran.result.metrics["accuracy"], ran.result.protocol["scoring"]) == (0, 0.8, "generate")
    assert api.items() == list(range(20))
    assert {sample.reply for sample in ran.samples} == {f"答案是 {letter}。" for letter in "ABCD"}


def test_faults_on_a_third_of_the_calls_change_nothing_and_are_counted(run, api):
    draw, faults = random.Random(0), []

    def flaky(seen):
        if draw.random() > 1 / 3:
            return knows_most(seen)
        faults.append(draw.choice([429, 529, "drop"]))
        return drop(seen) if faults[-1] == "drop" else error(faults[-1], "busy", retry_after=0)

    api.behaviour = flaky
    metrics = run(*api.exam(100)).result.metrics
    assert (metrics["accuracy"], metrics["calls"]) == (0.8, 100)
    assert (metrics["retries"], metrics["rate_limits"]) == (len(faults), faults.count(429))
    assert len(api.seen) == 100 + len(faults) > 130


@one_vendor
def test_retry_after_is_obeyed(run, api):
    times = []
    api.behaviour = lambda seen: (
        times.append(time.monotonic())
        or (knows_most(seen) if seen.number else error(429, "slow down", retry_after=0.5))
    )
    assert run(*api.exam(1)).code == 0
    assert times[1] - times[0] >= 0.5


@one_vendor
def test_concurrency_backs_off_under_rate_limits_and_recovers(run, api):
    load = {True: [], False: []}

    async def limited(seen):
        strict = seen.number < 250
        load[strict].append(api.in_flight)
        if strict and api.in_flight > 3:
            return error(429, "too many")
        await asyncio.sleep(0.01 if strict else 0.15)
        return knows_most(seen)

    api.behaviour = limited
    metrics = run(*api.exam(400), "model.concurrency=16").result.metrics
    assert metrics["accuracy"] == 0.8
    assert metrics["rate_limits"] < 80
    assert max(load[False]) == 16


def test_an_hour_long_retry_after_is_a_bounded_wait_said_aloud(run, api):
    api.behaviour = lambda _: error(429, "later", retry_after=3600)
    ran = run(*api.exam(100), "model.max_wait=0.2")
    assert (ran.code, ran.result.status) == (3, "incomplete")
    assert "not the 3600 s asked for" in ran.err
    assert {(sample.status, sample.score) for sample in ran.samples} == {("error", None)}
    assert "accuracy" not in ran.result.metrics
    assert len(api.seen) < 100


def test_a_server_that_never_answers(run, api):
    api.behaviour = lambda _: hang()
    ran = run(*api.exam(3), "model.timeout=0.3")
    assert (ran.code, [sample.status for sample in ran.samples]) == (3, ["error"] * 3)
    assert "3 of 3 samples are errors" in ran.err
    assert "model.timeout=0.3" in ran.err


def test_a_server_that_stays_down_stops_the_run_early(run, api):
    api.behaviour = lambda seen: knows_most(seen) if seen.number < 10 else error(503, "down")
    ran = run(*api.exam(500), "model.max_wait=0.1", "model.concurrency=4")
    assert (ran.code, ran.result.metrics["samples"] - ran.result.metrics["errors"]) == (3, 10)
    assert len(set(api.items())) < 25


@pytest.mark.parametrize(
    ("status", "message", "code", "phrase"),
    [
        (401, "invalid x-api-key", 2, "model.api_key_env"),
        (404, "model: m", 2, "no model 'm'"),
        (400, "Model Not Exist", 2, "no model 'm'"),
        (400, "max_tokens is too large for this context length", 2, "lower model.max_tokens"),
        (429, "insufficient_quota", 3, "out of credit"),
    ],
)
def test_what_retrying_cannot_cure_stops_at_the_first_reply(run, api, status, message, code, phrase):
    api.behaviour = lambda _: error(status, message)
    ran = run(*api.exam(), "model.concurrency=1")
    assert (ran.code, len(api.seen), ran.samples) == (code, 1, [])
    assert phrase in ran.err
    assert message in ran.err


@pytest.mark.parametrize(
    "fault",
    [
        lambda: web.Response(text="<html>Please log in</html>", content_type="text/html"),
        lambda: web.json_response({"choices": []}),
        lambda: web.json_response({"error": {"message": "upstream failed"}}),
        lambda: web.Response(text='{"choices": [{"mess', content_type="application/json"),
        lambda: Said(None),
        lambda: web.json_response({"choices": [{"message": {"content": ""}, "finish_reason": None}]}),
    ],
    ids=["html", "no choices", "error in a 200", "cut short", "null content", "never finished"],
)
def test_a_malformed_200_is_never_the_models_wrong_answer(run, api, fault):
    api.behaviour = lambda seen: fault() if seen.item == 3 else knows_most(seen)
    ran = run(*api.exam(), "model.retries=2")
    [broken] = [sample for sample in ran.samples if sample.status != "ok"]
    assert (ran.code, broken.id, broken.status, broken.score) == (3, "all/3", "error", None)


def test_thinking_is_not_the_answer_and_a_cut_off_reply_is_counted(run, api):
    def thinks(seen):
        cut = seen.item == 1
        return Said(None if cut else knows_most(seen).text, "答案是 B", "cut" if cut else "end")

    api.behaviour = thinks
    ran = run(*api.exam())
    assert [ran.result.metrics[key] for key in ("accuracy", "cut_off", "unparsed")] == [0.75, 0.05, 0]
    assert "Raise model.max_tokens" in ran.out
    assert len(api.seen) == 20


def test_a_filtered_or_refused_question_scores_0_and_the_run_goes_on(run, api):
    def moderated(seen):
        special = {
            1: error(400, "Content Exists Risk"),
            2: Said("答案是 C", stop="refusal"),
            3: Said("不知道"),
        }
        return special[seen.item] if seen.item in special else knows_most(seen)

    api.behaviour = moderated
    ran = run(*api.exam())
    failed = {
        sample.id: sample.reason for sample in ran.samples if sample.status == "failed" and sample.score == 0
    }
    refused = "refusal" if api.vendor == "claude" else "filtered"
    assert failed == {"all/1": "filtered", "all/2": refused, "all/3": "unparsed"}
    assert (ran.code, ran.result.metrics["accuracy"], len(api.seen)) == (0, 0.65, 20)


def test_a_prompt_that_the_server_finds_too_long_loses_examples(run, api):
    api.behaviour = lambda seen: (
        error(400, "prompt is too long") if seen.prompt.count("答案：") > 3 else Said("A")
    )
    assert {(sample.shots_used, sample.truncated) for sample in run(*api.model, "limit=1").samples} == {
        (2, True)
    }


def test_a_change_of_model_within_a_run_is_flagged(run, api):
    api.behaviour = lambda seen: Said("A", model=f"served-{1 + (seen.item > 14)}")
    ran = run(*api.exam())
    assert "changed during the run" in ran.out
    assert {model: used.calls for model, used in ran.result.usage["model"].items()} == {
        "served-1": 15,
        "served-2": 5,
    }


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (400, '{"code": "data_inspection_failed"}', Kind.FILTERED),
        (400, '{"code": "content_filter", "param": "prompt"}', Kind.FILTERED),
        (400, '{"code": "context_length_exceeded"}', Kind.TOO_LONG),
        (
            400,
            "maximum context length is 4096 tokens (404 in the messages, 4096 in the completion)",
            Kind.SETTING,
        ),
        (400, "Your credit balance is too low", Kind.QUOTA),
        (429, '{"message": "Allocated quota exceeded", "code": "insufficient_quota"}', Kind.RATE_LIMIT),
        (403, "Your input was flagged", Kind.FILTERED),
        (404, "Not Found", Kind.ADDRESS),
        (307, "", Kind.ADDRESS),
        (400, "something new", Kind.REJECTED),
    ],
)
def test_errors_are_told_apart(status, body, kind):
    assert from_status(status, body, {}).kind is kind
