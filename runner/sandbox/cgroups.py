"""Limits on a whole process tree, by cgroups beneath the runner's own."""

import errno
import os
import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path

from runner.sandbox.base import Allowance

CONTROLLERS = ("memory", "pids", "cpu")
PREFIX = "runner-sandbox-"
PERIOD = 100_000  # microseconds


@cache
def own_cgroups() -> dict[str, Path] | None:
    """Ours, for each controller, if we may make children there that have it."""
    paths: dict[str, str] = {}
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, names, path = line.split(":", 2)
        paths |= dict.fromkeys(names.split(","), path)
    found = {}
    for line in Path("/proc/self/mountinfo").read_text().splitlines():
        fields = line.split()
        kind, options = fields[-3], fields[-1].split(",")
        for name in CONTROLLERS if kind in ("cgroup", "cgroup2") else ():
            with suppress(KeyError, ValueError, OSError):
                folder = fields[4] / Path(paths[name if kind == "cgroup" else ""]).relative_to(fields[3])
                offered = (
                    options if kind == "cgroup" else (folder / "cgroup.subtree_control").read_text().split()
                )
                if name in offered and os.access(folder, os.W_OK):
                    found[name] = folder
    if len(found) < len(CONTROLLERS):
        return None
    for folder in found.values():
        _remove_abandoned(folder)
    return found


class Cgroup:
    def __init__(self, parents: dict[str, Path]) -> None:
        name = f"{PREFIX}{os.getpid()}-{secrets.token_hex(4)}"
        self._folders = {controller: parent / name for controller, parent in parents.items()}
        self._unified = (parents["memory"] / "cgroup.controllers").exists()
        self._memory = 0

    def create(self, allowance: Allowance) -> None:
        for folder in set(self._folders.values()):
            folder.mkdir()
        self._write("pids", "max", allowance.processes)
        quota = round(allowance.cpu * PERIOD)
        self._write("cpu", *(("max", f"{quota} {PERIOD}") if self._unified else ("cfs_quota_us", quota)))
        with suppress(OSError):  # absent where there is no swap
            self._write("memory", "swap.max" if self._unified else "swappiness", 0)
        self.allow_memory(allowance.memory_mb << 20)

    def entrances(self) -> list[Path]:
        """A process joins by writing 0 to each. Under v1, moving a lone thread spares it a global lock."""
        return [
            folder / ("cgroup.procs" if self._unified else "tasks") for folder in set(self._folders.values())
        ]

    def allow_memory(self, size: int) -> None:
        if size != self._memory:
            try:
                self._write("memory", "max" if self._unified else "limit_in_bytes", size)
                self._memory = size
            except OSError as error:
                if error.errno != errno.EBUSY:  # v1's answer to a limit below what is in use
                    raise

    def exceeded(self) -> str | None:
        if self._count("memory", "events" if self._unified else "oom_control", "oom_kill"):
            return "memory"
        return "processes" if self._count("pids", "events", "max") else None

    def remove(self) -> None:
        for folder in set(self._folders.values()):
            with suppress(OSError):  # else a later run removes it
                folder.rmdir()

    def _write(self, controller: str, name: str, value: object) -> None:
        (self._folders[controller] / f"{controller}.{name}").write_text(str(value))

    def _count(self, controller: str, name: str, key: str) -> int:
        lines = (self._folders[controller] / f"{controller}.{name}").read_text().splitlines()
        return int(dict(line.split() for line in lines).get(key, 0))


def _remove_abandoned(parent: Path) -> None:
    """A runner that was killed outright leaves its cgroups, empty."""
    for folder in parent.glob(f"{PREFIX}*"):
        if not Path("/proc", folder.name.removeprefix(PREFIX).partition("-")[0]).exists():
            with suppress(OSError):
                folder.rmdir()
