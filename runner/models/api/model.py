"""What the API models share. Each vendor's file only translates to and from its wire format."""

import asyncio
import copy
import logging
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import field, replace
from functools import cached_property
from types import ModuleType
from typing import Any, ClassVar
from unittest.mock import patch

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError
from pydantic.dataclasses import dataclass

from runner.environment import versions
from runner.errors import Stopped, UsageError, invalid
from runner.models.api.endpoint import NO_KEY, Endpoint, Provider
from runner.models.api.failures import FATAL, Failure, Kind, excerpt, from_status
from runner.models.api.retrying import Retrier
from runner.models.base import Check, Model, NoTools, TooLong, Unanswered
from runner.models.chat import ChatRequest, Reply
from runner.models.prices import Price
from runner.records import Usage

log = logging.getLogger(__name__)

CONNECT_SECONDS = 10
SLOW_START_SECONDS = 30
DOWN_AFTER = 5  # calls given up on, with no answer between them

OWN_FIELDS = {
    **dict.fromkeys(("max_tokens", "max_completion_tokens"), "Use model.max_tokens."),
    **dict.fromkeys(("messages", "n", "stream"), "A request is one whole reply to the benchmark's messages."),
    "temperature": "Use model.temperature.",
    "model": "Use model.name.",
}

api_model = dataclass(kw_only=True, config=ConfigDict(coerce_numbers_to_str=True))


