"""Run folders: the source of truth, of which MLflow is a view."""

import json
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import yaml
from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from runner.errors import UsageError
from runner.protocol import digest
from runner.records import FORMAT, Call, GateRecord, Result, Run, Sample

Record = TypeVar("Record", bound=BaseModel)

LINK_FILE, GATES_FILE, REVIEW_FILE = "mlflow.json", "gates.jsonl", "review.json"


def write_whole(path: Path, text: str) -> None:
    """Readers see the old file or the new one, never a part."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def stamped(label: str, key: str) -> str:
    """A folder name that sorts by time, that no other process picks, and that `key` finds again."""
    slug = re.sub(r"[^\w.]+", "-", label).strip("-.")[:50]
    return f"{datetime.now():%Y%m%d-%H%M%S}_{slug}_{key[:6]}{secrets.token_hex(2)}"


def stamped_with(parent: Path, key: str) -> Iterator[Path]:
    return parent.glob(f"*_{key[:6]}????")


def work_key(result: Result) -> str:
    """Equal for runs of which one can continue the other."""
    return digest([result.fingerprint, result.model.hash, result.repeats, result.experiment, result.pairing])


class Lines(Generic[Record]):
    """A JSONL file that is only appended to, so a crash can spoil no more than its last line."""

    def __init__(self, path: Path, kind: type[Record]) -> None:
        self._path, self._kind = path, kind

    def read(self) -> list[Record]:
        if not self._path.exists():
            return []
        with self._path.open("rb") as lines:
            try:
                return [self._kind.model_validate_json(line) for line in lines if line.endswith(b"\n")]
            except ValidationError:
                raise UsageError(f"{self._path} is damaged. reuse=none starts over.") from None

    @contextmanager
    def appending(self, kept: list[Record]) -> Iterator[Callable[[Record], None]]:
        """Starts the file over with `kept`, to which it also adds each new record."""
        write_whole(self._path, "".join(record.model_dump_json() + "\n" for record in kept))
        with self._path.open("ab") as file:

            def append(record: Record) -> None:
                file.write(record.model_dump_json().encode() + b"\n")
                file.flush()
                kept.append(record)

            yield append


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = FileLock(path / ".lock")  # held by the process that is running it
        self.sample_lines = Lines(path / "samples.jsonl", Sample)
        self.call_lines = Lines(path / "calls.jsonl", Call)
        self.gate_lines = Lines(path / GATES_FILE, GateRecord)

    @classmethod
    def create(cls, outputs: Path, result: Result) -> Self:
        """A new folder, locked."""
        folder = cls(outputs / stamped(result.name, work_key(result)))
        folder.path.mkdir(parents=True)
        folder.lock.acquire()
        return folder

    @classmethod
    def all_in(cls, outputs: Path) -> list[Self]:
        return [cls(file.parent) for file in sorted(outputs.glob("*/result.json"))]

    @classmethod
    def find(cls, run: str, outputs: Path) -> Self:
        """By its path, its name in `outputs`, or its MLflow run id."""
        for path in (Path(run).expanduser(), outputs / run):
            if (path / "result.json").is_file():
                return cls(path)
        for folder in cls.all_in(outputs):
            if folder.link().get("run_id") == run:
                return folder
        raise UsageError(f"'{run}' is neither a run folder nor the MLflow id of a run in {outputs}.")

    def write(self, name: str, text: str) -> None:
        (self.path / name).parent.mkdir(exist_ok=True)
        write_whole(self.path / name, text)

    def write_all(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            self.write(name, text)

    def save(self, result: Result) -> None:
        self.write("result.json", result.model_dump_json(indent=2) + "\n")

    def save_config(self, config: dict[str, Any]) -> None:
        self.write("config.yaml", yaml.safe_dump(config, allow_unicode=True, sort_keys=False))

    def result(self) -> Result:
        file = self.path / "result.json"
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] > FORMAT:
                raise UsageError(f"{self.path} has format {stored['format']}, from a newer version. Upgrade.")
            return Result.model_validate(stored)
        except (ValueError, LookupError, TypeError):
            raise UsageError(f"{file} is damaged, or is not one of ours.") from None

    def config(self) -> dict[str, Any]:
        return dict(yaml.safe_load((self.path / "config.yaml").read_bytes()))

    def samples(self) -> list[Sample]:
        return self.sample_lines.read()

    def read(self) -> Run:
        return Run(self.result(), self.samples(), self.gate_lines.read())

    def mark_abandoned(self) -> bool:
        """If its process has gone without a last word, and no other has taken it up."""
        if self.result().status != "running":
            return False
        with suppress(Timeout), self.lock.acquire(timeout=1):
            if (result := self.result()).status == "running":
                self.save(result.model_copy(update={"status": "interrupted"}))
            return True
        return False

    def edition(self) -> str:
        """Changes whenever what MLflow should show does."""
        files = (self.path / name for name in ("result.json", GATES_FILE, REVIEW_FILE))
        return digest([file.read_text(encoding="utf-8") for file in files if file.exists()])

    def is_tracked(self) -> bool:
        """Whether MLflow shows how it ended, and what was said of it since."""
        return self.link().get("shows") == self.edition()

    def is_running(self, patience: float) -> bool:
        with suppress(Timeout), self.lock.acquire(timeout=patience):
            return False
        return True

    def link(self) -> dict[str, str]:
        """Where MLflow has this run, if it does."""
        file = self.path / LINK_FILE
        return dict(json.loads(file.read_bytes())) if file.exists() else {}


def readable_results(folders: Iterable[RunFolder]) -> Iterator[tuple[RunFolder, Result]]:
    """For looking through other runs, where one that is damaged or just being made is no concern of ours."""
    for folder in folders:
        with suppress(UsageError, FileNotFoundError):
            yield folder, folder.result()
