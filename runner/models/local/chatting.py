"""From a chat request to tokens to continue, and from the tokens written to a reply."""

import re
from dataclasses import dataclass
from typing import Any

from runner.models.chat import ChatRequest, Reply, Stop, ToolCall
from runner.models.local import tools
from runner.models.local.encoding import Encoder
from runner.models.local.generation import Prompt
from runner.models.local.template import OPEN_THINKING, ChatTemplate
from runner.records import Usage

THINKING_ROOM = 4096


@dataclass(frozen=True)
class Turn:
    request: ChatRequest
    tokenizer: Any
    end_tokens: frozenset[int]
    until: re.Pattern[str] | None
    opening: str  # a thinking block that the template left open
    tokens_cut: int

    def ends(self, written: list[int]) -> bool:
        return written[-1] in self.end_tokens or bool(self.until and self.until.search(self._text(written)))

    def reply(self, prompt: Prompt, written: list[int], seconds: float) -> Reply:
        text = self._text(written)
        if self.until and (end := self.until.search(text)):
            text = text[: end.end()]
        text = self.opening + text
        calls: tuple[ToolCall, ...] = ()
        if self.request.tools:
            text, calls = tools.read_calls(text, len(self.request.messages))
        stop: Stop = "cut_off" if not self.ends(written) else "tool_calls" if calls else "end"
        usage = Usage(input_tokens=len(prompt.tokens), output_tokens=len(written))
        return Reply(text, stop, calls, usage, seconds, tokens_cut=self.tokens_cut)

    def _text(self, written: list[int]) -> str:
        tokens = written[:-1] if written[-1] in self.end_tokens else written
        return str(self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False))


class Chat:
    def __init__(
        self, encoder: Encoder, end_tokens: frozenset[int], max_tokens: int | None, thinking: bool
    ) -> None:
        self._tokenizer, self._encoder, self._end_tokens = encoder.tokenizer, encoder, end_tokens
        self._max_tokens, self._thinking = max_tokens, thinking
        self._templated = encoder if encoder.template else None

    def begin(self, request: ChatRequest) -> tuple[Prompt, Turn]:
        if request.until and not (self._encoder.template or self._thinking):
            encoder, text, until = self._encoder, request.messages[-1].text, re.compile(request.until)
        else:
            encoder, text, until = *self._render(request), None
        block = OPEN_THINKING.search(text[-100:]) if until is None else None
        limit = self._max_tokens or request.room + THINKING_ROOM * bool(block or self._thinking)
        whole = encoder.prompt(text)
        context = encoder.context_length or len(whole) + 2 * limit
        # The reply is promised up to a quarter of the context, and may use whatever else is left.
        tokens = encoder.fit(whole, min(limit, context // 4), request.may_cut)
        turn = Turn(
            request,
            self._tokenizer,
            self._end_tokens,
            until,
            block[0] if block else "",
            len(whole) - len(tokens),
        )
        return Prompt(tokens, max(1, min(limit, context - len(tokens))), turn.ends), turn

    def _render(self, request: ChatRequest) -> tuple[Encoder, str]:
        """A conversation needs the template, even where prompts are continued without it."""
        self._templated = encoder = self._templated or Encoder(
            self._tokenizer, ChatTemplate(self._tokenizer), self._encoder.context_length
        )
        assert encoder.template
        if request.tools and "tool_calls" not in encoder.template.text:
            return encoder, encoder.template.render(
                tools.spelled_out_turns(request), enable_thinking=self._thinking
            )
        turns, schemas = tools.native_turns(request), [tool.as_function() for tool in request.tools] or None
        return encoder, encoder.template.render(turns, tools=schemas, enable_thinking=self._thinking)
