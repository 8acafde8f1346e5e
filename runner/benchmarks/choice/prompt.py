"""The wording of a question, and the ways of asking it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from string import Formatter
from typing import Literal

from runner.benchmarks.choice.questions import LETTERS, Question
from runner.errors import UsageError, suggest

Scoring = Literal["letter", "text"]

PLACEHOLDERS = {"header": {"subject"}, "question": {"question"}, "option": {"letter", "text"}}


@dataclass(frozen=True)
class Prompt:
    header: str
    question: str
    option: str
    cue: str  # after the options, where the answer is due
    gap: str  # between the cue and the answer

    def render(self, subject: str, examples: Sequence[Question], question: Question, scoring: Scoring) -> str:
        shown = (
            f"{self._ask(example, scoring)}{self.continuations(example, scoring)[example.answer or 0]}\n\n"
            for example in examples
        )
        return self.header.format(subject=subject) + "".join(shown) + self._ask(question, scoring)

    def continuations(self, question: Question, scoring: Scoring) -> tuple[str, ...]:
        answers = question.options if scoring == "text" else LETTERS[: len(question.options)]
        return tuple(self.gap + answer.strip() for answer in answers)

    def _ask(self, question: Question, scoring: Scoring) -> str:
        # Under text scoring the options stay out of the prompt, or the model would be scored on copying.
        listed = zip(LETTERS, () if scoring == "text" else question.options, strict=False)
        options = "".join(self.option.format(letter=letter, text=text) for letter, text in listed)
        return self.question.format(question=question.text) + options + self.cue


ENGLISH = Prompt(header="", question="{question}\n", option="{letter}. {text}\n", cue="Answer:", gap=" ")
CHINESE = replace(ENGLISH, cue="答案：", gap="")


def resolve(given: dict[str, str | None], questions: Iterable[Question]) -> Prompt:
    """The configured wording, with any part left open filled in the language of most of the questions."""
    parts = [field.name for field in fields(Prompt)]
    for part in given.keys() - parts:
        raise UsageError(f"benchmark.prompt has no part '{part}'. {suggest(part, parts)}")
    chinese = [bool(re.search("[\u4e00-\u9fff]", question.text)) for question in questions]
    default = CHINESE if 2 * sum(chinese) >= len(chinese) else ENGLISH
    prompt = replace(default, **{part: text for part, text in given.items() if text is not None})
    for part, allowed in PLACEHOLDERS.items():
        _check(part, getattr(prompt, part), allowed)
    return prompt


def _check(part: str, template: str, allowed: set[str]) -> None:
    names = " and ".join(f"{{{name}}}" for name in sorted(allowed))
    try:
        used = {name for _, name, _, _ in Formatter().parse(template) if name is not None}
    except ValueError as error:
        raise UsageError(f"benchmark.prompt.{part}: {error}. Write a literal brace twice.") from None
    if used - allowed or (part != "header" and used != allowed):
        raise UsageError(f"benchmark.prompt.{part} takes {names} and no other placeholder: {template!r}")
