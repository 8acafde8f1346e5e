"""A task folder in our own format, read and checked."""

import re
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    field_validator,
)

from runner.benchmarks.data import SHIPPED
from runner.benchmarks.terminal.globs import pattern
from runner.errors import UsageError
from runner.protocol import digest
from runner.sandbox.base import IMAGE_NAME, Image, Limits
from runner.sandbox.snapshot import (
    Entry,
    Snapshot,
    TooLarge,
    content_hash,
    read_archive,
    read_tree,
)
from runner.userfiles import read_settings

TASK_FILE, CHECKS_FOLDER, SOLUTION = "task.yaml", "checks", "solution.sh"
ENVIRONMENT = "environment"
MOST_MEGABYTES = 2048


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _valid(glob: str) -> str:
    pattern(glob)  # raises if it is not
    return glob


Names = Annotated[list[str], BeforeValidator(_listed)]
Globs = Annotated[list[Annotated[str, AfterValidator(_valid)]], BeforeValidator(_listed)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


class Verify(_Strict):
    command: str = Field(min_length=1)
    success_when: str = "exit_code == 0"
    timeout_seconds: PositiveFloat = 120
    in_place: bool = False
    forbidden_paths: Globs = []

    @field_validator("success_when")
    @classmethod
    def _understood(cls, text: str) -> str:
        if not (match := re.fullmatch(r"exit_code\s*==\s*(\d+)", text)):
            raise ValueError("should be of the form exit_code == 0")
        return f"exit_code == {int(match[1])}"

    def passes(self, exit_code: int | None) -> bool:
        return self.success_when == f"exit_code == {exit_code}"


class Spec(_Strict):
    task_id: str = Field(pattern=r"^\w[\w.-]*$")
    category: str = Field(min_length=1)
    instruction: str = Field(min_length=1)
    initial_snapshot: str | None = None
    image: str | None = Field(None, pattern=IMAGE_NAME)
    timeout_seconds: PositiveFloat | None = None
    limits: Limits = Limits()
    verify: Verify
    forbidden_paths: Globs = []
    allowed_paths: Globs = []  # that may change although they look like a way round the verifier
    requires: Names = []  # programs
    difficulty: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Task:
    spec: Spec
    folder: Path
    snapshot: Snapshot
    checks: Snapshot
    solution: str | None
    image: Image | None

    @property
    def limits(self) -> Limits:
        timeout = self.spec.timeout_seconds or self.spec.limits.timeout_seconds
        return self.spec.limits.model_copy(update={"timeout_seconds": timeout})

    @property
    def forbidden(self) -> list[str]:
        return self.spec.forbidden_paths + self.spec.verify.forbidden_paths

    def question_hash(self) -> str:
        return digest([self.spec.task_id, self.spec.instruction, content_hash(self.snapshot)])

    def hash(self) -> str:
        spec = self.spec.model_dump(exclude={"initial_snapshot"}, exclude_defaults=True)
        return digest([spec, content_hash(self.snapshot), content_hash(self.checks)])


def load_task(folder: Path, network: bool = False) -> Task:
    spec = read_settings(folder / TASK_FILE, Spec)
    checks = read_files(folder / CHECKS_FOLDER) if (folder / CHECKS_FOLDER).is_dir() else {}
    checks.setdefault("checklib.py", Entry("file", (SHIPPED / "checklib.py").read_bytes()))
    script = read_text(folder / SOLUTION) if (folder / SOLUTION).exists() else None
    image = Image(spec.image) if spec.image else None
    if (folder / ENVIRONMENT / "Dockerfile").is_file() and spec.image == ENVIRONMENT:
        image = image_from(folder / ENVIRONMENT, network)
    return Task(spec, folder, _snapshot(spec.initial_snapshot, folder), checks, script, image)


def _snapshot(source: str | None, folder: Path) -> Snapshot:
    where = f"{folder / TASK_FILE}: initial_snapshot {source}"
    path = folder / (source or "workspace")
    if source is None and not path.exists():
        return {}
    try:
        if path.is_dir():
            files = read_files(path)
            # A snapshot that takes in the task's own folder must not give away its checks or its solution.
            secret = [(folder / name).resolve() for name in (TASK_FILE, CHECKS_FOLDER, SOLUTION)]
            return {
                name: e
                for name, e in files.items()
                if not any((path.resolve() / name).is_relative_to(s) for s in secret)
            }
        import fsspec

        with fsspec.open(source if "://" in str(source) else str(path), "rb", expand=False) as stream:
            return read_archive(stream, MOST_MEGABYTES << 20)
    except TooLarge:
        raise UsageError(f"{where} is beyond the limit of {MOST_MEGABYTES} MB and 100,000 files.") from None
    except (OSError, ValueError, EOFError, ImportError, tarfile.TarError) as error:
        raise UsageError(f"{where} can't be read: {error}") from None


def read_files(folder: Path) -> Snapshot:
    try:
        return read_tree(folder, MOST_MEGABYTES << 20)
    except TooLarge:
        raise UsageError(f"{folder} is beyond the limit of {MOST_MEGABYTES} MB and 100,000 files.") from None


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise UsageError(f"{file} is not UTF-8 text. Save it as that.") from None


def image_from(context: Path, network: bool) -> Image:
    """Named after its content, so that it is built once."""
    return Image(f"localhost/runner-task:{content_hash(read_files(context))}", context, network=network)
