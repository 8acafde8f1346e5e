"""The types that every run folder holds. Users keep these: a change of meaning needs a new FORMAT."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT = 1


class Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def total(cls, usages: Iterable["Usage"]) -> "Usage":
        usages = list(usages)
        return cls(**{kind: sum(getattr(usage, kind) for usage in usages) for kind in cls.model_fields})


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


class Cell(BaseModel):
    """Items that weigh the same as each other in every roll-up, such as one subject's."""

    items: list[str]
    stratum: str
    cluster: str | None = None  # None: each item is a cluster of its own


class Rollup(BaseModel):
    """A score, as a weighted mean of the cells' means."""

    weights: dict[str, float]
    measure: str | None = None  # a key of `Sample.measures`; None is `Sample.score`


class Design(BaseModel):
    """All that is needed to compute each score, interval and difference from the samples."""

    cells: dict[str, Cell]
    rollups: dict[str, Rollup]
    headlines: list[str]  # the first is the benchmark's official score


class ModelRecord(BaseModel):
    name: str
    hash: str
    identity: dict[str, Any]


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
    metrics: dict[str, float] = {}
    intervals: dict[str, tuple[float, float]] = {}
    warnings: list[str] = []
    environment: dict[str, Any] = {}
    protocol: dict[str, Any]
    design: Design


def metric_key(kind: str, name: str) -> str:
    """`kind/name` as MLflow accepts it. Other characters are spelled out, so distinct names stay distinct."""
    return f"{kind}/" + re.sub(r"[^\w\-. ]|^\.", lambda match: f"_{ord(match[0]):x}_", name)
