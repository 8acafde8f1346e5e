"""Turns many single requests into one batch for the engine, the same batch every time."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

Request = TypeVar("Request")
Answer = TypeVar("Answer")

QUIET_TURNS = 8

# One thread for all engines: the event loop stays free, and torch keeps one pool of workers.
ENGINE_THREAD = ThreadPoolExecutor(max_workers=1)


class Batcher(Generic[Request, Answer]):
    """A batch closes when every caller is waiting, not after a delay, so timing can't change it."""

    def __init__(self, work: Callable[[list[Request]], Iterator[dict[int, Answer]]]) -> None:
        self._work = work
        self._waiting: list[tuple[Request, asyncio.Future[tuple[Answer, float]]]] = []
        self._drain: asyncio.Task[None] | None = None

    def submit(self, request: Request) -> asyncio.Future[tuple[Answer, float]]:
        """The answer, and its share of the engine's time in seconds."""
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((request, future))
        if self._drain is None or self._drain.done():
            self._drain = asyncio.create_task(self._answer_all())
        return future

    async def _answer_all(self) -> None:
        while await self._settled():
            requests, futures = zip(*self._waiting, strict=True)
            self._waiting = []
            try:
                await self._answer(list(requests), list(futures))
            except Exception as error:
                for future in futures:
                    if not future.done():
                        future.set_exception(error)

    async def _settled(self) -> int:
        quiet = 0
        while quiet < QUIET_TURNS:
            before = len(self._waiting)
            await asyncio.sleep(0)
            quiet = quiet + 1 if len(self._waiting) == before else 0
        return len(self._waiting)

    async def _answer(
        self, requests: list[Request], futures: list[asyncio.Future[tuple[Answer, float]]]
    ) -> None:
        passes = self._work(requests)
        loop, since = asyncio.get_running_loop(), time.perf_counter()
        while (answers := await loop.run_in_executor(ENGINE_THREAD, next, passes, None)) is not None:
            if answers:
                now = time.perf_counter()
                share, since = (now - since) / len(answers), now
                for index, answer in answers.items():
                    if not futures[index].done():
                        futures[index].set_result((answer, share))
