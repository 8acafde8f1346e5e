"""Run folders: the source of truth, of which MLflow is a view."""

import json
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import yaml
from filelock import FileLock

from runner.errors import UsageError
from runner.records import FORMAT, Result, Sample


def write_whole(path: Path, text: str) -> None:
    """Readers see the old file or the new one, never a part."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def stamped(label: str) -> str:
    """A folder name that sorts by time and that no other process picks."""
    slug = re.sub(r"[^\w.]+", "-", label).strip("-.")[:60]
    return f"{datetime.now():%Y%m%d-%H%M%S}_{slug}_{secrets.token_hex(2)}"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = FileLock(path / ".lock")  # held by the process that is running it

    @classmethod
    def create(cls, outputs: Path, result: Result, config: dict[str, Any]) -> Self:
        folder = cls(outputs / stamped(result.name))
        folder.path.mkdir(parents=True)
        folder.write("config.yaml", yaml.safe_dump(config, allow_unicode=True, sort_keys=False))
        folder.save(result)
        return folder

    def write(self, name: str, text: str) -> None:
        write_whole(self.path / name, text)

    def save(self, result: Result) -> None:
        self.write("result.json", result.model_dump_json(indent=2) + "\n")

    def result(self) -> Result:
        stored = json.loads((self.path / "result.json").read_bytes())
        if stored["format"] > FORMAT:
            raise UsageError(f"{self.path} has format {stored['format']}, from a newer version. Upgrade.")
        return Result.model_validate(stored)

    def config(self) -> dict[str, Any]:
        return dict(yaml.safe_load((self.path / "config.yaml").read_bytes()))

    def samples(self) -> list[Sample]:
        with (self.path / "samples.jsonl").open("rb") as lines:
            # A line without its end was cut short by a crash.
            return [Sample.model_validate_json(line) for line in lines if line.endswith(b"\n")]

    @contextmanager
    def appending(self) -> Iterator[Callable[[Sample], None]]:
        with (self.path / "samples.jsonl").open("ab") as file:

            def append(sample: Sample) -> None:
                file.write(sample.model_dump_json().encode() + b"\n")
                file.flush()

            yield append
