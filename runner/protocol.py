"""Fingerprints, and seeded orders that are the same on every machine and Python version."""

import hashlib
import json
from typing import Any

MOST_LISTED = 6


def digest(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def seeded_rank(seed: int, key: str) -> str:
    """Sorting by this shuffles. A key's rank doesn't depend on which other keys are there."""
    return digest([seed, key])


def differences(first: Any, second: Any, key: str = "") -> list[str]:
    """Where two nested mappings differ, as `key: first vs second`."""
    if isinstance(first, dict) and isinstance(second, dict):
        shared_layout = first.keys() == second.keys() or len(first.keys() ^ second.keys()) <= MOST_LISTED
        if shared_layout or not key:
            return [
                found
                for name in first | second
                for found in differences(first.get(name), second.get(name), f"{key}.{name}".lstrip("."))
            ]
    return (
        []
        if digest(first) == digest(second) or first == second
        else [f"{key}: {_brief(first)} vs {_brief(second)}"]
    )


def _brief(value: Any) -> str:
    if isinstance(value, dict | list) and len(value) > MOST_LISTED:
        return f"{len(value)} entries"
    text = "none" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 80 else f"{text[:79]}…"
