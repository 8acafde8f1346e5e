"""A sandbox's processes, seen from outside through its own /proc."""

import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from runner.sandbox import linux
from runner.sandbox.shell import Tree


@dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    threads: int
    cpu_seconds: float  # with that of the children it has waited for
    ended: bool


class Processes(Tree):
    def __init__(self, proc: int) -> None:
        self._proc = proc

    def all(self) -> list[Process]:
        found = []
        for pid in filter(str.isdigit, os.listdir(self._proc)):
            if fields := self.read(f"{pid}/stat").rpartition(b")")[2].split():
                seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
                found.append(Process(int(pid), int(fields[1]), int(fields[17]), seconds, fields[0] == b"Z"))
        return found

    async def parents(self) -> dict[int, int]:
        return {process.pid: process.parent for process in self.all() if not process.ended}

    async def kill(self, pids: Iterable[int]) -> None:
        self.signal(pids, signal.SIGKILL)

    def memory_bytes(self, processes: Iterable[Process], exact: bool) -> int:
        """Resident memory counts shared pages once for each process; the exact figure is slower to get."""
        file, key = ("smaps_rollup", b"Pss_Anon:") if exact else ("status", b"RssAnon:")
        shared = b"Pss_Shmem:" if exact else b"RssShmem:"
        lines = (line for process in processes for line in self.read(f"{process.pid}/{file}").splitlines())
        return sum(int(line.split()[1]) << 10 for line in lines if line.startswith((key, shared)))

    def signal(self, pids: Iterable[int], number: signal.Signals) -> None:
        for pid in pids:
            with suppress(ProcessLookupError, FileNotFoundError):
                handle = os.open(str(pid), os.O_DIRECTORY, dir_fd=self._proc)
                try:
                    linux.send_signal(handle, number)
                finally:
                    os.close(handle)

    def read(self, path: str) -> bytes:
        """Nothing, if the process has gone."""
        try:
            with open(os.open(path, os.O_RDONLY, dir_fd=self._proc), "rb", buffering=0) as file:
                return file.read()
        except (ProcessLookupError, FileNotFoundError, PermissionError):
            return b""
