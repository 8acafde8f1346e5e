"""A tokenizer's chat template, rendered up to the point where the answer starts."""

import re
from datetime import datetime
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from runner.errors import UsageError

QUESTION, ANSWER = "QUESTION-MARK", "ANSWER-MARK"
OPEN_THINKING = re.compile(r"(?:<([\w:]*(?:think|thought|reason)\w*)>|\[(THINK)\])\s*$")
# Some templates print today's date, which would change the scores from day to day.
TODAY = re.compile(r"""strftime_now\((["'])(.*?)\1\)""")
FIXED_DATE = datetime(2025, 1, 1)


class ChatTemplate:
    def __init__(self, tokenizer: Any) -> None:
        if not tokenizer.chat_template:
            raise UsageError(
                f"{tokenizer.name_or_path} has no chat template, so it can only continue a prompt. "
                "Conversations and open questions need an instruction-tuned model."
            )
        self._tokenizer = tokenizer
        self.text = TODAY.sub(lambda call: repr(FIXED_DATE.strftime(call[2])), tokenizer.get_chat_template())

    def render(self, messages: list[dict[str, Any]], *, open_reply: bool = True, **options: Any) -> str:
        try:
            return str(
                self._tokenizer.apply_chat_template(
                    messages,
                    tokenize=False,
                    add_generation_prompt=open_reply,
                    chat_template=self.text,
                    **options,
                )
            )
        except TemplateError as error:
            if [message["role"] for message in messages[:2]] == ["system", "user"]:  # Gemma has no such role
                system, user, *rest = messages
                folded = user | {"content": f"{system['content']}\n\n{user['content']}"}
                return self.render([folded, *rest], open_reply=open_reply, **options)
            raise UsageError(f"The chat template of {self._tokenizer.name_or_path} failed: {error}") from None

    def before_answer(self, prompt: str) -> str:
        """The text after which the answer itself is due, not a thought about it."""
        return self._ask(prompt) + self._lead_in

    def opening(self) -> str:
        """What comes before the user's words."""
        return self._ask(QUESTION).partition(QUESTION)[0]

    def _ask(self, prompt: str) -> str:
        return self.render([{"role": "user", "content": prompt}], enable_thinking=False)

    @cached_property
    def _lead_in(self) -> str:
        asked = self._ask(QUESTION).rpartition(QUESTION)[2]
        if block := OPEN_THINKING.search(asked):
            return f"\n</{block[1]}>\n\n" if block[1] else f"[/{block[2]}]"
        # A finished exchange shows what the template puts between the turn's start and an answer.
        exchange = [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": ANSWER}]
        rendered = self.render(exchange, open_reply=False, enable_thinking=False)
        answered = rendered.rpartition(QUESTION)[2].partition(ANSWER)[0]
        if answered.startswith(asked):
            return answered.removeprefix(asked).rstrip(" ")
        extra = asked.removeprefix(answered).strip()
        if asked.startswith(answered) and extra and not re.search(r"</[\w:]+>$|<[\w:]+\|>$", extra):
            raise UsageError(
                f"The chat template opens its reply with {extra!r}, so the next token would not be the "
                "answer. Set model.chat_template=false."
            )
        return ""
