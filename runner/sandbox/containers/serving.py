"""The runner's end of `relay.py`: hands the connections that come over its pipes to the proxy."""

import asyncio
import socket
from contextlib import AsyncExitStack
from functools import partial

from runner.sandbox.base import SandboxError
from runner.sandbox.containers.client import Client
from runner.sandbox.containers.relay import GREETING, Relay
from runner.sandbox.proxy import Proxy
from runner.sandbox.shell import receive, send


async def serve_relay(proxy: Proxy, client: Client, resources: AsyncExitStack) -> None:
    said = b""
    while not said.endswith(GREETING):  # the engine may have warnings first
        if not (more := await receive(client.output)):
            raise SandboxError(f"The network's relay did not start: {said.decode(errors='replace')[-300:]}")
        said += more
    reader = asyncio.StreamReader()
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader),
        open(client.output, "rb", closefd=False),  # noqa: SIM115
    )
    relay, carrying = Relay(reader, partial(send, client.control)), set()

    async def connect(number: int) -> None:
        near, far = [await asyncio.open_connection(sock=end) for end in socket.socketpair()]
        proxy.accept(*far)
        carrying.add(task := asyncio.ensure_future(relay.add(number, *near)))
        task.add_done_callback(carrying.discard)

    async def end() -> None:
        proxy.close()
        transport.close()
        for task in (tasks := list(carrying)):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    carrying.add(asyncio.create_task(relay.deliver(connect)))
    resources.push_async_callback(end)
