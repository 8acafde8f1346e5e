"""The bubblewrap back end: sandboxes made of Linux namespaces, with no daemon."""

import asyncio
import shutil
import subprocess
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, Literal, Self

from runner.models.base import Check
from runner.sandbox.base import Allowance, BackEnd, Sandbox, SandboxError
from runner.sandbox.cell import Cell
from runner.sandbox.cgroups import own_cgroups
from runner.sandbox.shell import Gone
from runner.sandbox.snapshot import Snapshot

INSTALL = (
    "Install bubblewrap 0.8 or newer, on Linux: sudo apt-get install bubblewrap, or dnf install bubblewrap. "
    "Elsewhere, use sandbox=docker or sandbox=podman."
)
NAMESPACES = (
    "User namespaces must be allowed: in Docker, run with --privileged; on Ubuntu 24.04, give bwrap an "
    "AppArmor profile."
)
START_SECONDS = 120


class Bubblewrap(BackEnd):
    enforce: Literal["auto", "cgroups", "watchdog"] = "auto"
    hidden: tuple[Path, ...] = ()

    def hiding(self, *folders: Path) -> Self:
        return self.model_copy(update={"hidden": (*self.hidden, *folders)})

    @asynccontextmanager
    async def start(self, snapshot: Snapshot, allowance: Allowance) -> AsyncIterator[Sandbox]:
        with ExitStack() as resources:
            cell = Cell(resources, allowance)
            try:
                async with asyncio.timeout(START_SECONDS):
                    await cell.start([*self.hidden, Path.cwd(), Path.home()], self._cgroups(), snapshot)
            except (OSError, Gone, ValueError) as error:
                raise SandboxError(f"The sandbox did not start: {str(error) or repr(error)}") from None
            yield cell
            await cell.stop()

    def diagnose(self) -> Check:
        async def attempt() -> None:
            async with self.start({}, self.usual_allowance()):
                pass

        if not (version := _version()) or tuple(map(int, version.split(".")[:2])) < (0, 8):
            return Check("sandbox", f"bubblewrap is {version or 'not installed'}", INSTALL)
        if self.enforce == "cgroups" and not own_cgroups():
            return Check("sandbox", "we may not make cgroups here", "Set sandbox.enforce=auto.")
        try:
            asyncio.run(attempt())
        except SandboxError as error:
            return Check("sandbox", str(error), NAMESPACES)
        return Check("sandbox", f"bubblewrap {version}, with limits by {self.environment()['limits_by']}")

    def environment(self) -> dict[str, Any]:
        return {
            "bubblewrap": _version(),
            "limits_by": "cgroups" if self._cgroups() else "rlimits and a watchdog",
        }

    def _cgroups(self) -> dict[str, Path] | None:
        return None if self.enforce == "watchdog" else own_cgroups()


def _version() -> str | None:
    if bwrap := shutil.which("bwrap"):
        return subprocess.run([bwrap, "--version"], capture_output=True, text=True).stdout.split()[-1]
    return None
