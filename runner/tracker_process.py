"""The process behind a `Tracker`: follows its messages, and outwaits a server's absence."""

import json
import os
import re
import select
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Queue

from runner.errors import UsageError
from runner.store import RunFolder
from runner.sweep import Sweep
from runner.tracker import Store
from runner.tracking import Mirror

PAUSE_SECONDS = 30  # after a failure, before MLflow is tried again


class Backlog:
    """What MLflow has yet to hear. A later word on the same run replaces an earlier."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.waiting: dict[str, Callable[[], None]] = {}
        self.problems: dict[str, str] = {}  # of those that wait, and have been tried
        self._check = check
        self._failed_at = 0.0

    def work_off(self, last_chance: bool = False) -> None:
        if self.problems and not last_chance and time.monotonic() < self._failed_at + PAUSE_SECONDS:
            return
        keys = list(self.waiting)
        for key in keys:
            if not (cause := _failure_of(self.waiting[key])):
                del self.waiting[key]
                self.problems.pop(key, None)
                continue
            self.problems[key], self._failed_at = cause, time.monotonic()
            # Each try at an absent server takes long, so the rest are spared it.
            if key != keys[-1] and _failure_of(self._check):
                return


def _failure_of(send: Callable[[], None]) -> str | None:
    try:
        send()
    except Exception as error:
        return re.sub(r"//[^/@\s]*@", "//", " ".join(str(error).split()))[:300] or type(error).__name__
    return None


def _read_into(lines: Queue[str]) -> None:
    for line in sys.stdin:
        lines.put(line)
    lines.put("")


def serve(outputs: Path) -> list[str]:
    mirror, runs, sweeps = Mirror(outputs), set(), set()
    backlog = Backlog(mirror.check)
    if Store.of(outputs).artifacts and not select.select([sys.stdin], [], [], 0)[0]:
        with suppress(Exception):  # the first message will meet the same fault, and report it
            mirror.check()  # opens the store while the model loads
    lines: Queue[str] = Queue()
    threading.Thread(target=_read_into, args=[lines]).start()
    while line := lines.get():
        match json.loads(line):
            case {"run": path}:
                runs.add(Path(path))
                backlog.waiting[path] = partial(mirror.sync, RunFolder(Path(path)))
            case {"fetch": run_id, "to": path}:
                backlog.waiting[line] = partial(mirror.fetch, run_id, Path(path))
            case {"sweep": path}:
                sweeps.add(Path(path))
            case _:
                backlog.waiting[line] = mirror.check
        if lines.empty():
            backlog.work_off()
    for path in runs:
        with suppress(OSError, UsageError):  # as the first attempt has said
            if RunFolder(path).mark_abandoned():
                backlog.waiting[str(path)] = partial(mirror.sync, RunFolder(path))
    backlog.waiting |= {str(path): partial(mirror.end_sweep, Sweep(path)) for path in sweeps}
    backlog.work_off(last_chance=True)
    return list(backlog.problems.values())


def main() -> None:
    answer, sys.stdout = sys.stdout, sys.stderr  # MLflow prints links
    print(*serve(Path(sys.argv[1])), sep="\n", end="", file=answer, flush=True)
    os._exit(0)  # unloading MLflow takes longer than a small run
