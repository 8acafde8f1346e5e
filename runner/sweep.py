"""What the jobs of one sweep know of each other. It is kept on disk, since launchers may spread them."""

import shutil
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from runner.errors import Exit
from runner.store import RunFolder, stamped_with, write_whole

KEPT_BY, CALLED_OFF = ".sweep", ".called-off"


class Outcome(BaseModel):
    label: str  # the swept values
    code: Exit = Exit.DONE
    folders: list[Path] = []  # two, head to head
    error: str | None = None
    same_as: str | None = None  # the label of the job that ran in this one's place


class SweepState(BaseModel):
    name: str
    began: datetime
    status: Literal["interrupted", "failed", "finished"] = "interrupted"  # until it says otherwise
    failures: list[str] = []


class Sweep:
    """One attempt at a sweep. A stopped one stays as it is, so that it can still be named in `resume=`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def last_stopped(cls, sweeps: Path, key: str) -> "Sweep | None":
        """The latest attempt at the same command that is over, unless it finished."""
        attempts = [sweep for path in stamped_with(sweeps, key) if (sweep := cls(path)).exists()]
        for sweep in sorted(attempts, key=lambda sweep: sweep.state().began, reverse=True):
            if sweep.is_over():
                return None if sweep.state().status == "finished" else sweep
        return None

    def is_over(self) -> bool:
        try:
            with self.ownership().acquire(timeout=0):
                return True
        except Timeout:
            return False

    def may_keep(self, folder: RunFolder) -> bool:
        """Whether a finished run was last part of a sweep that stopped, of which this may be a correction."""
        keeper = Sweep(self.path.parent / (self._keeper(folder) or self.path.name))
        return (
            keeper.path != self.path
            and keeper.exists()
            and keeper.is_over()
            and keeper.state().status != "finished"
        )

    def keeps(self, folder: RunFolder) -> bool:
        """Whether this attempt was the last to take that run up."""
        return self._keeper(folder) == self.path.name

    def call_off(self) -> None:
        """Tells the jobs in other processes, begun or still queued, to stop."""
        (self.path / CALLED_OFF).touch()

    def is_called_off(self) -> bool:
        return (self.path / CALLED_OFF).exists()

    def running(self, patience: float) -> list[RunFolder]:
        """The runs that its jobs still hold, so many seconds from now."""
        end = time.monotonic() + patience
        own = filter(self.keeps, self.runs())
        return [folder for folder in own if folder.is_running(max(0.0, end - time.monotonic()))]

    def exists(self) -> bool:
        return (self.path / "sweep.json").exists()

    def ownership(self) -> FileLock:
        return FileLock(self.path / ".owner")

    def begin(self, name: str, stopped: "Sweep | None") -> None:
        self._save(SweepState(name=name, began=datetime.now(UTC)))
        if stopped:
            stopped.call_off()
            for note in stopped.path.glob("run-*"):
                shutil.copy(note, self.path)

    def end(self, failures: list[str]) -> None:
        status = "failed" if failures else "finished"
        self._save(self.state().model_copy(update={"status": status, "failures": failures}))

    def state(self) -> SweepState:
        return SweepState.model_validate_json((self.path / "sweep.json").read_bytes())

    def claim(self, key: str, claimant: str) -> str | None:
        """Take on the work with this key, or learn which job already has: this one, if it was restarted."""
        claim = self.path / f"claim-{key}"
        with FileLock(self.path / ".lock"):
            if claim.exists():
                return claim.read_text(encoding="utf-8")
            write_whole(claim, claimant)
        return None

    def runs(self) -> list[RunFolder]:
        notes = sorted(self.path.glob("run-*"))
        return [folder for note in notes if (folder := self.earlier_run(note.name.removeprefix("run-")))]

    def earlier_run(self, key: str) -> RunFolder | None:
        """The run that did this work in the attempts before this one."""
        note = self.path / f"run-{key}"
        path = self.path.parent.parent / note.read_text(encoding="utf-8") if note.exists() else None
        return RunFolder(path) if path and (path / "result.json").exists() else None

    def note_run(self, key: str, folder: RunFolder, taken_over: bool) -> None:
        write_whole(self.path / f"run-{key}", folder.path.name)
        folder.write(KEPT_BY, self.path.name)
        earlier = folder.result().sweep if taken_over else None
        for link in (self.path.parent / earlier).glob("mlflow-*.json") if earlier else []:
            if not (self.path / link.name).exists():
                shutil.copy(link, self.path)  # so that MLflow goes on under the same parent

    def record(self, number: int, outcome: Outcome) -> None:
        write_whole(self.path / f"job-{number:05}.json", outcome.model_dump_json())

    def outcomes(self) -> list[Outcome]:
        return [
            Outcome.model_validate_json(file.read_bytes()) for file in sorted(self.path.glob("job-*.json"))
        ]

    def _keeper(self, folder: RunFolder) -> str | None:
        note = folder.path / KEPT_BY
        return note.read_text(encoding="utf-8") if note.exists() else None

    def _save(self, state: SweepState) -> None:
        write_whole(self.path / "sweep.json", state.model_dump_json(indent=2))
