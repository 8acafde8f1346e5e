"""The wording of a question, and the ways of asking it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from string import Formatter
from typing import Literal

from runner.benchmarks.choice.questions import LETTERS, Question
from runner.benchmarks.data import mostly_chinese
from runner.errors import UsageError, suggest

Scoring = Literal["letter", "text", "generate", "cot"]

PLACEHOLDERS = {
    "header": {"subject"},
    "question": {"question"},
    "option": {"letter", "text"},
    "conclusion": {"letter"},
}
REASONING_PARTS = ("reasoning", "first_step", "conclusion")


@dataclass(frozen=True)
class Prompt:
    header: str
    question: str
    option: str
    cue: str  # after the options, where the answer is due
    gap: str  # between the cue and the answer
    reasoning: str  # under chain of thought, what follows the cue
    first_step: str
    conclusion: str

    def opening(self, subject: str, examples: Sequence[Question], scoring: Scoring) -> str:
        """What all of a subject's prompts start with."""
        shown = (f"{self._pose(example, scoring)}{self.answer(example, scoring)}\n\n" for example in examples)
        return self.header.format(subject=subject) + "".join(shown)

    def ask(self, question: Question, scoring: Scoring) -> str:
        return self._pose(question, scoring) + (self.first_step if scoring == "cot" else "")

    def answer(self, question: Question, scoring: Scoring) -> str:
        """The right answer, as an example shows it."""
        if scoring == "cot":
            return question.explanation + self.conclusion.format(letter=question.letter)
        return self.continuations(question, scoring)[question.answer or 0]

    def continuations(self, question: Question, scoring: Scoring) -> tuple[str, ...]:
        answers = question.options if scoring == "text" else LETTERS[: len(question.options)]
        return tuple(self.gap + answer.strip() for answer in answers)

    def answer_ends(self, scoring: Scoring) -> str:
        """A pattern for where a model that merely continues the text has given its answer."""
        if scoring == "cot":
            return re.escape(self.conclusion.partition("{")[0].strip() or self.cue) + r"[^\n]*[\n。]"
        return r"\S[^\n]*\n"

    def parts(self, scoring: Scoring) -> dict[str, str]:
        """Those that this scoring uses."""
        return {
            part: text for part, text in vars(self).items() if scoring == "cot" or part not in REASONING_PARTS
        }

    def _pose(self, question: Question, scoring: Scoring) -> str:
        # Under text scoring the options stay out of the prompt, or the model would be scored on copying.
        listed = zip(LETTERS, () if scoring == "text" else question.options, strict=False)
        options = "".join(self.option.format(letter=letter, text=text) for letter, text in listed)
        reasoning = self.gap + self.reasoning if scoring == "cot" else ""
        return self.question.format(question=question.text) + options + self.cue + reasoning


ENGLISH = Prompt(
    header="",
    question="{question}\n",
    option="{letter}. {text}\n",
    cue="Answer:",
    gap=" ",
    reasoning="Let's think step by step.\n",
    first_step="1.",
    conclusion="\nSo the answer is {letter}.",
)
CHINESE = replace(
    ENGLISH, cue="答案：", gap="", reasoning="让我们一步一步思考，\n", conclusion="\n所以答案是{letter}。"
)


def resolve(given: dict[str, str | None], questions: Iterable[Question]) -> Prompt:
    """The configured wording, with any part left open filled in the language of most of the questions."""
    parts = [field.name for field in fields(Prompt)]
    for part in given.keys() - parts:
        raise UsageError(f"benchmark.prompt has no part '{part}'. {suggest(part, parts)}")
    default = CHINESE if mostly_chinese(question.text for question in questions) else ENGLISH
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
