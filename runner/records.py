"""The types that every run folder holds. Users keep these: a change of meaning needs a new FORMAT."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT = 1
FALLBACK = " (fallback)"  # after the name of a model that answered in another's place


class Usage(BaseModel):
    """The three kinds of input are apart, as on a bill. Thinking is a part of the output."""

    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    thinking_tokens: int = 0
    calls: int = 0  # that were answered
    retries: int = 0
    rate_limits: int = 0
    cost: float | None = None  # in USD; None is unknown

    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens

    def after(self, wasted: "Usage") -> "Usage":
        """An answer's usage, with that of the attempts that failed before it."""
        cost = None if self.cost is None else self.cost + (wasted.cost or 0)
        return self.total([self, wasted]).model_copy(update={"cost": cost})

    @classmethod
    def total(cls, usages: Iterable["Usage"]) -> "Usage":
        """One answer of unknown cost makes the total unknown."""
        usages = list(usages)
        counts = {kind: sum(getattr(u, kind) for u in usages) for kind in cls.model_fields if kind != "cost"}
        costs = [usage.cost for usage in usages if usage.calls or usage.prompt_tokens()]
        return cls(**counts, cost=math.fsum(filter(None, costs)) if costs and None not in costs else None)


TOKENS = tuple(kind for kind in Usage.model_fields if kind.endswith("_tokens"))


class Call(BaseModel):
    """One request to a model, with its answer if it got one."""

    key: str  # a hash of the model's identity, the item, the repeat and the request
    role: str  # "model", or "judge"
    model: str  # as the reply names it
    usage: Usage
    reused: bool = False  # another run paid for it
    answer: dict[str, Any] | None = None


class Command(BaseModel):
    command: str
    output: str  # as the model saw it
    exit_code: int | None = None
    seconds: float = 0.0
    blocked: str | None = None  # why it was not run


class Step(BaseModel):
    """One reply of an agent's, and what came of it."""

    text: str
    commands: list[Command] = []
    malformed: bool = False
    seconds: float = 0.0
    usage: Usage = Field(default_factory=Usage)


class Mark(BaseModel):
    """A judge's verdict on one criterion."""

    criterion: str
    score: float
    reason: str


class Violation(BaseModel):
    kind: str
    detail: str


class Sample(BaseModel):
    """One item, asked once. A benchmark may add fields of its own."""

    model_config = ConfigDict(extra="allow")

    id: str
    repeat: int = 0
    groups: dict[str, str] = {}
    # "failed" is the model's doing and scores 0; "error" is not, and has no score.
    status: Literal["ok", "failed", "error"] = "ok"
    reason: str | None = None
    score: float | None = None
    measures: dict[str, float] = {}
    prediction: str | None = None
    target: str | None = None
    logprobs: list[float] | None = None
    shots_used: int | None = None
    truncated: bool = False
    tokens_cut: int = 0
    usage: Usage = Field(default_factory=Usage)
    seconds: float = 0.0
    prompt: str = ""
    reply: str | None = None
    answered_by: list[str] = []
    marks: list[Mark] = []
    trajectory: list[Step] = []
    violations: list[Violation] = []


class Cell(BaseModel):
    """Items that weigh the same as each other in every roll-up, such as one subject's."""

    items: list[str]
    stratum: str
    cluster: str | None = None  # None: each item is a cluster of its own
    source: str | None = None  # a hash of the questions that the items were drawn from, without their answers


class Rollup(BaseModel):
    """A score, as a weighted mean of the cells' means."""

    weights: dict[str, float]
    measure: str | None = None  # a key of `Sample.measures`; None is `Sample.score`


class Design(BaseModel):
    """All that is needed to compute each score, interval and difference from the samples."""

    cells: dict[str, Cell]
    rollups: dict[str, Rollup]
    headlines: list[str]  # the first is the benchmark's official score
    independent: list[str] = []  # scores that stand even if items outside them are errors
    grid: dict[str, dict[str, str]] = {}  # roll-ups that make a table: by row, then by column

    def families(self) -> dict[str, int]:
        """For each roll-up, how many of its kind there are: 52 for a subject, 1 for a headline."""
        kinds = {key: "".join(key.partition("/")[:2]) for key in self.rollups}
        counts = Counter(kinds.values())
        return {key: counts[kind] for key, kind in kinds.items()}

    def items(self) -> list[str]:
        return [item for cell in self.cells.values() for item in cell.items]

    def size(self) -> int:
        return sum(len(cell.items) for cell in self.cells.values())


class ModelRecord(BaseModel):
    name: str
    hash: str
    identity: dict[str, Any]
    paid: bool = False

    def weights(self) -> list[Any]:
        """What stays the same when one model is run under other settings."""
        named = [self.identity.get(key) for key in ("weights", "endpoint", "name", "revision")]
        return named if "weights" in self.identity or "endpoint" in self.identity else [self.hash]


class Result(BaseModel):
    format: int = FORMAT
    name: str
    status: Literal["running", "finished", "incomplete", "failed", "interrupted"] = "running"
    error: str | None = None
    date: str
    benchmark: str
    experiment: str
    model: ModelRecord
    fingerprint: str
    repeats: int
    sweep: str | None = None
    pairing: str | None = None  # head to head: a hash of its side and of the other model
    partner: str | None = None  # and the other run's folder
    frozen: str | None = None  # the name of the frozen protocol that it ran under
    protocols_tried: int = (
        1  # under how many this model had been scored on these questions, by this run's end
    )
    tags: dict[str, str] = {}
    metrics: dict[str, float] = {}
    intervals: dict[str, tuple[float, float]] = {}
    highlights: dict[str, dict[str, str]] = {}  # metrics worth showing, by heading, each with its format
    usage: dict[str, dict[str, Usage]] = {}  # what this run paid for, by role and model
    warnings: list[str] = []
    environment: dict[str, Any] = {}
    protocol: dict[str, Any]
    design: Design


class GateRecord(BaseModel):
    """The outcome of `gate`, kept in the candidate's folder."""

    outcome: Literal["pass", "fail", "inconclusive"]
    baseline: str
    hypothesis: dict[str, Any]
    date: str


@dataclass(frozen=True)
class Run:
    """All that analysis and reports know of a run."""

    result: Result
    samples: list[Sample]
    gates: list[GateRecord] = field(default_factory=list)


def metric_key(kind: str, name: str) -> str:
    """`kind/name` as MLflow accepts it. Other characters are spelled out, so distinct names stay distinct."""
    return f"{kind}/" + re.sub(r"[^\w\-. ]|^\.", lambda match: f"_{ord(match[0]):x}_", name)
