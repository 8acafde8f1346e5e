"""Progress on standard error: a bar in a terminal, a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from runner.report.terminal import STDERR, notice

LOG_EVERY_SECONDS = 30


@contextmanager
def progress(name: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    logged = time.monotonic()
    if not STDERR.is_terminal:
        notice(f"{name}: {done}/{total}")
    with Progress(*columns, console=STDERR, transient=True, disable=not STDERR.is_terminal) as bar:
        task = bar.add_task(name, total=total, completed=done)

        def advance() -> None:
            nonlocal done, logged
            done += 1
            bar.advance(task)
            if not STDERR.is_terminal and time.monotonic() - logged > LOG_EVERY_SECONDS:
                logged = time.monotonic()
                notice(f"{name}: {done}/{total}")

        yield advance
