"""The only way out of a sandbox: an HTTP proxy that passes the allow-list and notes the rest."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

PORT = 3128
MOST_CONNECTIONS, MOST_NOTED = 64, 100
VARIABLES = {
    **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), f"http://127.0.0.1:{PORT}"),
    **dict.fromkeys(("no_proxy", "NO_PROXY"), "localhost,127.0.0.1,::1"),
}


def allowed(host: str, port: int, allow_list: Sequence[str]) -> bool:
    """An entry is a host or *.domain, for ports 80 and 443, or either with a :port."""
    for entry in allow_list:
        parts = urlsplit(f"//{entry}")
        name = parts.hostname or ""
        named = host.endswith(name[1:]) if name.startswith("*.") else host == name
        if named and port in ([parts.port] if parts.port else [80, 443]):
            return True
    return False


class Proxy:
    def __init__(self, allow_list: Sequence[str]) -> None:
        self.refused: list[str] = []
        self._allow_list = allow_list
        self._connections: set[asyncio.Task[None]] = set()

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
            if not allowed(host, port, self._allow_list):
                self.refused = [*self.refused, f"{host}:{port}"][:MOST_NOTED]
                writer.write(b"HTTP/1.1 403 Not on the allow-list\r\nContent-Length: 0\r\n\r\n")
                return
            far_reader, far_writer = await asyncio.open_connection(host, port)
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


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
        writer.write_eof()
