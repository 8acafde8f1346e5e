"""A container's first process: a bash of ours, which looks and acts from inside.

The engine may be in another machine, as on macOS, so nothing is read through the host's /proc. The warden
reads our pipe, and the container ends when that closes, even if the runner was killed.
"""

import asyncio
import re
import secrets
from collections.abc import Iterable

from runner.sandbox.shell import Gone, Tree, receive, send
from runner.sandbox.snapshot import TooLarge

ANSWER_SECONDS = 300
# Only built-ins, which work when no process can be started.
FIRST_LINES = """\
exec 63>&1 >/dev/null 2>&1
show() { local text; for file; do text=; IFS= read -rd '' text <"$file"; printf '%s\\n' "$text"; done; }
"""


class Warden(Tree):
    def __init__(self, control: int, output: int, apart: bool) -> None:
        """`apart` answers from a child, for where services may log to the first process's own output."""
        self._control, self._output = control, output
        self._framing = "( {} ) >&63\n" if apart else "{{ {}; }} >&63\n"
        self._turn = asyncio.Lock()
        self._broken = False

    async def greet(self) -> None:
        await send(self._control, FIRST_LINES.encode())
        await self.ask(":")

    async def ask(self, line: str, data: bytes = b"", most_bytes: int = 16 << 20) -> bytes:
        """What the line prints, given `data`. Raises ValueError if it fails."""
        # A question that is dropped halfway would leave its answer to the next.
        answer, code = await asyncio.shield(self._exchange(line, data, most_bytes))
        if isinstance(code, Exception):
            raise code
        if code:
            raise ValueError(f"{line[:80]}: {answer.decode(errors='replace').strip()[-300:]}")
        return answer

    async def text(self, line: str) -> str:
        return (await self.ask(line)).decode(errors="replace")

    async def parents(self) -> dict[int, int]:
        stats = re.findall(r"(?m)^(\d+) \(.*\) (\w) (\d+) ", await self.text("show /proc/[0-9]*/stat"))
        return {int(pid): int(parent) for pid, state, parent in stats if state != "Z"}

    async def kill(self, pids: Iterable[int]) -> None:
        await self.ask(f"kill -9 -- {' '.join(map(str, pids))} || :")

    async def _exchange(self, line: str, data: bytes, most_bytes: int) -> tuple[bytes, int | Exception]:
        end, heard = secrets.token_hex(16), bytearray()
        # The data is read to its end whatever the line does, or the warden would run the rest.
        feeding = f"head -c {len(data)} | {{ {line}; code=$?; cat >/dev/null; (exit $code); }} 2>&1"
        script = self._framing.format(
            f"{feeding if data else f'{{ {line}; }} </dev/null'}; printf '{end}%03d' $?"
        )
        async with self._turn:
            if self._broken:
                return b"", Gone()
            self._broken = True
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    await send(self._control, script.encode(errors="surrogateescape") + data)
                    while heard[-len(end) - 3 : -3] != end.encode():
                        if not (more := await receive(self._output)):
                            return b"", Gone(heard.decode(errors="replace").strip()[-600:])
                        heard += more
                        if len(heard) > most_bytes:
                            return b"", TooLarge()
            except TimeoutError:
                return b"", Gone("it stopped answering")
            self._broken = False
        return bytes(heard[: -len(end) - 3]), int(heard[-3:])
