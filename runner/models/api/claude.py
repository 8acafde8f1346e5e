"""Claude, through Anthropic's Messages API. It takes no temperature."""

from types import ModuleType
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, Field, PositiveInt

from runner.errors import UsageError
from runner.models.api.model import ApiModel, api_model
from runner.models.chat import ChatRequest, Message, Reply, Stop, ToolCall
from runner.records import Usage

CACHE = {"cache_control": {"type": "ephemeral"}}
STOPS: dict[str, Stop] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "pause_turn": "cut_off",
    "refusal": "refusal",
    "tool_use": "tool_calls",
}


class _Details(BaseModel):
    thinking_tokens: int | None = None


class _Usage(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    output_tokens_details: _Details | None = None

    def ours(self) -> Usage:
        return Usage(
            input_tokens=self.input_tokens or 0,
            cache_read_tokens=self.cache_read_input_tokens or 0,
            cache_write_tokens=self.cache_creation_input_tokens or 0,
            output_tokens=self.output_tokens or 0,
            thinking_tokens=(self.output_tokens_details or _Details()).thinking_tokens or 0,
        )


class _Block(BaseModel, extra="allow"):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None


class _Message(BaseModel):
    model: str | None = None
    content: list[_Block]
    stop_reason: str
    usage: _Usage | None = None


@api_model
class Claude(ApiModel):
    sdk_name: ClassVar[str] = "anthropic"
    chat_path: ClassVar[str] = "/v1/messages"
    models_path: ClassVar[str] = "/v1/models"

    max_tokens: PositiveInt = 16_000
    thinking: bool | Literal["adaptive", "disabled"] | int | None = Field(None, union_mode="left_to_right")
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        if not self.name:
            raise UsageError("Name the Claude model with model.name=… or ANTHROPIC_MODEL.")
        if self.base_url:
            self.base_url = self.base_url.rstrip("/").removesuffix("/v1")  # the path adds it

    def client_class(self, sdk: ModuleType) -> Any:
        return sdk.AsyncAnthropic

    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"max_tokens": self.max_tokens}
        match self.thinking:
            case True | "adaptive":
                settings["thinking"] = {"type": "adaptive"}
            case False | "disabled":
                settings["thinking"] = {"type": "disabled"}
            case int(tokens):
                settings["thinking"] = {"type": "enabled", "budget_tokens": tokens}
        if self.effort:
            settings["output_config"] = {"effort": self.effort}
        return settings

    def conversation(self, request: ChatRequest) -> dict[str, Any]:
        turns: list[dict[str, Any]] = []
        for message in request.messages:
            role = "assistant" if message.role == "assistant" else "user"
            if message.role == "system" or not (blocks := self._blocks(message)):
                continue
            if turns and turns[-1]["role"] == role:  # the results of parallel tool calls share a turn
                turns[-1]["content"] += blocks
            else:
                turns.append({"role": role, "content": blocks})
        if self.cache and turns and (request.tools or len(turns) > 1):
            turns[-1]["content"][-1] = turns[-1]["content"][-1] | CACHE  # the next turn starts with all this
        body: dict[str, Any] = {"messages": turns}
        if system := [block for m in request.messages if m.role == "system" for block in self._blocks(m)]:
            body["system"] = system
        if request.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in request.tools
            ]
        if request.schema:
            form = {"format": {"type": "json_schema", "schema": request.schema}}
            body["output_config"] = self.settings().get("output_config", {}) | form
        return body

    def parse(self, body: str) -> Reply:
        message = _Message.model_validate_json(body)
        blocks = message.content
        return Reply(
            text="".join(block.text for block in blocks if block.type == "text"),
            stop=STOPS.get(message.stop_reason, "end"),
            tool_calls=tuple(ToolCall.parse(b.id, b.name, b.input) for b in blocks if b.type == "tool_use"),
            usage=message.usage.ours() if message.usage else Usage(),
            answered_by=message.model,
            # A tool loop must echo every block, thinking and its signature included.
            native={"anthropic": [block.model_dump(exclude_unset=True) for block in blocks]},
        )

    def _blocks(self, message: Message) -> list[dict[str, Any]]:
        if "anthropic" in message.native:
            return list(message.native["anthropic"])
        if message.role == "tool":
            return [{"type": "tool_result", "tool_use_id": message.tool_call_id, "content": message.text}]
        split = message.shared_prefix if self.cache else 0
        parts: tuple[tuple[str, dict[str, Any]], ...] = (
            (message.text[:split], CACHE),
            (message.text[split:], {}),
        )
        return [
            *({"type": "text", "text": text, **mark} for text, mark in parts if text.strip()),
            *(
                {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments or {}}
                for call in message.tool_calls
            ),
        ]
