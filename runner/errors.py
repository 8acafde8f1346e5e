"""Failures that are explained in a line or two, and the exit codes that go with them."""

import difflib
import traceback
from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    INTERRUPTED = 130


class RunError(Exception):
    """The work can't go on. The message names the cause and the cure."""

    code = Exit.FAILED


class UsageError(RunError):
    """A mistake in the command, a config or the data."""

    code = Exit.USAGE


class Stopped(RunError):
    """The run stopped cleanly before its end, and can be resumed."""

    code = Exit.INCOMPLETE


def exit_code(error: BaseException) -> Exit:
    return error.code if isinstance(error, RunError) else Exit.FAILED


def describe(error: BaseException) -> str:
    """The message for a failure that we foresaw; the traceback for a bug."""
    if isinstance(error, RunError | OSError):
        return str(error).strip()
    return "".join(traceback.format_exception(error)).strip()


def nearest(word: str, options: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_lower = {option.lower(): option for option in options}
    matches = difflib.get_close_matches(word.lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def suggest(word: str, options: Iterable[str]) -> str:
    options = sorted(options)
    match = nearest(word, options)
    return f"Did you mean '{match}'?" if match else f"Choose from: {some(options, 16)}."


def some(names: Iterable[str], most: int = 5) -> str:
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def invalid(error: "ValidationError", where: str = "") -> UsageError:
    """Pydantic's findings, under the keys that the user typed."""
    problems = []
    for problem in error.errors():
        key = ".".join(filter(None, [where, *map(str, problem["loc"])]))
        value = problem["input"]
        shown = key if isinstance(value, dict | list) else f"{key}={value}"
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "literal_error" and isinstance(value, str):
            match = nearest(value, problem["ctx"]["expected"].split("'")[1::2])
            message += f". Did you mean '{match}'?" if match else ""
        problems.append(f"{shown}: {message}")
    return UsageError("\n".join(problems))
