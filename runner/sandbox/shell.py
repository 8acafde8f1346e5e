"""One long-lived shell, driven over two pipes.

An outer bash reads our lines. It starts the agent's shell, which reads them in its place; when that one ends,
however it does, the outer takes over again and says so. What they say travels among the output, behind a
mark, so that it can't overtake the output on its way through a container engine.
"""

import asyncio
import os
import shlex
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from runner.sandbox.base import WORKSPACE, Ran

KEPT_BYTES = 4000  # of each end of a command's output
OUTPUT = 62
MARK, LONGEST_RECORD = b"\0\x1estatus\x1e", 1 << 16
SAY = rf"""builtin printf '\0\036status\036%s %s %s %s\0' >&{OUTPUT}"""
OUTER_SAYS = f"{SAY} outer $? $$ /\n"
STATE = "/dev/shm/.shell"
APART = f"</dev/null >&{OUTPUT} 2>&{OUTPUT} {OUTPUT}>&-"
FIRST_LINE = f"exec {OUTPUT}>&1 >/dev/null 2>&1; ulimit -c 0\n"
# After each command the shell saves its state, for its successor.
AGENTS_SHELL = f"""\
. {STATE}
__save() {{
  builtin set +euxv
  {{ builtin declare -p; builtin declare -f; builtin umask -p
    builtin printf 'cd -- %q\\n' "$PWD"; }} >|{STATE}
}}
__done() {{ __save; {SAY} shell "$1" "$$" "$PWD"; }}
trap '__save 2>/dev/null' EXIT
__done 0
"""


class Gone(Exception):
    """The process at the other end has ended. It may have left some last words."""


class Tree(Protocol):
    """A sandbox's processes."""

    async def parents(self) -> dict[int, int]:
        """Of those that live."""

    async def kill(self, pids: Iterable[int]) -> None: ...


async def ready(descriptor: int, to_write: bool = False) -> None:
    loop, event = asyncio.get_running_loop(), asyncio.Event()
    (loop.add_writer if to_write else loop.add_reader)(descriptor, event.set)
    try:
        await event.wait()
    finally:
        (loop.remove_writer if to_write else loop.remove_reader)(descriptor)


async def send(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            await ready(descriptor, to_write=True)
        except BrokenPipeError:
            return  # the next read finds out why


async def receive(descriptor: int) -> bytes:
    """Nothing, once nobody can write to it."""
    while True:
        await ready(descriptor)
        with suppress(BlockingIOError):
            return os.read(descriptor, 1 << 20)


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
    def __init__(self, control: int, output: int, cwd: str = WORKSPACE) -> None:
        self.cwd = self._home = cwd
        self._control, self._output = control, output
        self._outer = 1
        self._pid: int | None = None  # of the agent's shell, while there is one
        self._heard = b""
        for pipe in (control, output):
            os.set_blocking(pipe, False)

    async def greet(self) -> None:
        await self._send(FIRST_LINE)
        await self.as_outer(":")

    async def as_outer(self, line: str) -> Ran:
        """Run a line of ours in the outer shell."""
        started, output = time.perf_counter(), Output()
        await self._send(f"{{ {line}; }} {APART}; {OUTER_SAYS}")
        code = await self._wait(output)
        return Ran(output.text(), code, time.perf_counter() - started)

    async def run(self, command: str, timeout: float, tree: Tree, output: Output) -> int | None:
        """The exit code, or None if it ran out of time."""
        earlier = set(await tree.parents())
        if self._pid and self._pid not in earlier:  # something killed it between commands
            await self._wait(output)
        if self._pid is None:
            await self._send(f"bash --norc -s; {OUTER_SAYS}{AGENTS_SHELL}")
            await self._wait(output)
        earlier -= {1, self._outer, self._pid}
        try:
            async with asyncio.timeout(timeout):
                await self._send(
                    f"builtin eval {shlex.quote(command.replace(chr(0), ''))} {APART}; __done $?\n"
                )
                return await self._wait(output)
        except TimeoutError:
            await self._end_command(tree, earlier, output)
            return None

    async def dismiss(self, tree: Tree) -> None:
        """End the agent's shell, but not what it left running."""
        await tree.kill([self._pid] if self._pid else [])
        while self._pid:
            await self._wait(Output())

    async def become(self, command: str) -> None:
        """The outer shell becomes the command, whose exit code nothing inside can then forge."""
        await self._send(
            f"cd {shlex.quote(self._home)}; exec bash --norc -c {shlex.quote(command)} {APART}\n"
        )

    async def read_to_the_end(self, output: Output) -> None:
        while data := await receive(self._output):
            output.add(data)

    def pids(self) -> set[int]:
        return {self._outer, self._pid or self._outer}

    @contextmanager
    def ignored(self) -> Iterator[None]:
        """What the agent left running would block on a full pipe."""
        reading = asyncio.create_task(self.read_to_the_end(Output()))
        try:
            yield
        finally:
            reading.cancel()

    async def _end_command(self, tree: Tree, earlier: set[int], output: Output) -> None:
        """Kill the shell and all that the command started, but not what earlier commands left running."""
        for _ in range(50):
            spared, living = set(earlier), await tree.parents()
            for pid, parent in sorted(living.items()):
                if parent in spared:
                    spared.add(pid)
            if not (doomed := set(living) - {1, self._outer, *spared}):
                break
            await tree.kill(doomed)
            await asyncio.sleep(0.002)
        while self._pid:
            await self._wait(output)

    async def _send(self, text: str) -> None:
        await send(self._control, text.encode(errors="replace"))

    async def _wait(self, output: Output) -> int:
        """Collect output until the next status."""
        while True:
            before, mark, after = self._heard.partition(MARK)
            record, end, rest = after.partition(b"\0")
            if end or len(record) > LONGEST_RECORD:
                output.add(before)
                self._heard = rest
                if (code := self._understand(record)) is not None:
                    return code
                continue
            # The end of what has come may be the start of a mark.
            last = before.rfind(b"\0", -len(MARK))
            certain = last if not mark and last >= 0 and MARK.startswith(before[last:]) else len(before)
            output.add(before[:certain])
            self._heard = self._heard[certain:]
            if not (data := await receive(self._output)):
                raise Gone(output.text().strip())
            self._heard += data

    def _understand(self, record: bytes) -> int | None:
        match record.decode(errors="replace").split(" ", 3):
            case ["outer", code, pid, _] if code.isdecimal() and pid.isdecimal():
                self._outer, self._pid = int(pid), None
                return int(code)
            case ["shell", code, pid, cwd] if code.isdecimal() and pid.isdecimal():
                self._pid, self.cwd = int(pid), cwd
                return int(code)
        return None
