"""What a model is. Benchmarks see these types, those of `chat.py`, and no others."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Protocol

from runner.errors import UsageError
from runner.models.chat import ChatRequest, Reply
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
    answered_by: Counter[str] = field(default_factory=Counter)  # the evaluated model's replies so far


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


@dataclass(frozen=True)
class Check:
    """One line of `doctor`. A check with a cure has failed."""

    layer: str
    finding: str
    cure: str | None = None


class TooLong(Exception):
    """The request doesn't fit the model's context."""


class NoTools(Exception):
    """The server takes no tools for this model."""


class Unanswered(Exception):
    """No answer, through no fault of the model's. The sample is an `error`."""

    def __init__(self, cause: str, usage: Usage | None = None) -> None:
        super().__init__(cause)
        self.usage = usage or Usage()


class Model(Protocol):
    """Subclass this and add `score`, `chat` or both. Building is cheap: costly work waits for `loaded`."""

    name: str
    concurrency: int = 1

    def identity(self) -> dict[str, Any]:
        """Everything that decides the answers, and nothing that doesn't."""
        plain = (str, int, float, list, type(None))
        settings = {key: value for key, value in vars(self).items() if isinstance(value, plain)}
        settings.pop("concurrency", None)
        return {"class": type(self).__qualname__, "name": self.name, **settings}

    def pinned(self) -> bool:
        """Whether an equal identity means equal weights, so that a stopped run may go on unasked."""
        return False

    def settled(self) -> dict[str, Any]:
        """What its `dtype`, `temperature` and `max_tokens` come to, for `freeze`."""
        return {}

    def paid(self) -> bool:
        return False

    def reports_cost(self) -> bool:
        """False if it is known beforehand that its usage will hold none."""
        return True

    def highest_cost(self, request: ChatRequest) -> float | None:
        """The most that a paid model can charge for this, in USD; None if that is unknown."""
        return None

    def loaded(self) -> AbstractAsyncContextManager[None]:
        return _nothing_to_load()

    def environment(self) -> dict[str, Any]:
        """What the loaded model runs on."""
        return {}

    async def diagnose(self) -> list[Check]:
        """For `doctor`: the checks in order, up to the first that fails."""
        return []

    async def score(self, request: ScoreRequest) -> Scores:
        """The log-probability of each continuation."""
        raise UsageError(f"{self.name} can't score")

    async def chat(self, request: ChatRequest) -> Reply:
        raise UsageError(f"{self.name} can't chat")


@asynccontextmanager
async def _nothing_to_load() -> AsyncIterator[None]:
    yield


def abilities(kind: type[Any]) -> frozenset[str]:
    """Which of the ways of asking a model class implements."""
    return frozenset(name for name in ("score", "chat") if getattr(kind, name) is not getattr(Model, name))
