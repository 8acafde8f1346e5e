"""One long-lived shell, driven over three pipes.

The sandbox's first process is a bash that reads our lines. It starts the agent's shell, which reads them in
its place; when that one ends, however it does, the first takes over again and says so.
"""

import asyncio
import os
import shlex
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from runner.sandbox.base import WORKSPACE, Ran
from runner.sandbox.processes import Processes

KEPT_BYTES = 4000  # of each end of a command's output
STATUS, OUTPUT = 61, 62
STATE = "/dev/shm/.shell"
APART = f"</dev/null >&{OUTPUT} 2>&{OUTPUT} {STATUS}>&- {OUTPUT}>&-"
FIRST_LINE = f"exec {STATUS}>&1 {OUTPUT}>&2 >/dev/null 2>&1\n"
# After each command the shell saves its state, for its successor.
AGENTS_SHELL = f"""\
. {STATE}
__save() {{
  builtin set +euxv
  {{ builtin declare -p; builtin declare -f; builtin umask -p
    builtin printf 'cd -- %q\\n' "$PWD"; }} >|{STATE}
}}
__done() {{ __save; builtin printf 'shell %s %s %s\\0' "$1" "$$" "$PWD" >&{STATUS}; }}
trap '__save 2>/dev/null' EXIT
__done 0
"""


class Gone(Exception):
    """The sandbox's first process has ended."""


async def ready(descriptor: int, to_write: bool = False) -> None:
    loop, event = asyncio.get_running_loop(), asyncio.Event()
    (loop.add_writer if to_write else loop.add_reader)(descriptor, event.set)
    try:
        await event.wait()
    finally:
        (loop.remove_writer if to_write else loop.remove_reader)(descriptor)


class Output:
    """The two ends of a stream, in bounded memory."""

    def __init__(self) -> None:
        self._head, self._tail, self.size = b"", b"", 0

    def add(self, data: bytes) -> None:
        room = KEPT_BYTES - len(self._head)
        self._head, self._tail = (
            self._head + data[:room],
            (self._tail + data[room:][-KEPT_BYTES:])[-KEPT_BYTES:],
        )
        self.size += len(data)

    def text(self) -> str:
        cut = self.size - len(self._head) - len(self._tail)
        mark = f"\n[… {cut:,} bytes cut …]\n".encode() if cut else b""
        return (self._head + mark + self._tail).decode(errors="replace")


class Shell:
    def __init__(self, control: int, status: int, output: int) -> None:
        self.cwd = WORKSPACE
        self._control, self._status, self._output = control, status, output
        self._pid: int | None = None  # of the agent's shell, while there is one
        self._heard = b""
        for pipe in (control, status, output):
            os.set_blocking(pipe, False)

    async def as_init(self, line: str) -> Ran:
        """Run a line of ours in the first process."""
        started, output = time.perf_counter(), Output()
        await self._send(f"{{ {line}; }} {APART}; printf 'init %s 1 /\\0' $? >&{STATUS}\n")
        code = await self._wait(output)
        return Ran(output.text(), code, time.perf_counter() - started)

    async def greet(self) -> None:
        with suppress(Gone):
            await self._send(FIRST_LINE)

    async def run(self, command: str, timeout: float, processes: Processes, output: Output) -> int | None:
        """The exit code, or None if it ran out of time."""
        if self._pid and not processes.read(f"{self._pid}/cmdline"):  # something killed it between commands
            await self._wait(output)
        if self._pid is None:
            await self._send(f"bash --norc -s; printf 'init %s 1 /\\0' $? >&{STATUS}\n{AGENTS_SHELL}")
            await self._wait(output)
        earlier = {process.pid for process in processes.all()} - {1, self._pid}
        try:
            async with asyncio.timeout(timeout):
                await self._send(
                    f"builtin eval {shlex.quote(command.replace(chr(0), ''))} {APART}; __done $?\n"
                )
                return await self._wait(output)
        except TimeoutError:
            await self._end_command(processes, earlier, output)
            return None

    async def dismiss(self, processes: Processes) -> None:
        """End the agent's shell, but not what it left running."""
        processes.signal([self._pid] if self._pid else [], signal.SIGKILL)
        while self._pid:
            await self._wait(Output())

    async def replace_init(self, command: str) -> None:
        """The first process becomes the command, so that its exit code is the sandbox's own."""
        await self._send(f"cd {WORKSPACE}; exec bash --norc -c {shlex.quote(command)} {APART}\n")

    @contextmanager
    def collecting(self, output: Output) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        loop.add_reader(self._output, lambda: self.drain(output) or loop.remove_reader(self._output))
        try:
            yield
        finally:
            loop.remove_reader(self._output)
            self.drain(output)

    def drain(self, output: Output) -> bool:
        """Take what is in the pipe now, and no more. False once nobody can write to it."""
        try:
            data = os.read(self._output, 1 << 20)
        except BlockingIOError:
            return True
        output.add(data)
        return bool(data)

    async def _end_command(self, processes: Processes, earlier: set[int], output: Output) -> None:
        """Kill the shell and all that the command started, but not what earlier commands left running."""
        for _ in range(50):
            spared = set(earlier)
            living = sorted(processes.all(), key=lambda process: process.pid)
            for process in living:
                if process.parent in spared:
                    spared.add(process.pid)
            if not (doomed := [process.pid for process in living if process.pid not in {1, *spared}]):
                break
            processes.signal(doomed, signal.SIGKILL)
            await asyncio.sleep(0.002)
        while self._pid:
            await self._wait(output)

    async def _send(self, text: str) -> None:
        data = text.encode(errors="replace")
        while data:
            try:
                data = data[os.write(self._control, data) :]
            except BlockingIOError:
                await ready(self._control, to_write=True)
            except BrokenPipeError:
                raise Gone from None

    async def _wait(self, output: Output) -> int:
        """Collect output until the next status."""
        with self.collecting(output):
            while True:
                record, end, rest = self._heard.partition(b"\0")
                if end:
                    self._heard = rest
                    if (code := self._understand(record)) is not None:
                        return code
                    continue
                await ready(self._status)
                with suppress(BlockingIOError):
                    if not (data := os.read(self._status, 1 << 16)):
                        raise Gone
                    self._heard = self._heard[-(1 << 16) :] + data

    def _understand(self, record: bytes) -> int | None:
        match record.decode(errors="replace").split(" ", 3):
            case ["init", code, _, _] if code.isdecimal():
                self._pid = None
                return int(code)
            case ["shell", code, pid, cwd] if code.isdecimal() and pid.isdecimal():
                self._pid, self.cwd = int(pid), cwd
                return int(code)
        return None
