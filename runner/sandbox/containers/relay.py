"""Carries TCP connections over one pair of pipes, from a container without a network to the runner's proxy.

This file is also the program at the container's end, so it needs nothing but Python 3.7.
"""

from __future__ import annotations

import asyncio
import itertools
import struct
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

GREETING = b"\0relay\0"
HEADER = struct.Struct("!II")  # a connection's number, and how many bytes follow; none is its end


class Relay:
    def __init__(self, reader: asyncio.StreamReader, send: Callable[[bytes], Awaitable[None]]) -> None:
        self._reader, self._send = reader, send
        self._writers: dict[int, asyncio.StreamWriter] = {}
        self._half_closed: set[int] = set()
        self._turn = asyncio.Lock()

    def add(self, number: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Awaitable[None]:
        """What comes back carries the connection's bytes to the other end."""
        self._writers[number] = writer
        return self._carry(number, reader)

    async def deliver(self, connect: Callable[[int], Awaitable[None]] | None = None) -> None:
        """Hands the other end's bytes to their connections, of which `connect` makes those that are new."""
        try:
            with suppress(asyncio.IncompleteReadError):
                while True:
                    number, size = HEADER.unpack(await self._reader.readexactly(HEADER.size))
                    data = await self._reader.readexactly(min(size, 1 << 16))
                    if connect and data and number not in self._writers:
                        await connect(number)
                    await self._hand_on(number, data)
        finally:
            for writer in self._writers.values():
                writer.close()

    async def _hand_on(self, number: int, data: bytes) -> None:
        writer = self._writers.get(number)
        with suppress(OSError, RuntimeError):
            if writer and data:
                writer.write(data)
                await writer.drain()
            elif writer:
                writer.write_eof()
        if writer and not data:
            self._close_half(number)

    async def _carry(self, number: int, reader: asyncio.StreamReader) -> None:
        data = b"."
        while data:
            try:
                data = await reader.read(1 << 16)
            except OSError:
                data = b""
            async with self._turn:
                await self._send(HEADER.pack(number, len(data)) + data)
        self._close_half(number)

    def _close_half(self, number: int) -> None:
        self._half_closed ^= {number}
        if number not in self._half_closed:
            self._writers.pop(number).close()


async def listen(port: int) -> None:
    loop, reader, numbers = asyncio.get_running_loop(), asyncio.StreamReader(), itertools.count(1)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)

    async def send(data: bytes) -> None:
        await loop.run_in_executor(None, sys.stdout.buffer.write, data)
        await loop.run_in_executor(None, sys.stdout.buffer.flush)

    relay = Relay(reader, send)
    await asyncio.start_server(lambda *ends: relay.add(next(numbers), *ends), "127.0.0.1", port)
    await send(GREETING)
    await relay.deliver()


if __name__ == "__main__":
    asyncio.run(listen(int(sys.argv[1])))
