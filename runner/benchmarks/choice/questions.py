"""From rows of text to checked questions."""

import ast
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from runner.errors import UsageError
from runner.tables import Row, TableReader, Unreadable, fold

LETTERS = "ABCDEFGHIJ"
Notation = Literal["auto", "letter", "text", "from0", "from1"]

SYNONYMS = {
    "question": ("question", "题目", "问题", "试题", "题干"),
    "choices": ("choices", "options", "选项"),
    "answer": ("answer", "answerkey", "correctanswer", "correct", "答案", "正确答案", "参考答案", "标准答案"),
    "explanation": ("explanation", "解析"),
    "subject": ("subject", "科目", "学科"),
    "id": ("id", "编号", "序号", "题号"),
}
COLUMNS = {synonym: name for name, synonyms in SYNONYMS.items() for synonym in synonyms}
EXPECTED = "a question column, and either A, B, … or choices"


@dataclass(frozen=True)
class Question:
    id: str
    subject: str
    text: str
    options: tuple[str, ...]
    answer: int | None
    explanation: str = ""

    def rotated(self, steps: int) -> "Question":
        answer = None if self.answer is None else (self.answer - steps) % len(self.options)
        return replace(self, options=self.options[steps:] + self.options[:steps], answer=answer)

    @property
    def letter(self) -> str | None:
        return None if self.answer is None else LETTERS[self.answer]


def table_reader(encoding: str, columns: Sequence[str] | None) -> TableReader:
    def is_header(names: Sequence[str]) -> bool:
        return "question" in names and ("choices" in names or {"A", "B"} <= set(names))

    return TableReader(_column_name, is_header, EXPECTED, encoding, columns)


@lru_cache(maxsize=1024)
def _column_name(heading: str) -> str:
    name = re.sub(r"[\s_\-]|[:*]+$", "", fold(heading))
    if option := re.fullmatch(r"(?:option|choice|选项)?([a-k])(?:选项)?", name):
        return option[1].upper()
    return COLUMNS.get(name, name)


def parse(rows: Sequence[tuple[str, Row]], notation: Notation) -> list[Question]:
    """Questions from rows, each given with the subject to use if it names none."""
    questions: list[Question] = []
    counts: dict[str, int] = {}
    seen: dict[tuple[str, str], str] = {}
    some_have_subjects = any(row.cells.get("subject") for _, row in rows)
    for default_subject, row in rows:
        subject = _text(row, "subject").strip()
        if not subject and some_have_subjects and "subject" in row.cells:
            raise UsageError(
                f"{row.where}: no subject, though other rows have one. Unmerge and fill the cells."
            )
        subject = subject or default_subject
        counts[subject] = counts.get(subject, -1) + 1
        question = Question(
            id=re.sub(r"^(\d+)\.0$", r"\1", _text(row, "id").strip()) or str(counts[subject]),
            subject=subject,
            text=_text(row, "question").strip(),
            options=_options(row),
            answer=None,
            explanation=_text(row, "explanation"),
        )
        if not question.text:
            raise UsageError(f"{row.where}: the question is empty. A row needs {EXPECTED}.")
        if earlier := seen.get((subject, question.id)):
            raise UsageError(f"{row.where}: the id '{question.id}' is already used at {earlier}.")
        seen[subject, question.id] = row.where
        questions.append(question)
    answers = _answers([row for _, row in rows], questions, notation)
    return [replace(question, answer=answer) for question, answer in zip(questions, answers, strict=True)]


def _text(row: Row, column: str) -> str:
    return _checked(row.cells.get(column, ""), row, column)


def _checked(value: Any, row: Row, column: str) -> str:
    if isinstance(value, Unreadable):
        raise UsageError(f"{row.where}, column {column}: {value.cause}")
    if not isinstance(value, str):
        raise UsageError(f"{row.where}: {column} should be text, not {str(value)[:60]}.")
    if re.search("[\ud800-\udfff]", value):
        raise UsageError(f"{row.where}: {column} holds half of a character (a lone surrogate).")
    return value


