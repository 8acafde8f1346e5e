import asyncio

import anthropic
import openai
import pytest
from pydantic import TypeAdapter

from runner.config.arguments import tidy
from runner.config.building import build, resolve
from runner.config.checking import check, compose_one
from runner.models.chat import ChatRequest, Message, Tool, ToolCall
from tests.support.api import Said, as_anthropic, as_openai, one_vendor

SHELL = Tool("shell", "Run a command", {"type": "object", "properties": {"command": {"type": "string"}}})


def model_of(*overrides):
    return build(resolve(compose_one(check(tidy(overrides)).overrides))["model"], "model")


def test_the_stand_in_speaks_as_the_sdks_own_types_expect():
    said = Said("text", "thought", "call", ("shell", "{}"))
    assert openai.types.chat.ChatCompletion.model_validate(as_openai(said)).usage.prompt_tokens_details
    assert anthropic.types.Message.model_validate(as_anthropic(said)).content[0].type == "thinking"


def test_a_tool_loop_echoes_what_the_provider_wants_back(api):
    api.behaviour = lambda seen: (
        Said("完成") if seen.number else Said("看看", "想", "call", ("shell", '{"command": "ls"}'))
    )
    model = model_of(*api.model)

    async def loop():
        history = [Message("system", "Be brief."), Message("user", "List the files.")]
        async with model.loaded():
            first = await model.chat(ChatRequest(tuple(history), (SHELL,)))
            history += [first.as_message(), Message("tool", "a.txt", tool_call_id=first.tool_calls[0].id)]
            return first, await model.chat(ChatRequest(tuple(history), (SHELL,)))

    first, second = asyncio.run(loop())
    assert (first.text, first.stop, second.text, second.stop) == ("看看", "tool_calls", "完成", "end")
    assert first.tool_calls == (ToolCall("call_1", "shell", {"command": "ls"}),)
    assert first.seconds > 0
    body = api.seen[1].body
    *_, echoed, result = body["messages"]
    if api.vendor == "claude":
        assert echoed["content"] == as_anthropic(api.behaviour(api.seen[0]))["content"]
        assert result["content"] == [
            {
                "type": "tool_result",
                "tool_use_id": "call_1",
                "content": "a.txt",
                "cache_control": {"type": "ephemeral"},
            }
        ]
        assert body["system"] == [{"type": "text", "text": "Be brief."}]
        TypeAdapter(anthropic.types.ToolParam).validate_python(body["tools"][0])
    else:
        assert (echoed["reasoning_content"], echoed["tool_calls"][0]["id"]) == ("想", "call_1")
        assert result == {"role": "tool", "content": "a.txt", "tool_call_id": "call_1"}
        TypeAdapter(openai.types.chat.ChatCompletionFunctionToolParam).validate_python(body["tools"][0])


@pytest.mark.parametrize("api", ["claude"], indirect=True)
def test_claude_caches_the_examples_and_gets_no_temperature(run, api, monkeypatch):
    api.behaviour = lambda _: Said("A")
    monkeypatch.setenv("ANTHROPIC_MODEL", "from-the-environment")
    ask = ["model=claude", f"model.base_url={api.url}", "benchmark.subjects=[chinese_language]", "limit=2"]
    ran = run(*ask, "model.thinking=adaptive", "model.effort=low")
    first, second = (seen.body["messages"][0]["content"] for seen in api.seen)
    assert first[0] == second[0]
    assert ("cache_control" in first[0], "cache_control" in first[1]) == (True, False)
    assert {seen.prompt for seen in api.seen} == {sample.prompt for sample in ran.samples}
    body = api.seen[0].body
    assert body.keys() <= anthropic.types.message_create_params.MessageCreateParamsBase.__annotations__.keys()
    assert body | {"messages": 0} == {
        "model": "from-the-environment",
        "messages": 0,
        "max_tokens": 16000,
        "thinking": {"type": "adaptive"},
        "output_config": {"effort": "low"},
    }


@pytest.mark.parametrize(
    ("overrides", "settings"),
    [
        (["model=openai", "model.name=gpt-4.1"], {"max_completion_tokens": 4096, "temperature": 0}),
        (["model=openai", "model.name=gpt-5"], {"max_completion_tokens": 4096}),
        (["model=deepseek", "model.name=deepseek-chat"], {"max_tokens": 8192, "temperature": 0}),
        (["model=ollama", "model.name=qwen3:8b", "model.temperature=null"], {"max_tokens": 4096}),
        (
            ["model=claude", "model.name=c", "model.thinking=2000"],
            {"max_tokens": 16000, "thinking": {"type": "enabled", "budget_tokens": 2000}},
        ),
    ],
)
def test_each_provider_gets_the_settings_that_it_takes(overrides, settings):
    assert model_of(*overrides).settings() == settings


@one_vendor
def test_extra_fields_are_sent_and_are_part_of_the_identity(run, api):
    plain, extra = run(*api.exam(1)), run(*api.exam(1), "model.extra_body.top_k=1")
    assert api.seen[1].body["top_k"] == 1
    assert plain.result.model.hash != extra.result.model.hash
    assert (
        run(*api.exam(1), "model.concurrency=3", "model.timeout=9").result.model.hash
        == plain.result.model.hash
    )


@one_vendor
def test_scoring_is_by_reply_for_all_if_one_model_cannot_score(run, api):
    ran = run("model=oracle,openai", *api.exam()[1:], "-m")
    assert [folder.result().metrics["accuracy"] for folder in ran.folders] == [1, 0.8]
    assert len({folder.result().fingerprint for folder in ran.folders}) == 1
    assert run(*api.exam(), "scoring=letter").refused("can't score", "scoring=generate")


def test_a_vendors_prices_hold_only_at_its_own_address():
    ask = ["model=claude", "model.name=claude-haiku-4-5"]
    assert (model_of(*ask).known_price.output, model_of(*ask).pinned()) == (5, True)
    elsewhere = model_of(*ask, "model.base_url=http://127.0.0.1:9")
    assert (elsewhere.known_price, elsewhere.pinned()) == (None, False)
    assert not model_of("model=vllm", "model.name=x").pinned()
