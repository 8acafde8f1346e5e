"""Finds the first layer between us and an API that fails, on the route that the SDK takes."""

import asyncio
import importlib.util
import json
import os
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from datetime import UTC, datetime

import httpx2
from httpx2._utils import URLPattern, get_environment_proxies

from runner.errors import some
from runner.models.api.failures import Failure, Kind
from runner.models.api.model import CONNECT_SECONDS, ApiModel
from runner.models.base import Check
from runner.models.chat import ChatRequest, Message

DEFAULT_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
NOT_YET_VALID, EXPIRED, WRONG_HOST, WRONG_ADDRESS = 9, 10, 62, 64  # OpenSSL's verification codes
LATER_LAYERS = {
    "authentication": {Kind.AUTHENTICATION},
    "model name": {Kind.MODEL},
    "settings": {Kind.SETTING, Kind.REJECTED, Kind.TOO_LONG, Kind.FILTERED},
    "rate limits": {Kind.RATE_LIMIT, Kind.QUOTA},
}


async def diagnose(model: ApiModel) -> list[Check]:
    checks = []
    async with aclosing(_checks(model)) as layers:  # type: ignore[type-var]
        async for check in layers:
            checks.append(check)
            if check.cure:
                break
    return checks


async def _checks(model: ApiModel) -> AsyncIterator[Check]:
    """Each step may assume that those before it passed."""
    endpoint, url = model.endpoint, httpx2.URL(model.endpoint.url)
    sent = f"{endpoint.key_env} is set ({len(endpoint.key)} characters)" if endpoint.key else "none is sent"
    yield Check("key", *(endpoint.key_problem() or [sent]))

    yield _proxy_variables(url)
    proxy = proxy_for(url)
    hop = httpx2.URL(proxy) if proxy else url
    port = hop.port or DEFAULT_PORTS[hop.scheme]
    who = f"the proxy {hop.host}" if proxy else hop.host
    bypass = f"Correct the proxy variables, or go direct with NO_PROXY={url.host}."

    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            found = await asyncio.get_running_loop().getaddrinfo(hop.host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        cure = bypass if proxy else "Check the host in model.base_url, and this machine's DNS or VPN."
        yield Check("DNS", f"{who} does not resolve ({error or 'no answer'})", cure)
    yield Check("DNS", f"{who} is {found[0][4][0]}")

    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            (await asyncio.open_connection(hop.host, port))[1].close()
    except OSError as error:
        silent = isinstance(error, TimeoutError)
        cure = "A firewall may be in the way." if silent else "Start the server, or correct model.base_url."
        yield Check(
            "TCP", f"{who} {'is silent' if silent else 'refuses'} on port {port}", bypass if proxy else cure
        )
    yield Check("TCP", f"{who} accepts on port {port}")

    try:
        httpx2.create_ssl_context()
    except OSError as error:
        yield Check("TLS", f"the certificate store can't be read ({error})", "Correct SSL_CERT_FILE.")
    async with model.connected():
        async for check in _exchange(model, url, bypass if proxy else None):
            yield check


async def _exchange(model: ApiModel, url: httpx2.URL, bypass: str | None) -> AsyncIterator[Check]:
    """One tiny real request: it is the only sure test of the key and the name."""
    failure = None
    try:
        reply = await model.send(ChatRequest((Message("user", "Reply with OK."),)))
    except Failure as caught:
        failure = caught
    if (
        failure
        and bypass
        and (isinstance(failure.__cause__, httpx2.ProxyError) or "HTTP 407" in str(failure))
    ):
        yield Check("proxy", f"it won't pass the request on ({failure})", bypass)
    if failure and failure.kind is Kind.CONNECT and url.scheme == "https":
        yield _tls(failure)
    yield Check("TLS", "the certificate is trusted" if url.scheme == "https" else "not used")

    if failure and not any(failure.kind in kinds for kinds in LATER_LAYERS.values()):
        through = f" The answer may be the proxy's. {bypass}" if bypass else ""
        yield Check("HTTP", str(failure), model.cure(failure) + through)
    yield Check("HTTP", f"{url} answers")
    for layer, kinds in LATER_LAYERS.items():
        if failure and failure.kind in kinds:
            names = await _names(model) if failure.kind is Kind.MODEL else []
            yield Check(
                layer,
                str(failure),
                f"Set model.name to one of: {some(names, 20)}." if names else model.cure(failure),
            )
        if not failure:
            findings = {"model name": f"the reply names {reply.answered_by}", "rate limits": "none was hit"}
            yield Check(layer, findings.get(layer, "accepted"))
        elif layer == "authentication":
            yield Check(layer, "not refused")


def proxy_for(url: httpx2.URL) -> str | None:
    """By the client's own rules: the most specific pattern wins, and loopback is no exception."""
    routes = sorted(
        (URLPattern(pattern), proxy or "") for pattern, proxy in get_environment_proxies().items()
    )
    return next((proxy or None for pattern, proxy in routes if pattern.matches(url)), None)


def _proxy_variables(url: httpx2.URL) -> Check:
    names = ", ".join(
        sorted(name for name, value in os.environ.items() if name.lower().endswith("_proxy") and value)
    )
    try:
        proxy = proxy_for(url)
        # The client sets up every proxy, even those that this address doesn't use.
        schemes = {httpx2.Proxy(each).url.scheme for each in get_environment_proxies().values() if each}
    except (ValueError, httpx2.InvalidURL):
        return Check("proxy", f"one of {names} is malformed", "Write it as http://host:port, or unset it.")
    if any(scheme.startswith("socks") for scheme in schemes) and not importlib.util.find_spec("socksio"):
        return Check(
            "proxy", f"one of {names} is a SOCKS proxy", "pip install socksio, or use an HTTP proxy."
        )
    route = f"through {httpx2.URL(proxy).netloc.decode()}" if proxy else "direct"  # without any password
    return Check("proxy", f"{route} ({names or 'no variable'} set)")


def _tls(failure: BaseException) -> Check:
    cause: BaseException | None = failure
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if not isinstance(cause, ssl.SSLCertVerificationError):
        return Check(
            "TLS", f"no handshake ({failure})", "If the server speaks plain HTTP, use http:// for it."
        )
    if cause.verify_code in (NOT_YET_VALID, EXPIRED):
        now = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        cure = f"This machine's clock says {now}. If that is right, the server needs a new certificate."
    elif cause.verify_code in (WRONG_HOST, WRONG_ADDRESS):
        cure = "Use the host name that the certificate was made for."
    else:
        cure = "Its issuer is not in the certificate store. Point SSL_CERT_FILE at the issuer's certificate."
    return Check("TLS", cause.verify_message, cure)


async def _names(model: ApiModel) -> list[str]:
    with suppress(Failure, ValueError, LookupError, TypeError):
        return sorted(
            str(entry["id"]) for entry in json.loads(await model.exchange("get", model.models_path))["data"]
        )
    return []