def _options(row: Row) -> tuple[str, ...]:
    if row.cells.get("choices"):
        options = [_checked(option, row, "choices") for option in _listed(row)]
    else:
        # K is read so that an eleventh option is refused, not dropped.
        options = [_text(row, letter) for letter in LETTERS + "K" * ("J" in row.cells)]
    while options and not options[-1].strip():
        options.pop()
    if not 2 <= len(options) <= len(LETTERS):
        raise UsageError(f"{row.where}: a question needs 2 to {len(LETTERS)} options, not {len(options)}.")
    if empty := [letter for letter, option in zip(LETTERS, options, strict=False) if not option.strip()]:
        raise UsageError(f"{row.where}: option {empty[0]} is empty.")
    return tuple(options)


def _listed(row: Row) -> list[Any]:
    choices = row.cells["choices"]
    if isinstance(choices, str):  # a list in one cell, as JSON or as pandas writes it
        try:
            choices = json.loads(choices, parse_int=str, parse_float=str)
        except ValueError:
            choices = _python_list(choices)
    if isinstance(choices, dict):
        by_letter = {_column_name(str(key)): text for key, text in choices.items()}
        in_order = sorted(by_letter) == list(LETTERS[: len(by_letter)])
        choices = [by_letter[letter] for letter in sorted(by_letter)] if in_order else None
    if not isinstance(choices, list):
        raise UsageError(f'{row.where}: choices should be a list, such as ["red", "green"].')
    return choices


def _python_list(text: str) -> Any:
    try:
        # Without its commas, as numpy prints it, Python would join the options into one.
        return None if re.search(r"""['"]\s+['"]""", text) else ast.literal_eval(text.strip())
    except (ValueError, SyntaxError):
        return None


def _by_letter(answer: str, options: Sequence[str]) -> int | None:
    match = re.fullmatch(r"\(?([a-j])[).。、]?", fold(answer))
    return LETTERS.index(match[1].upper()) if match else None


def _by_text(answer: str, options: Sequence[str]) -> int | None:
    return next((index for index, option in enumerate(options) if option.strip() == answer), None)


def _by_number(first: int) -> Callable[[str, Sequence[str]], int | None]:
    def read(answer: str, options: Sequence[str]) -> int | None:
        match = re.fullmatch(r"([0-9]{1,2})(\.0)?", fold(answer))
        return int(match[1]) - first if match else None

    return read


NOTATIONS = {"letter": _by_letter, "text": _by_text, "from0": _by_number(0), "from1": _by_number(1)}


def _answers(rows: Sequence[Row], questions: Sequence[Question], notation: Notation) -> list[int | None]:
    """The one reading that fits every row. Between readings that disagree, we don't guess."""
    written = [_text(row, "answer").strip() for row in rows]
    if not any(written):
        for column in rows[0].cells.keys() - {*SYNONYMS, *LETTERS, ""} if rows else ():
            if all(_by_letter(str(row.cells.get(column, "")), ()) is not None for row in rows):
                raise UsageError(
                    f"{rows[0].where}: if the column '{column}' holds the answers, name it answer."
                )
        return [None] * len(rows)
    readings: dict[str, list[int | None]] = {}
    for name in NOTATIONS if notation == "auto" else [notation]:
        readings[name] = [
            index if index is not None and 0 <= index < len(question.options) else None
            for answer, question in zip(written, questions, strict=True)
            for index in [NOTATIONS[name](answer, question.options)]
        ]
    fitting = {name: reading for name, reading in readings.items() if None not in reading}
    if not fitting:
        bad = min(readings.values(), key=lambda reading: reading.count(None)).index(None)
        last = LETTERS[len(questions[bad].options) - 1]
        problem = f"the answer '{written[bad]}' is not among the options (A to {last})"
        raise UsageError(
            f"{rows[bad].where}: {problem if written[bad] else 'no answer, though others have one'}."
        )
    if "letter" in fitting or len(set(map(tuple, fitting.values()))) == 1:
        return next(iter(fitting.values()))
    raise UsageError(
        f"{rows[0].where}: answers such as '{written[0]}' can be read in more than one way. "
        f"Set benchmark.answers to {' or '.join(fitting)} "
        "(from0: 0 is A; from1: 1 is A; text: the option itself)."
    )
