"""The engines of one process, or of several. The first runs the command; the others lend their devices."""

import asyncio
import gc
import itertools
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

from torch import distributed

from runner.errors import RunError, describe
from runner.models.local.batching import ENGINE_THREAD
from runner.models.local.engine import Engine
from runner.models.local.generation import CACHED_PER_TOKEN, Prompt
from runner.models.local.loading import Weights, load
from runner.models.local.parts import cut, deal
from runner.models.local.ranks import processes, rank
from runner.models.local.rows import Query

PASSES_IN_A_PART = 4
ROUND_SECONDS = 3.0  # that each process works before the answers are gathered
PATIENCE = timedelta(days=30)  # the others wait while the first asks a judge, say

Answers = dict[int, Any]

_engines: dict[Weights, Engine] = {}
_in_use: Counter[Weights] = Counter()
_under_way: dict[int, Iterator[Answers]] = {}
_numbers = itertools.count()


@dataclass(frozen=True)
class Load:
    """A model stays loaded for the next job of a sweep, and makes room before another loads."""

    weights: Weights
    kept: frozenset[Weights]
    budget: int | None

    def do(self) -> None:
        if not self.kept:
            _under_way.clear()  # what a failed run left
        if self.weights not in _engines:
            if idle := _engines.keys() - self.kept:
                for other in idle:
                    del _engines[other]
                gc.collect()
            _engines[self.weights] = Engine(load(self.weights))
        _engines[self.weights].budget = self.budget or _engines[self.weights].default_budget


@dataclass(frozen=True)
class Begin:
    number: int
    weights: Weights
    method: Literal["score", "generate"]
    parts: list[dict[int, Any]]  # requests, by their place in the batch

    def do(self) -> None:
        _under_way[self.number] = self._passes()

    def _passes(self) -> Iterator[Answers]:
        for part in self.parts:
            places = list(part)
            for answers in getattr(_engines[self.weights], self.method)(list(part.values())):
                yield {places[index]: answer for index, answer in answers.items()}


@dataclass(frozen=True)
class Advance:
    number: int

    def do(self) -> Answers | None:
        """None once this process has finished its parts."""
        if self.number not in _under_way:
            return None
        gathered: Answers = {}
        until = time.monotonic() + ROUND_SECONDS * (processes() > 1)
        for answers in _under_way[self.number]:
            gathered |= answers
            if time.monotonic() >= until:
                return gathered
        del _under_way[self.number]
        return gathered


class Team:
    def __init__(self, weights: Weights) -> None:
        self._weights, self.engine = weights, _engines[weights]

    def score(self, queries: Sequence[Query]) -> Iterator[Answers]:
        sizes = [query.context for query in queries], [len(query.continuation) - 1 for query in queries]
        return self._share("score", queries, *sizes, PASSES_IN_A_PART)

    def generate(self, prompts: Sequence[Prompt]) -> Iterator[Answers]:
        sizes = [prompt.tokens for prompt in prompts], [prompt.limit for prompt in prompts]
        return self._share("generate", prompts, *sizes, CACHED_PER_TOKEN)

    def _share(
        self,
        method: Literal["score", "generate"],
        requests: Sequence[Any],
        prompts: Sequence[Any],
        further: Sequence[int],
        passes: int,
    ) -> Iterator[Answers]:
        number, hands = next(_numbers), deal(cut(prompts, further, passes * self.engine.budget), processes())
        dealt = [[{index: requests[index] for index in part.requests} for part in hand] for hand in hands]
        _all_do([Begin(number, self._weights, method, parts) for parts in dealt])
        while found := [each for each in _all_do([Advance(number)] * len(hands)) if each is not None]:
            yield {index: answer for answers in found for index, answer in answers.items()}


@asynccontextmanager
async def team_for(weights: Weights, budget: int | None) -> AsyncIterator[Team]:
    order = Load(weights, frozenset(+_in_use), budget)
    await asyncio.wrap_future(ENGINE_THREAD.submit(_all_do, [order] * processes()))
    _in_use[weights] += 1
    try:
        yield Team(weights)
    finally:
        _in_use[weights] -= 1


@contextmanager
def leading() -> Iterator[None]:
    distributed.init_process_group("gloo", timeout=PATIENCE)
    try:
        yield
    finally:
        with suppress(RuntimeError):  # they may be gone
            ENGINE_THREAD.submit(_receive, [None] * processes()).result()
            distributed.destroy_process_group()


def follow() -> None:
    distributed.init_process_group("gloo", timeout=PATIENCE)
    with suppress(RuntimeError):  # the first has gone, and has said why
        while order := _receive(None):
            distributed.gather_object(_attempt(order))
        distributed.destroy_process_group()


def _all_do(orders: Sequence[Load | Begin | Advance]) -> list[Any]:
    if len(orders) == 1:
        return [orders[0].do()]
    outcomes: list[Any] = [None] * len(orders)
    try:
        distributed.gather_object(_attempt(_receive(list(orders))), outcomes)
    except RuntimeError as error:
        raise RunError(f"Another process has gone: {error}") from None
    for outcome in outcomes:
        if isinstance(outcome, RunError):
            raise outcome
    return outcomes


def _receive(orders: list[Any] | None) -> Any:
    distributed.scatter_object_list(mine := [None], orders)
    return mine[0]


def _attempt(order: Load | Begin | Advance) -> Any:
    """A failure is an outcome, or the others would wait for it."""
    try:
        return order.do()
    except Exception as error:
        return error if isinstance(error, RunError) else RunError(f"In process {rank()}: {describe(error)}")
