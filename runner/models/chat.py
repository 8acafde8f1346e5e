"""The one chat interface: messages and tools in; text, tool calls, stop reason, usage and latency out."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from runner.records import Usage


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON schema

    def as_function(self) -> dict[str, Any]:
        """In OpenAI's form, which chat templates take too."""
        return {"type": "function", "function": vars(self)}


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] | None  # None if the model wrote something other than a JSON object

    @classmethod
    def parse(cls, id: str, name: str, arguments: Any) -> "ToolCall":
        if isinstance(arguments, str):
            try:
                arguments = json.loads(arguments or "{}")
            except ValueError:
                arguments = None
        return cls(id, name, arguments if isinstance(arguments, dict) else None)


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    shared_prefix: int = 0  # how many of its characters other requests start with too, and are worth caching
    native: dict[str, Any] = field(default_factory=dict)  # what a provider wants echoed; opaque to callers


@dataclass(frozen=True)
class ChatRequest:
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    schema: dict[str, Any] | None = None  # of a JSON reply, for the providers that can hold a model to one
    # The rest is for local models. A prompt with `until` can be continued as bare text, up to that pattern.
    until: str | None = None
    room: int = 1024  # tokens that a reply without thinking may need
    may_cut: bool = False


Stop = Literal["end", "tool_calls", "cut_off", "refusal", "filtered"]


@dataclass(frozen=True)
class Reply:
    text: str
    stop: Stop = "end"
    tool_calls: tuple[ToolCall, ...] = ()
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    answered_by: str | None = None  # the model that the reply names
    tokens_cut: int = 0
    native: dict[str, Any] = field(default_factory=dict)

    def as_message(self) -> Message:
        return Message("assistant", self.text, self.tool_calls, native=self.native)
