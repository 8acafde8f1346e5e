"""Any server that speaks OpenAI's chat completions."""

import json
import re
from types import ModuleType
from typing import Any, ClassVar

from pydantic import BaseModel, Field, NonNegativeFloat

from runner.models.api.failures import Failure, Kind
from runner.models.api.model import ApiModel, api_model
from runner.models.chat import ChatRequest, Message, Reply, Stop, ToolCall
from runner.records import Usage

OPENAI_URL = "https://api.openai.com/"
REFUSES_TEMPERATURE = re.compile(r"(ft:)?(o\d|gpt-[5-9])")
STOPS: dict[str | None, Stop] = {"length": "cut_off", "model_length": "cut_off", "content_filter": "filtered"}
SERVER_FAULTS = {"error", "abort", "insufficient_system_resource"}


class _Function(BaseModel):
    name: str
    arguments: Any = None


class _ToolCall(BaseModel):
    id: str | None = None
    function: _Function


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_cache_hit_tokens: int | None = None  # DeepSeek's name
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None

    def ours(self) -> Usage:
        details = self.prompt_tokens_details or _Details()
        read = details.cached_tokens or self.prompt_cache_hit_tokens or 0
        written = details.cache_write_tokens or 0
        return Usage(
            input_tokens=max(0, (self.prompt_tokens or 0) - read - written),
            cache_read_tokens=read,
            cache_write_tokens=written,
            # Some servers leave the thinking out of completion_tokens, but not out of the total.
            output_tokens=max(
                self.completion_tokens or 0, (self.total_tokens or 0) - (self.prompt_tokens or 0)
            ),
            thinking_tokens=(self.completion_tokens_details or _Details()).reasoning_tokens or 0,
        )


class _Completion(BaseModel):
    model: str | None = None
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


@api_model
class OpenAI(ApiModel):
    sdk_name: ClassVar[str] = "openai"
    chat_path: ClassVar[str] = "/chat/completions"
    models_path: ClassVar[str] = "/models"

    temperature: NonNegativeFloat | None = 0.0
    effort: str | None = None

    def client_class(self, sdk: ModuleType) -> Any:
        return sdk.AsyncOpenAI

    def settings(self) -> dict[str, Any]:
        # OpenAI's reasoning models refuse max_tokens, and other servers ignore its successor.
        reasoning = bool(REFUSES_TEMPERATURE.match(self.name))
        new_name = reasoning or self.endpoint.url.startswith(OPENAI_URL)
        settings = {
            "max_completion_tokens" if new_name else "max_tokens": self.max_tokens,
            "temperature": None if reasoning and self.temperature == 0 else self.temperature,
            "reasoning_effort": self.effort,
        }
        return {key: value for key, value in settings.items() if value is not None}

    def conversation(self, request: ChatRequest) -> dict[str, Any]:
        body: dict[str, Any] = {"messages": list(map(_message, request.messages))}
        if request.tools:
            body["tools"] = [tool.as_function() for tool in request.tools]
        if request.schema:
            form = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        return body

    def parse(self, body: str) -> Reply:
        completion = _Completion.model_validate_json(body)
        message, reason = completion.choices[0].message, completion.choices[0].finish_reason
        calls = tuple(
            ToolCall.parse(call.id or f"call_{number}", call.function.name, call.function.arguments)
            for number, call in enumerate(message.tool_calls or [])
        )
        stop = STOPS.get(reason) or ("refusal" if message.refusal else "tool_calls" if calls else "end")
        thoughts = message.model_dump(include={"reasoning_content", "reasoning"}, exclude_none=True)
        usage = completion.usage.ours() if completion.usage else Usage()
        # An empty text is the model's own only if it says that the model stopped there.
        nothing = message.content is None or (not message.content and reason is None)
        if reason in SERVER_FAULTS or (stop == "end" and nothing and not any(thoughts.values())):
            failure = Failure(
                Kind.SERVER, f"HTTP 200, but the reply has no content (finish_reason: {reason})"
            )
            failure.billed = usage
            raise failure
        content = message.content or message.refusal or ""
        if isinstance(content, list):
            content = "".join(str(part.get("text", "")) for part in content if part.get("type") == "text")
        return Reply(
            text=content,
            stop=stop,
            tool_calls=calls,
            usage=usage,
            answered_by=completion.model,
            native={"openai": thoughts} if thoughts else {},  # DeepSeek wants these back in a tool loop
        )


def _message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.text, **message.native.get("openai", {})}
    if message.tool_call_id:
        wire["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name,
                    "arguments": json.dumps(call.arguments or {}, ensure_ascii=False),
                },
            }
            for call in message.tool_calls
        ]
    return wire
