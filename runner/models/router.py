"""Several models as one. It is the only model that falls back, and each reply says who gave it."""

import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import field, replace
from typing import Any

from pydantic import ConfigDict, NonNegativeFloat, NonNegativeInt, PositiveInt
from pydantic.dataclasses import dataclass

from runner.errors import Stopped, UsageError, suggest
from runner.models.base import TRIAL, Check, Model, Unanswered, abilities
from runner.models.chat import ChatRequest, Reply
from runner.records import FALLBACK, Usage


@dataclass(kw_only=True, config=ConfigDict(coerce_numbers_to_str=True))
class Router(Model):
    name: str = "router"
    models: dict[str, Any]
    default: str
    by_category: dict[str, str] = field(default_factory=dict)
    stronger: str | None = None
    after_steps: NonNegativeInt = 10
    fallback: str | None = None
    retries: NonNegativeInt = 1
    breaker_failures: PositiveInt = 3
    breaker_seconds: NonNegativeFloat = 60

    def __post_init__(self) -> None:
        labels = filter(None, [self.default, *self.by_category.values(), self.stronger, self.fallback])
        self._used: dict[str, Model] = {}
        for label in labels:
            if label not in self.models:
                raise UsageError(f"The router has no model '{label}'. {suggest(label, self.models)}")
            model = self._used[label] = self.models[label]
            if isinstance(model, dict | str) or "chat" not in abilities(type(model)):
                raise UsageError(f"The router's '{label}' should be the config of a model that can chat.")
            if self.fallback not in (None, label) and hasattr(model, "retries"):
                model.retries = self.retries
        self.concurrency = min(model.concurrency for model in self._used.values())
        self._failures: Counter[str] = Counter()
        self._skipped_until: dict[str, float] = {}
        self._categories_seen: set[str] = set()

    def identity(self) -> dict[str, Any]:
        return {
            "routes": {label: model.identity() for label, model in self._used.items()},
            **{key: getattr(self, key) for key in ("default", "by_category", "stronger", "fallback")},
            "after_steps": self.stronger and self.after_steps,
        }

    def pinned(self) -> bool:
        return all(model.pinned() for model in self._used.values())

    def paid(self) -> bool:
        return any(model.paid() for model in self._used.values())

    def reports_cost(self) -> bool:
        return all(model.reports_cost() for model in self._used.values() if model.paid())

    def highest_cost(self, request: ChatRequest) -> float | None:
        costs = [model.highest_cost(request) for model in self._used.values() if model.paid()]
        return None if None in costs else max(filter(None, costs), default=0.0)

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as models:
            for model in self._used.values():
                await models.enter_async_context(model.loaded())
            yield
        for category in self.by_category.keys() - self._categories_seen if self._categories_seen else ():
            hint = suggest(category, self._categories_seen)
            logging.getLogger(__name__).warning("The router was asked nothing in '%s'. %s", category, hint)

    def environment(self) -> dict[str, Any]:
        return {"routes": {label: model.environment() for label, model in self._used.items()}}

    async def diagnose(self) -> list[Check]:
        return [
            replace(check, layer=f"{label} {check.layer}")
            for label, model in self._used.items()
            for check in await model.diagnose()
        ]

    async def chat(self, request: ChatRequest) -> Reply:
        label, wasted = self._route(request), Usage()
        if self.fallback in (None, label):
            return await self._ask(label, request)
        if time.monotonic() >= self._skipped_until.get(label, 0):
            try:
                reply = await self._ask(label, request)
                self._failures[label] = 0
                return reply
            except (Unanswered, Stopped) as failure:
                wasted = getattr(failure, "usage", wasted)
                wasted.retries += 1  # asking the fallback is one more attempt
                self._failures[label] += 1
                if self._failures[label] >= self.breaker_failures:
                    self._skipped_until[label] = time.monotonic() + self.breaker_seconds
        try:
            reply = await self._ask(str(self.fallback), request)
        except Unanswered as failure:
            failure.usage = Usage.total([failure.usage, wasted])
            raise
        return replace(reply, usage=reply.usage.after(wasted), answered_by=f"{self.fallback}{FALLBACK}")

    def _route(self, request: ChatRequest) -> str:
        trial = TRIAL.get()
        self._categories_seen.add(category := trial.item.groups.get("category", ""))
        # Counted by trial, since a condensed conversation starts over.
        if self.stronger and trial.answered_by.total() >= self.after_steps:
            return self.stronger
        return self.by_category.get(category, self.default)

    async def _ask(self, label: str, request: ChatRequest) -> Reply:
        # One model's signed thinking means nothing to another.
        messages = tuple(
            m if m.native.get("route") == label else replace(m, native={}) for m in request.messages
        )
        model = self._used[label]
        reply = await model.chat(replace(request, messages=messages))
        if not model.paid():
            reply.usage.cost = 0.0
        return replace(reply, answered_by=label, native=reply.native | {"route": label})
