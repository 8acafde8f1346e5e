"""What a model is. Benchmarks see these types and no others."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Protocol

from runner.records import Usage


@dataclass(frozen=True)
class Item:
    """One thing to ask. `reference` is a reply that earns full marks, if one is known."""

    id: str
    reference: str | None = None
    groups: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """The work in hand, for models that need more than the request."""

    item: Item
    repeat: int
    reference: str | None


TRIAL: ContextVar[Trial] = ContextVar("trial")


@dataclass(frozen=True)
class ScoreRequest:
    prompt: str
    continuations: tuple[str, ...]
    may_cut: bool = False  # cut a prompt that is too long from the left, instead of raising TooLong


@dataclass(frozen=True)
class Scores:
    logprobs: list[float]
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    tokens_cut: int = 0


class TooLong(Exception):
    """The request doesn't fit the model's context."""


class Model(Protocol):
    """Subclass this and add `score`. Building a model is cheap: the costly work waits for `loaded`."""

    name: str
    concurrency: int = 1

    def identity(self) -> dict[str, Any]:
        """Everything that decides the answers, and nothing that doesn't."""
        return {"name": self.name}

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        yield

    def environment(self) -> dict[str, Any]:
        """What the loaded model runs on."""
        return {}

    async def score(self, request: ScoreRequest) -> Scores:
        """The log-probability of each continuation."""
        raise NotImplementedError(f"{self.name} can't score")


def abilities(kind: type[Any]) -> frozenset[str]:
    """Which of the ways of asking a model class implements."""
    return frozenset(name for name in ("score",) if getattr(kind, name) is not getattr(Model, name))
