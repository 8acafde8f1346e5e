"""Names the limit that a container has broken, and enforces those that its engine can't."""

import asyncio
import math
import re
import shlex
import time
from collections.abc import Callable, Iterable

from runner.sandbox import jail
from runner.sandbox.base import CHECKS, Allowance, SandboxError
from runner.sandbox.containers.warden import Warden

OWN_PROCESSES = 4  # the warden, the outer shell and two helpers
LAYER_SECONDS = 2.0  # between measurings of a writable container, at the least
# Each under its name in cgroup v2, then in v1.
LIMITS = {
    "memory": "memory.max memory/memory.limit_in_bytes",
    "processes": "pids.max pids/pids.max",
    "cpu": "cpu.max cpu/cpu.cfs_quota_us",
}
MEMORY_COUNTERS = "memory.events memory.stat memory/memory.oom_control memory/memory.stat"
PROCESS_COUNTERS = "pids.events pids/pids.events"


def ceilings(allowance: Allowance, writable: bool) -> dict[str, int]:
    """The cgroup's. Files in memory count against it, though they have a limit of their own."""
    return {
        "memory": (allowance.memory_mb + (0 if writable else allowance.disk_mb)) << 20,
        "processes": allowance.processes + OWN_PROCESSES,
        "cpu": round(allowance.cpu * 100_000),  # microseconds in each tenth of a second
    }


class Gauge:
    def __init__(self, warden: Warden, allowance: Allowance, layer_bytes: Callable[[], str] | None) -> None:
        """`layer_bytes` asks the engine what a writable container has written."""
        self._warden, self._allowance, self._layer_bytes = warden, allowance, layer_bytes
        self._measure_at = time.monotonic() + LAYER_SECONDS

    async def ignored(self) -> list[str]:
        """An engine that can't set a limit only warns, so the kernel is asked."""
        wanted = ceilings(self._allowance, bool(self._layer_bytes))
        found = {name: re.match(r"\s*(\d+)", await self._cgroup(files)) for name, files in LIMITS.items()}
        return [name for name, value in found.items() if not value or int(value[1]) > wanted[name]]

    async def broken(self, thoroughly: bool) -> str | None:
        if re.search(r"max [1-9]", await self._cgroup(PROCESS_COUNTERS)):
            return "processes"
        pairs = re.findall(r"(?m)^(oom_kill|anon|rss|shmem) (\d+)$", await self._cgroup(MEMORY_COUNTERS))
        counted = {name: int(value) for name, value in pairs}
        memory, disk = self._allowance.memory_mb << 20, self._allowance.disk_mb << 20
        in_use = sum(counted.get(name, 0) for name in ("anon", "rss", "shmem"))
        if self._layer_bytes:
            if (thoroughly or time.monotonic() > self._measure_at) and await self._written() >= disk:
                return "disk"
        else:
            # Asking for the files' size takes a process, so the cgroup's rough figure is looked at first.
            if counted.get("shmem", 0) > disk - (4 << 20) and await self._stored(jail.WRITABLE) >= disk:
                return "disk"
            if in_use > memory and in_use - await self._stored((*jail.WRITABLE, CHECKS)) > memory:
                return "memory"
        return "memory" if counted.get("oom_kill") else None

    async def _written(self) -> int:
        assert self._layer_bytes
        started, self._measure_at = time.monotonic(), math.inf
        try:
            return int(await asyncio.to_thread(self._layer_bytes))
        except (SandboxError, ValueError):  # a file vanished as it was counted
            return 0
        finally:
            self._measure_at = time.monotonic() + max(LAYER_SECONDS, 10 * (time.monotonic() - started))

    async def _stored(self, folders: Iterable[str]) -> int:
        lines = (await self._warden.text(f"stat -f -c '%b %f %S' {shlex.join(folders)}")).splitlines()
        return sum((int(blocks) - int(free)) * int(size) for blocks, free, size in map(str.split, lines))

    async def _cgroup(self, files: str) -> str:
        return await self._warden.text(
            " ".join(["show", *(f"/sys/fs/cgroup/{name}" for name in files.split())])
        )
