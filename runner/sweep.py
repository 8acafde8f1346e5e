"""What the jobs of one sweep know of each other. It is kept on disk, since launchers may spread them."""

from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from runner.errors import Exit
from runner.store import write_whole


class Outcome(BaseModel):
    label: str  # the swept values
    code: Exit = Exit.DONE
    folder: Path | None = None
    error: str | None = None
    same_as: str | None = None  # the label of the job that ran in this one's place


class Sweep:
    def __init__(self, path: Path) -> None:
        self.path = path

    def begin(self, name: str) -> None:
        self.path.mkdir(parents=True)
        write_whole(self.path / "name", name)

    def name(self) -> str:
        return (self.path / "name").read_text(encoding="utf-8")

    def claim(self, key: str, label: str) -> str | None:
        """Take on the work with this key, or learn which job already has."""
        claim = self.path / f"claim-{key}"
        with FileLock(self.path / ".lock"):
            if claim.exists():
                return claim.read_text(encoding="utf-8")
            write_whole(claim, label)
        return None

    def record(self, number: int, outcome: Outcome) -> None:
        write_whole(self.path / f"job-{number:05}.json", outcome.model_dump_json())

    def outcomes(self) -> list[Outcome]:
        return [
            Outcome.model_validate_json(file.read_bytes()) for file in sorted(self.path.glob("job-*.json"))
        ]
