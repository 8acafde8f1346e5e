"""The one layer that retries, and that eases off when the server asks. The SDKs' own retries are off."""

import asyncio
import logging
import random
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from runner.models.api.failures import RETRYABLE, Failure, Kind
from runner.models.chat import Reply
from runner.records import TOKENS, Usage

log = logging.getLogger(__name__)

FIRST_BACKOFF, LONGEST_BACKOFF = 0.25, 20.0
WORTH_MENTIONING = 5.0  # seconds
RECOVERY = 0.15  # of a slot, for each answer; a rate limit takes a whole one
TRIES_BEFORE_ANY_ANSWER = 4


class Throttle:
    """How many requests may be in flight."""

    def __init__(self, most: int) -> None:
        self.limit = self._most = float(most)
        self._in_flight = 0
        self._waiting: deque[asyncio.Event] = deque()

    def adjust(self, change: float) -> None:
        self.limit = min(self._most, max(1.0, self.limit + change))

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        while self._in_flight >= int(self.limit):
            self._waiting.append(turn := asyncio.Event())
            await turn.wait()
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            for _ in range(min(len(self._waiting), int(self.limit) - self._in_flight)):
                self._waiting.popleft().set()


class Retrier:
    def __init__(self, concurrency: int, retries: int, max_wait: float) -> None:
        self.throttle = Throttle(concurrency)
        self.unanswered_in_a_row = 0
        self._retries, self._max_wait = retries, max_wait
        self._answered = False
        self._failing_since: float | None = None
        self._mentioned = -float("inf")

    async def call(self, send: Callable[[], Awaitable[Reply]], tally: Usage) -> Reply:
        """Counts its retries and their tokens in `tally`. Raises the last failure when it gives up."""
        while True:
            async with self.throttle.slot():
                try:
                    reply = await send()
                except Failure as caught:
                    failure = caught
                    for kind in TOKENS if failure.billed else ():
                        setattr(tally, kind, getattr(tally, kind) + getattr(failure.billed, kind))
                    if failure.kind is Kind.RATE_LIMIT:
                        tally.rate_limits += 1
                        self.throttle.adjust(-1)
                else:
                    self._answered, self._failing_since, self.unanswered_in_a_row = True, None, 0
                    self.throttle.adjust(RECOVERY)
                    return reply
            if failure.kind not in RETRYABLE or self._hopeless(failure, tally.retries + 1):
                raise failure
            await asyncio.sleep(self._pause(failure, tally.retries))
            tally.retries += 1

    def _hopeless(self, failure: Failure, tries: int) -> bool:
        now = time.monotonic()
        self._failing_since = self._failing_since or now
        if tries > self._retries:
            return True
        if failure.billed and failure.billed.output_tokens:
            return tries >= 2
        if failure.kind is Kind.TIMEOUT or (failure.retry_after or 0) > self._max_wait:
            # Each of these has cost a long wait already, and a timed-out call may have been billed.
            return tries >= (2 if now - self._failing_since >= min(self._max_wait, 1) / 2 else 4)
        if failure.kind in (Kind.CONNECT, Kind.NOT_THE_API) and not self._answered:
            return tries >= TRIES_BEFORE_ANY_ANSWER
        return tries >= 3 and now - self._failing_since > self._max_wait

    def _pause(self, failure: Failure, retries: int) -> float:
        backoff = min(FIRST_BACKOFF * 2**retries, LONGEST_BACKOFF) * random.uniform(0.5, 1)
        asked = failure.retry_after or 0
        pause = min(max(backoff, asked), self._max_wait)
        notable = max(pause, asked) >= WORTH_MENTIONING or failure.kind is Kind.TIMEOUT
        if notable and time.monotonic() - self._mentioned > 2 * WORTH_MENTIONING:
            self._mentioned = time.monotonic()
            instead = f", not the {asked:g} s asked for" if asked > pause else ""
            log.warning(f"Waiting {pause:.1f} s{instead}, then trying again. {failure}")
        return pause
