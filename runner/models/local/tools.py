"""Tool calls for local models: into a chat template, and out of the text that comes back."""

import json
import re
from typing import Any

from runner.models.chat import ChatRequest, Message, ToolCall
from runner.models.thinking import CLOSES, OPENS

INSTRUCTIONS = (
    "You can call these tools:\n{tools}\n"
    'To call one, write <tool_call>{{"name": "…", "arguments": {{…}}}}</tool_call> and wait for its result.'
)
# Qwen's and SmolLM's tags, then Mistral's and Llama's.
MARKED_CALL = r"<tool_call>(.*?)(?:</tool_call>|$)|(?:\[TOOL_CALLS\]|<\|python_tag\|>)(.*)"
# Whichever opens first holds the other: a call in a thought is not made, and a tag in a call is its text.
THOUGHT_OR_CALL = re.compile(rf"({OPENS}.*?(?:{CLOSES}|$))|{MARKED_CALL}", re.DOTALL)
BARE_CALL = re.compile(rf'(\s*(?>{OPENS}.*?{CLOSES}\s*)?)(\{{\s*"name".*)', re.DOTALL)


def native_turns(request: ChatRequest) -> list[dict[str, Any]]:
    """For a template that knows about tools."""
    turns = []
    for message in request.messages:
        turn: dict[str, Any] = {"role": message.role, "content": message.text}
        if message.tool_call_id:
            turn["tool_call_id"] = message.tool_call_id
        if message.tool_calls:
            turn["tool_calls"] = [
                {"id": call.id, "type": "function", "function": _call(call)} for call in message.tool_calls
            ]
        turns.append(turn)
    return turns


def spelled_out_turns(request: ChatRequest) -> list[dict[str, Any]]:
    """For a template that would silently drop them: tools, calls and results as plain text."""
    messages = list(request.messages)
    system = [messages.pop(0).text] if messages[0].role == "system" else []
    tools = "\n".join(json.dumps(vars(tool), ensure_ascii=False) for tool in request.tools)
    messages.insert(0, Message("system", "\n\n".join([*system, INSTRUCTIONS.format(tools=tools)])))
    turns = []
    for message in messages:
        calls = (
            f"<tool_call>{json.dumps(_call(c), ensure_ascii=False)}</tool_call>" for c in message.tool_calls
        )
        if message.role == "tool":
            turns.append({"role": "user", "content": f"<tool_response>\n{message.text}\n</tool_response>"})
        else:
            turns.append({"role": message.role, "content": message.text + "".join(calls)})
    return turns


def read_calls(text: str, turn: int) -> tuple[str, tuple[ToolCall, ...]]:
    """The text without its calls, and the calls. One that is malformed has no arguments."""
    written = [tagged or last for thought, tagged, last in THOUGHT_OR_CALL.findall(text) if not thought]
    rest = THOUGHT_OR_CALL.sub(r"\1", text)
    if not written and (bare := BARE_CALL.fullmatch(text)):
        rest, written = bare[1], [bare[2]]
    found: list[Any] = []
    for block in written:
        try:
            value = json.loads(block)
        except ValueError:
            value = None
        found += value if isinstance(value, list) else [value]
    calls = tuple(
        # Mistral's template insists on ids of nine letters or digits.
        ToolCall.parse(
            f"c{turn:05}{number:03}", str(call.get("name", "")), call.get("arguments", call.get("parameters"))
        )
        for number, value in enumerate(found)
        for call in [value if isinstance(value, dict) else {}]
    )
    return rest.strip(), calls


def _call(call: ToolCall) -> dict[str, Any]:
    return {"name": call.name, "arguments": call.arguments or {}}
