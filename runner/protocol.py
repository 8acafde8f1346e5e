"""Fingerprints, and seeded orders that are the same on every machine and Python version."""

import hashlib
import json
from typing import Any


def digest(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def seeded_rank(seed: int, key: str) -> str:
    """Sorting by this shuffles. A key's rank doesn't depend on which other keys are there."""
    return digest([seed, key])
