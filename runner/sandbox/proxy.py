"""The only way out of a sandbox: an HTTP proxy that passes the allow-list and notes the rest."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

ANY_HOST = "*"
PORT = 3128
CONNECT_SECONDS = 10  # before most clients give up, so that we learn of it
MOST_CONNECTIONS, MOST_NOTED = 64, 100
VARIABLES = {
    **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), f"http://127.0.0.1:{PORT}"),
    **dict.fromkeys(("no_proxy", "NO_PROXY"), "localhost,127.0.0.1,::1,0.0.0.0,sandbox"),
}


def allowed(host: str, port: int, allow_list: Sequence[str]) -> bool:
    """An entry is a host or *.domain, for ports 80 and 443, or either with a :port."""
    for entry in allow_list:
        if entry == ANY_HOST:
            return True
        parts = urlsplit(f"//{entry}")
        name = parts.hostname or ""
        named = host.endswith(name[1:]) if name.startswith("*.") else host == name
        if named and port in ([parts.port] if parts.port else [80, 443]):
            return True
    return False


class Proxy:
    def __init__(self, allow_list: Sequence[str]) -> None:
        self.allow_list = allow_list
        self.public_only = False  # for a list that a task wrote, not the user
        self.unreachable: str | None = None  # the last host that was allowed, and did not answer
        self._refused: list[str] = []
        self._refusals = self._unroutable = 0
        self._connections: set[asyncio.Task[None]] = set()

    def note_counters(self, snmp: str) -> None:
        """What went round the proxy shows in the sandbox's /proc/net/snmp and snmp6."""
        names, values = (line.split() for line in snmp.splitlines() if line.startswith("Ip:"))
        counts = [values[names.index("OutNoRoutes")], *re.findall(r"Ip6OutNoRoutes\s+(\d+)", snmp)]
        self._unroutable = sum(map(int, counts))

    def attempts(self) -> list[str]:
        direct = [f"{self._unroutable} packets or name look-ups without a route"] if self._unroutable else []
        return [*self._refused, *direct]

    def count(self) -> int:
        return self._refusals + self._unroutable

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._connections) >= MOST_CONNECTIONS:
            writer.close()
            return
        self._connections.add(task := asyncio.create_task(self._serve(reader, writer)))
        task.add_done_callback(self._connections.discard)
        task.add_done_callback(lambda _: writer.close())

    def close(self) -> None:
        for task in self._connections:
            task.cancel()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            first, *headers = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
            method, target, version = first.split()
            url = urlsplit(f"//{target}" if method == "CONNECT" else target)
            host, port = url.hostname or "", url.port or 80
            try:
                if not (address := await self._address(host, port)):
                    self._refused = [*self._refused, f"{host}:{port}"][:MOST_NOTED]
                    self._refusals += 1
                    writer.write(b"HTTP/1.1 403 Not on the allow-list\r\nContent-Length: 0\r\n\r\n")
                    return
                async with asyncio.timeout(CONNECT_SECONDS):
                    far_reader, far_writer = await asyncio.open_connection(address, port)
            except OSError:
                self.unreachable = f"{host}:{port}"
                writer.write(b"HTTP/1.1 502 Unreachable\r\nContent-Length: 0\r\n\r\n")
                return
            try:
                if method == "CONNECT":
                    writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
                else:  # one request for each connection, so that the next is checked too
                    kept = (
                        line for line in headers if not line.lower().startswith(("connection:", "proxy-"))
                    )
                    path = (url.path or "/") + (f"?{url.query}" if url.query else "")
                    head = [f"{method} {path} {version}", *kept, "Connection: close", "", ""]
                    far_writer.write("\r\n".join(head).encode("latin-1"))
                await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))
            finally:
                far_writer.close()

    async def _address(self, host: str, port: int) -> str | None:
        """Where to connect, if anywhere. An address that was checked is not looked up again."""
        if not allowed(host, port, self.allow_list):
            return None
        if not self.public_only:
            return host
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        addresses = [str(each[4][0]) for each in found]
        return addresses[0] if all(map(_is_public, addresses)) else None


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    return (getattr(address, "ipv4_mapped", None) or address).is_global


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
        writer.write_eof()
