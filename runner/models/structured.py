"""Finds the JSON object that was asked for in a reply, even if the model was not held to the schema."""

import json
import re
from contextlib import suppress
from typing import Any

from runner.models.thinking import without_thinking

MOST_TRIES = 200


def find_object(text: str, schema: dict[str, Any]) -> dict[str, Any] | None:
    """The last one that fits, leaving out any thinking."""
    said, decoder = without_thinking(text), json.JSONDecoder(strict=False)
    for start in reversed([match.start() for match in re.finditer(r'\{\s*"', said)][-MOST_TRIES:]):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            return dict(_fitted(decoder.raw_decode(said, start)[0], schema))
    return None


def _fitted(value: Any, schema: dict[str, Any]) -> Any:
    """Objects, and strings that may be limited to some words."""
    if schema["type"] == "object":
        return {key: _fitted(value[key], part) for key, part in schema["properties"].items()}
    if not isinstance(value, str):
        raise TypeError
    return schema["enum"][schema["enum"].index(value.strip().lower())] if "enum" in schema else value