@api_model
class ApiModel(Model):
    sdk_name: ClassVar[str]
    chat_path: ClassVar[str]
    models_path: ClassVar[str]

    name: str
    provider: Provider
    base_url: str | None = None
    api_key_env: str | None = None
    revision: str | None = None
    max_tokens: PositiveInt | None = 4096
    extra_body: dict[str, Any] = field(default_factory=dict)
    concurrency: int = Field(16, ge=1, le=1000)
    timeout: PositiveFloat = 600
    retries: NonNegativeInt = 12
    max_wait: PositiveFloat = 60
    price: dict[str, Any] = field(default_factory=dict)
    price_list: str | None = None

    def client_class(self, sdk: ModuleType) -> Any:
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """The part of every request's body that decides how the model answers."""
        raise NotImplementedError

    def conversation(self, request: ChatRequest) -> dict[str, Any]:
        raise NotImplementedError

    def parse(self, body: str) -> Reply:
        """Raises Failure, or pydantic's error, if the body holds no answer."""
        raise NotImplementedError

    @cached_property
    def endpoint(self) -> Endpoint:
        return Endpoint.of(self.provider, self.base_url, self.api_key_env)

    @cached_property
    def known_price(self) -> Price | None:
        """The user's own, else the vendor's, which holds only at the vendor's address."""
        given = {key: value for key, value in self.price.items() if value is not None}
        try:
            if given:
                return Price.model_validate(given)
            return Price.listed(self.price_list, self.name) if self.endpoint.hosted else None
        except ValidationError as error:
            raise invalid(error, "model.price") from None

    def identity(self) -> dict[str, Any]:
        for key in self.extra_body.keys() & OWN_FIELDS.keys():  # budgets and protocols rely on these
            raise UsageError(f"extra_body may not set {key}. {OWN_FIELDS[key]}")
        if problem := self.endpoint.key_problem():
            raise UsageError(". ".join(problem))
        return {
            "api": self.sdk_name,
            "endpoint": self.endpoint.url,
            "name": self.name,
            "revision": self.revision,
            "settings": self.settings() | self.extra_body,
        }

    def pinned(self) -> bool:
        return self.endpoint.hosted or self.revision is not None

    def settled(self) -> dict[str, Any]:
        return {"max_tokens": self.max_tokens, "temperature": self.settings().get("temperature")}

    def paid(self) -> bool:
        return True

    def reports_cost(self) -> bool:
        return self.known_price is not None

    def highest_cost(self, request: ChatRequest) -> float | None:
        if self.known_price is None or self.max_tokens is None:
            return None
        most = len(repr(request).encode())  # no token is shorter than a byte
        usages = (
            Usage(output_tokens=self.max_tokens, **{kind: most})
            for kind in ("input_tokens", "cache_write_tokens")
        )
        return max(map(self.known_price.of, usages))

    def environment(self) -> dict[str, Any]:
        price = self.known_price
        return {**versions(self.sdk_name), "price": price.model_dump() if price else None}

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        self.known_price  # noqa: B018  # a mistake in it should come before the first call
        self._retrier = Retrier(self.concurrency, self.retries, self.max_wait)
        self._takes_schema = True
        self._diagnosis: asyncio.Task[list[Check]] | None = None
        self._slow_start = asyncio.get_running_loop().call_later(
            SLOW_START_SECONDS,
            log.warning,
            f"No reply from {self.endpoint.url} yet. Each call waits up to model.timeout={self.timeout:g} s.",
        )
        try:
            async with self.connected():
                yield
        finally:
            self._slow_start.cancel()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        import httpx2

        self._sdk = sdk = __import__(self.sdk_name)
        # The SDKs add headers from their vendor's variables, which are no other host's business.
        vendors = f"{self.sdk_name.upper()}_"
        own = {
            k: v
            for k, v in os.environ.items()
            if self._may_use_variables(vendors) or not k.startswith(vendors)
        }
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=self.concurrency)
        try:
            with patch.dict(os.environ, own, clear=True):
                self._client = self.client_class(sdk)(
                    api_key=self.endpoint.key or NO_KEY,
                    base_url=self.endpoint.url,
                    max_retries=0,
                    timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
                    # A redirect could carry the key to another host.
                    http_client=sdk.DefaultAsyncHttpxClient(limits=limits, follow_redirects=False),
                )
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            raise UsageError(
                "The proxy or certificate variables can't be used. `doctor` with the same arguments says why."
            ) from None
        async with self._client:
            yield

    async def diagnose(self) -> list[Check]:
        from runner.models.api.diagnosis import diagnose

        probe = copy.copy(self)  # with a client of its own
        probe.timeout = min(self.timeout, 60)
        return await diagnose(probe)

    async def chat(self, request: ChatRequest) -> Reply:
        tally, request = Usage(), request if self._takes_schema else replace(request, schema=None)
        try:
            reply = await self._retrier.call(lambda: self.send(request), tally)
        except Failure as failure:
            tally.cost = self._cost(tally)
            if failure.kind is Kind.TOO_LONG:
                raise TooLong from None
            if failure.kind is Kind.NO_SCHEMA and request.schema:
                self._takes_schema = False  # the prompt asks for the same form
                return await self.chat(request)
            if failure.kind is Kind.NO_TOOLS and request.tools:
                raise NoTools from None
            if failure.kind is not Kind.FILTERED:
                raise await self._given_up(failure, tally) from None
            reply = Reply(str(failure), stop="filtered", usage=Usage(cost=0.0 if self.known_price else None))
        self._slow_start.cancel()
        tally.cost = self._cost(tally)
        return replace(reply, usage=reply.usage.after(tally))

    async def send(self, request: ChatRequest) -> Reply:
        """One attempt."""
        started = time.perf_counter()
        body = {"model": self.name, **self.settings(), **self.conversation(request), **self.extra_body}
        text = await self.exchange("post", self.chat_path, body=body)
        try:
            reply = self.parse(text)
        except ValidationError:
            kind = Kind.SERVER if text.lstrip().startswith("{") else Kind.NOT_THE_API
            raise Failure(kind, f"HTTP 200, but not a reply: {excerpt(text)}") from None
        reply.usage.cost = self._cost(reply.usage)
        return replace(reply, seconds=time.perf_counter() - started)

    async def exchange(self, method: str, path: str, **options: Any) -> str:
        """Through the SDK, but not its typed parsing, which is slow and lets malformed replies in."""
        import httpx2

        scrub = self.endpoint.scrub
        try:
            async with asyncio.timeout(self.timeout):
                response = await getattr(self._client, method)(path, cast_to=httpx2.Response, **options)
        except TimeoutError:
            raise Failure(Kind.TIMEOUT, f"No reply within model.timeout={self.timeout:g} s") from None
        except self._sdk.APIStatusError as error:
            raise from_status(error.status_code, scrub(error.response.text), error.response.headers) from None
        except self._sdk.APIConnectionError as error:
            cause = error.__cause__ or error
            connecting = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)
            said = scrub(f"{type(cause).__name__}: {cause}")
            raise Failure(Kind.CONNECT if connecting else Kind.DROPPED, said) from cause
        return scrub(response.text)

    def cure(self, failure: Failure) -> str:
        return {
            Kind.AUTHENTICATION: self.endpoint.key_advice(),
            Kind.QUOTA: "The account is out of credit. Add some; the answers so far are kept.",
            Kind.MODEL: f"The server has no model '{self.name}'. Check model.name; `doctor` lists the names.",
            Kind.ADDRESS: f"Check model.base_url: {self.endpoint.url}{self.chat_path} is not the API.",
            Kind.NOT_THE_API: "Something other than the API answered. Check model.base_url and any proxy.",
            Kind.SETTING: "Change the setting it names: lower model.max_tokens, or set it to null.",
            Kind.RATE_LIMIT: "Wait, or lower model.concurrency.",
            Kind.TIMEOUT: "The server is stuck or overloaded. If it is just slow, raise model.timeout.",
        }.get(failure.kind, "See the server's log or status page.")

    def _cost(self, usage: Usage) -> float | None:
        return self.known_price.of(usage) if self.known_price and usage.prompt_tokens() else None

    def _may_use_variables(self, prefix: str) -> bool:
        return self.endpoint.is_providers and (self.provider.key_env or "").startswith(prefix)

    async def _given_up(self, failure: Failure, tally: Usage) -> Exception:
        said = f"{self.name} at {self.endpoint.url}: {failure}"
        if failure.kind in FATAL:
            error = Stopped if failure.kind is Kind.QUOTA else UsageError
            return error(f"{said}\n{self.cure(failure)}")
        if failure.kind is Kind.CONNECT:
            self._diagnosis = self._diagnosis or asyncio.create_task(self.diagnose())  # once for all callers
            last = (await asyncio.shield(self._diagnosis))[-1]
            if last.cure:
                return Stopped(
                    f"Can't connect to {self.endpoint.url}.\n{last.layer}: {last.finding}\n{last.cure}"
                )
        self._retrier.unanswered_in_a_row += 1
        if self._retrier.unanswered_in_a_row <= DOWN_AFTER:
            return Unanswered(str(failure), tally)
        return Stopped(f"Stopped, since call after call went unanswered. {said}\n{self.cure(failure)}")
