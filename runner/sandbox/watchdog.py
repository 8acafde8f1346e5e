"""Names the limit that a sandbox has broken, and enforces those that no cgroup does."""

import os
import signal
import time
from collections.abc import Sequence

from runner.sandbox.base import Allowance
from runner.sandbox.cgroups import Cgroup
from runner.sandbox.processes import Processes

TICK_SECONDS = 0.02
CPU_BURST_SECONDS = 0.1


class Watchdog:
    def __init__(
        self, allowance: Allowance, processes: Processes, disks: Sequence[int], cgroup: Cgroup | None
    ) -> None:
        self._allowance, self._processes, self._disks, self._cgroup = allowance, processes, disks, cgroup
        self._cpu_debt, self._cpu_seen, self._looked = 0.0, 0.0, time.monotonic()
        self._paused: list[int] = []

    def look(self) -> str | None:
        """The limit that is broken, if any."""
        allowance = self._allowance
        stored = sum((disk.f_blocks - disk.f_bfree) * disk.f_frsize for disk in map(os.fstatvfs, self._disks))
        if stored >= allowance.disk_mb << 20:
            return "disk"
        if self._cgroup:
            # Files are kept in memory, and are charged to the cgroup; they have a limit of their own.
            self._cgroup.allow_memory((allowance.memory_mb + (stored >> 20)) << 20)
            return self._cgroup.exceeded()
        processes = self._processes.all()
        if sum(process.threads for process in processes) > allowance.processes:
            return "processes"
        if all(
            self._processes.memory_bytes(processes, exact) > allowance.memory_mb << 20
            for exact in (False, True)
        ):
            return "memory"
        self._throttle(
            sum(process.cpu_seconds for process in processes), [process.pid for process in processes]
        )
        return None

    def _throttle(self, cpu_seconds: float, pids: list[int]) -> None:
        """Pause everything until it has slept off what it used beyond its share."""
        now = time.monotonic()
        earned = (now - self._looked) * self._allowance.cpu
        self._cpu_debt = max(0.0, self._cpu_debt + max(0.0, cpu_seconds - self._cpu_seen) - earned)
        self._cpu_seen, self._looked = max(cpu_seconds, self._cpu_seen), now
        if self._cpu_debt > CPU_BURST_SECONDS:
            self._paused = pids
            self._processes.signal(pids, signal.SIGSTOP)
        elif self._paused:
            self._processes.signal(self._paused, signal.SIGCONT)
            self._paused = []
