"""A stand-in for the paid services, on loopback. It speaks both wire formats, and injects faults."""

import asyncio
import json
import re
import threading
from dataclasses import dataclass, field

import pytest
from aiohttp import web

from tests.support import sums, write_csv

one_vendor = pytest.mark.parametrize("api", ["openai"], indirect=True)

KEY = "sk-test-0123456789abcdefghij"


@dataclass
class Said:
    """A reply, in neither format."""

    text: str | None = None
    thinking: str | None = None
    stop: str = "end"
    call: tuple | None = None
    model: str = "served-1"
    usage: bool = True


@dataclass
class Seen:
    number: int
    headers: dict
    body: dict
    request: web.Request = field(repr=False)

    @property
    def prompt(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)

    @property
    def item(self):
        return int(re.findall(r"(\d+)加", self.prompt)[-1])


def knows_most(seen):
    """Right on the questions of `sums`, but for every fifth."""
    if "加" not in seen.prompt:
        return Said("OK")
    return Said(f"答案是 {'ABCD'[(seen.item + (seen.item % 5 == 0)) % 4]}。")


def error(status, message, **headers):
    body = {"type": "error", "error": {"type": "error", "message": message}}
    return web.json_response(
        body, status=status, headers={k.replace("_", "-"): str(v) for k, v in headers.items()}
    )


def hang():
    return asyncio.sleep(600)


def drop(seen):
    seen.request.transport.abort()
    return web.Response()


def as_openai(said):
    message = {"role": "assistant", "content": said.text}
    if said.thinking:
        message["reasoning_content"] = said.thinking
    if said.call:
        function = {"name": said.call[0], "arguments": said.call[1]}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    reason = {"end": "stop", "cut": "length", "refusal": "content_filter", "call": "tool_calls"}[said.stop]
    usage = {
        "prompt_tokens": 100,
        "completion_tokens": 10,
        "total_tokens": 110,
        "prompt_tokens_details": {"cached_tokens": 60},
        "completion_tokens_details": {"reasoning_tokens": 4},
    }
    choice = {"index": 0, "message": message, "finish_reason": reason}
    heading = {"id": "1", "object": "chat.completion", "created": 0, "model": said.model}
    return heading | {"choices": [choice], "usage": usage if said.usage else None}


def as_anthropic(said):
    blocks = [{"type": "thinking", "thinking": said.thinking, "signature": "signed"}] if said.thinking else []
    blocks += [{"type": "text", "text": said.text}] if said.text is not None else []
    if said.call:
        blocks.append(
            {"type": "tool_use", "id": "call_1", "name": said.call[0], "input": json.loads(said.call[1])}
        )
    reason = {"end": "end_turn", "cut": "max_tokens", "refusal": "refusal", "call": "tool_use"}[said.stop]
    usage = {
        "input_tokens": 40,
        "cache_read_input_tokens": 60,
        "cache_creation_input_tokens": 0,
        "output_tokens": 10,
        "output_tokens_details": {"thinking_tokens": 4},
    }
    heading = {"id": "1", "type": "message", "role": "assistant", "model": said.model, "stop_reason": reason}
    return heading | {"content": blocks or None, "usage": usage if said.usage else None}


class Api:
    def __init__(self, vendor, tls=None):
        self.vendor = vendor
        self.behaviour = knows_most
        self.seen = []
        self.in_flight = 0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.port = self._do(self._start(tls))
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/v1"

    @property
    def model(self):
        return [f"model={self.vendor}", "model.name=m", f"model.base_url={self.url}"]

    def exam(self, count=20):
        """The overrides for a run of this server on `count` questions, of which it knows 80%."""
        return [*self.model, "benchmark=choices", f"benchmark.data={write_csv('sums.csv', sums(count))}"]

    def items(self):
        return sorted(seen.item for seen in self.seen)

    def close(self):
        self._do(self._runner.cleanup())

    def _do(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self, tls):
        async def models(_):
            return web.json_response({"data": [{"id": "served-1"}, {"id": "served-2"}]})

        app = web.Application()
        app.router.add_post(
            "/v1/messages" if self.vendor == "claude" else "/v1/chat/completions", self._answer
        )
        app.router.add_get("/v1/models", models)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=tls).start()
        return self._runner.addresses[0][1]

    async def _answer(self, request):
        body = await request.json()
        seen = Seen(
            len(self.seen), {key.lower(): value for key, value in request.headers.items()}, body, request
        )
        self.seen.append(seen)
        self.in_flight += 1
        try:
            answer = self.behaviour(seen)
            answer = await answer if asyncio.iscoroutine(answer) else answer
        finally:
            self.in_flight -= 1
        if isinstance(answer, Said):
            return web.json_response((as_anthropic if self.vendor == "claude" else as_openai)(answer))
        return answer
