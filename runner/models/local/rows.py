"""Token sequences to run, and the pieces of them that make up a forward pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from torch import Tensor

Tokens = np.ndarray


def as_tokens(ids: Sequence[int]) -> Tokens:
    return np.array(ids, dtype=np.int32)


def shared_length(first: Tokens, second: Tokens) -> int:
    most = min(len(first), len(second))
    differences = np.flatnonzero(first[:most] != second[:most])
    return int(differences[0]) if len(differences) else most


@dataclass(frozen=True)
class Query:
    """How likely is the continuation after the context? Neither is empty."""

    context: Tokens
    continuation: Tokens


@dataclass
class Row:
    """Tokens to feed. Logits are wanted from position `first_read` to the end."""

    tokens: Tokens
    first_read: int
    requests: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Segment:
    row: Row
    start: int
    end: int

    @property
    def reads(self) -> range:
        return range(max(self.start, self.row.first_read), self.end)

    @property
    def completes_row(self) -> bool:
        return self.end == len(self.row.tokens)


Pass = tuple[list[Segment], Tensor]  # what was fed, and the logits at its reads, in order


def halves(segments: Sequence[Segment]) -> tuple[list[Segment], list[Segment]]:
    """With as many tokens in the one as in the other."""
    first, second = [], []
    room = sum(segment.end - segment.start for segment in segments) // 2
    for segment in segments:
        middle = min(segment.end, segment.start + room)
        first += [Segment(segment.row, segment.start, middle)] * (middle > segment.start)
        second += [Segment(segment.row, middle, segment.end)] * (middle < segment.end)
        room -= middle - segment.start
    return first, second


def merge(feeds: Sequence[tuple[Tokens, Tokens]]) -> list[Row]:
    """One row for each distinct (context + tail), sorted so that neighbours share the longest prefixes.

    A continuation's last token is read, never fed, so a question's four letters make one row.
    """
    rows: dict[bytes, Row] = {}
    for index, (context, tail) in enumerate(feeds):
        key = context.tobytes() + tail.tobytes()
        row = rows.setdefault(key, Row(np.frombuffer(key, dtype=np.int32), len(context) - 1))
        row.first_read = min(row.first_read, len(context) - 1)
        row.requests.append(index)
    return [rows[key] for key in sorted(rows)]
