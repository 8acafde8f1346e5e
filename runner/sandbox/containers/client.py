"""One of a container engine's commands, kept running, with a pipe to it and one from it."""

import asyncio
import os
import subprocess
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress

from runner.sandbox.base import SandboxError
from runner.sandbox.containers.engine import Engine
from runner.sandbox.shell import Output, receive

PARTING_SECONDS = 5
KILLED = 137


class Client:
    def __init__(
        self, resources: AsyncExitStack, engine: Engine, words: Sequence[str], container: str | None = None
    ) -> None:
        """`container` names the one that the command runs, which ends when its pipe is closed."""
        self._engine, self._container = engine, container
        self._process = subprocess.Popen(
            [engine.program, *words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C must not kill it before it has removed its container
        )
        assert self._process.stdin
        assert self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self.control, self.output = (pipe.fileno() for pipe in self._pipes)
        for descriptor in (self.control, self.output):
            os.set_blocking(descriptor, False)
        resources.push_async_callback(self._part)

    async def exit_code(self, output: Output | None = None) -> int:
        while data := await receive(self.output):
            if output:
                output.add(data)
        return self._process.wait()

    async def was_killed(self) -> bool:
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(self._process.wait, PARTING_SECONDS)
        return self._process.returncode == KILLED

    async def _part(self) -> None:
        with self._process:
            if not self._container:
                self._process.kill()
                return
            self._pipes[0].close()
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PARTING_SECONDS):
                        await self.exit_code()
            finally:
                if self._process.poll() is None:
                    self._pipes[1].close()
                    with suppress(SandboxError):
                        self._engine.said("kill", self._container)
                    with suppress(SandboxError):
                        self._engine.said("rm", "--force", "--volumes", self._container)
                    self._process.kill()
