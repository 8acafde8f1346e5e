"""A cap on what a command spends."""

import asyncio
from dataclasses import dataclass, field

from runner.errors import Stopped, UsageError
from runner.models.base import Model, ScoreRequest, Scores, Unanswered
from runner.models.chat import ChatRequest, Reply


@dataclass
class Purse:
    """Shared by the jobs of a sweep, and by a model and its judge."""

    limit: float
    spent: float = 0.0
    dearest_call: float = 0.0
    in_flight: list[float] = field(default_factory=list)
    settled: asyncio.Event = field(default_factory=asyncio.Event)


def require_prices(model: Model, role: str) -> None:
    if model.paid() and model.highest_cost(ChatRequest(())) is None:
        raise UsageError(
            f"budget= needs the prices of {model.name}, and a limit on its replies. Set {role}.price.input= "
            f"and {role}.price.output=, in USD for a million tokens, and {role}.max_tokens=."
        )


class Budgeted(Model):
    """Calls in flight count at their highest possible cost, so at most one call can cross the limit."""

    def __init__(self, model: Model, purse: Purse) -> None:
        self.name = model.name
        self._model = model
        self._purse = purse

    async def score(self, request: ScoreRequest) -> Scores:
        return await self._model.score(request)

    async def chat(self, request: ChatRequest) -> Reply:
        purse, highest = self._purse, self._model.highest_cost(request) or 0.0
        while purse.spent + sum(purse.in_flight) + purse.dearest_call > purse.limit:
            if not purse.in_flight:
                raise Stopped(f"The budget of ${purse.limit:g} is spent (${purse.spent:.4f}).")
            await purse.settled.wait()
        purse.in_flight.append(highest)
        try:
            reply = await self._model.chat(request)
            cost = highest if reply.usage.cost is None else reply.usage.cost
            purse.spent, purse.dearest_call = purse.spent + cost, max(purse.dearest_call, cost)
            return reply
        except Unanswered as failure:
            purse.spent += failure.usage.cost or 0
            raise
        finally:
            purse.in_flight.remove(highest)
            purse.settled.set()
            purse.settled = asyncio.Event()
