"""What a job needs when Hydra's launcher runs it in another process, perhaps on another machine."""

import os
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from runner.errors import Stopped, UsageError
from runner.sweep import Sweep
from runner.tracker import Store, tracker_for

EXTRAS = {"slurm": "slurm", "submitit_slurm": "slurm", "submitit_local": "slurm", "ray": "ray"}
MODULES = {"slurm": "submitit", "ray": "ray"}
LOOK_SECONDS = 1.0


def prepare_launcher(name: str) -> None:
    if (extra := EXTRAS.get(name)) and not find_spec(MODULES[extra]):
        raise UsageError(
            f"hydra/launcher={name} needs an extra. In a clone: .venv/bin/pip install '.[{extra}]'"
        )
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    # Our ready config has the name of the launcher's own schema, as it should.
    warnings.filterwarnings("ignore", r"\s*'hydra/launcher/ray' is validated against")


@contextmanager
def until_called_off(sweep: Sweep) -> Iterator[None]:
    """No launcher cancels its jobs when the command is stopped, and they would go on spending."""
    if sweep.is_called_off():
        raise Stopped("The sweep was stopped before this job began.")
    over = threading.Event()

    def watch(worker: int) -> None:
        while not over.wait(LOOK_SECONDS):
            if sweep.is_called_off():
                signal.pthread_kill(worker, signal.SIGINT)
                return

    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a job may start with it ignored
        threading.Thread(target=watch, args=[threading.get_ident()], daemon=True).start()
    try:
        yield
    finally:
        over.set()


@dataclass(frozen=True)
class Origin:
    """Where the command was typed."""

    host: str = field(default_factory=socket.gethostname)
    pid: int = field(default_factory=os.getpid)
    directory: Path = field(default_factory=Path.cwd)

    def is_here(self) -> bool:
        return (self.host, self.pid) == (socket.gethostname(), os.getpid())

    def enter(self, sweep: Path) -> None:
        """So that relative paths, and the user's own modules, mean what they did there."""
        if not (self.directory / sweep).is_dir():
            raise UsageError(
                f"{socket.gethostname()} can't see {self.directory / sweep}. Run from a shared file system."
            )
        os.chdir(self.directory)
        sys.path.insert(0, str(self.directory))

    def track(self, outputs: Path, folder: Path) -> None:
        """SQLite is not safe across machines, so without a server the command tracks such runs at its end."""
        if self.host == socket.gethostname() or not Store.of(outputs).uri.startswith("sqlite:"):
            tracker_for(outputs).sync(folder)
