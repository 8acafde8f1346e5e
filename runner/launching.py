"""What a job needs when Hydra's launcher runs it in another process, perhaps on another machine."""

import os
import socket
import sys
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from runner.errors import UsageError
from runner.tracker import Store, tracker_for

EXTRAS = {"slurm": "slurm", "submitit_slurm": "slurm", "submitit_local": "slurm", "ray": "ray"}
MODULES = {"slurm": "submitit", "ray": "ray"}


def prepare_launcher(name: str) -> None:
    if (extra := EXTRAS.get(name)) and not find_spec(MODULES[extra]):
        raise UsageError(
            f"hydra/launcher={name} needs an extra. In a clone: .venv/bin/pip install '.[{extra}]'"
        )
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")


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
