"""Where a benchmark's files are, and which split and subject each one holds."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, ConfigDict

from runner import hub
from runner.benchmarks.data import SHIPPED, own_data
from runner.errors import UsageError
from runner.tables import SUFFIXES, File

SPLITS = {"dev": "dev", "val": "val", "valid": "val", "validation": "val", "test": "test", "train": "train"}
SHARD = re.compile(r"-\d+-of-(\d+).*$")
NO_SUBJECT = "all"
UNREAD_TABLES = (".xls", ".xlsm", ".ods", ".et")  # listed, so that they are refused and not passed over
MOST_FILES = 50_000


class Hub(BaseModel):
    model_config = ConfigDict(extra="forbid")

    repo: str
    revision: str | None = None
    archive: str | None = None  # a zip in the repository that holds the files


@dataclass(frozen=True)
class Table:
    file: File
    split: str | None
    subject: str


def locate(data: str | None, dataset: str, source: Hub | None, splits: Collection[str]) -> Path:
    """`benchmark.data`, else $RUNNER_DATA/<dataset>, else the hub or what ships."""
    if path := own_data(data, dataset):
        return path
    if source:
        return _from_hub(source, dataset, splits)
    if (SHIPPED / dataset).is_dir():
        return SHIPPED / dataset
    raise UsageError("This benchmark needs questions: set benchmark.data= to a file, folder or zip.")


def _from_hub(source: Hub, dataset: str, splits: Collection[str]) -> Path:
    def choose(names: list[str]) -> list[str]:
        if source.archive:
            return [source.archive]
        paths = map(PurePosixPath, names)
        return [str(path) for path in paths if path.suffix in SUFFIXES and classify(path.parts)[0] in splits]

    ways_out = (
        f"Give a copy with benchmark.data=DIR, keep one in $RUNNER_DATA/{dataset}, "
        "or name a mirror with HF_ENDPOINT."
    )
    return hub.download(source.repo, "dataset", source.revision, choose, ways_out) / (source.archive or "")


def classify(parts: Sequence[str]) -> tuple[str | None, str]:
    """The split and subject that a file's path names: val/law_val.csv, law/val-00000-of-00001.parquet, …"""
    *folders, name = parts
    stem = SHARD.sub("", PurePosixPath(name).stem)
    if stem.lower() in SPLITS:
        return SPLITS[stem.lower()], folders[-1] if folders else NO_SUBJECT
    subject, _, suffix = stem.rpartition("_")
    by_folder = SPLITS.get(folders[-1].lower()) if folders else None
    by_name = SPLITS.get(suffix.lower())
    if by_name and by_folder in (None, by_name):
        return by_name, subject
    return by_folder, stem


def tables(path: Path) -> list[Table]:
    """The tables in a folder or zip."""
    try:
        root: File = path if path.is_dir() else zipfile.Path(path)
    except zipfile.BadZipFile:
        raise UsageError(f"{path} is not a readable zip file.") from None
    found = []
    for count, (file, parts) in enumerate(_walk(root, ())):
        if count >= MOST_FILES:
            raise UsageError(f"{path} holds more than {MOST_FILES:,} files. Is it the right folder?")
        if file.suffix.lower() in (*SUFFIXES, *UNREAD_TABLES):
            found.append(Table(file, *classify(parts)))
    return found


def in_split(found: Sequence[Table], split: str, path: Path) -> list[Table]:
    """A split's tables. Where no file names a split, all hold questions and none holds examples."""
    if not any(table.split for table in found):
        return [] if split == "dev" else list(found)
    chosen = [table for table in found if table.split == split]
    by_subject = defaultdict(list)
    for table in chosen:
        by_subject[table.subject].append(table.file)
    for subject, files in by_subject.items():
        if len(files) > 1 and len({(str(file.parent), SHARD.sub("", file.name)) for file in files}) > 1:
            raise UsageError(f"{path} holds {subject}'s {split} split twice: {files[0]} and {files[1]}.")
        if (shard := SHARD.search(files[0].name)) and len(files) < int(shard[1]):
            raise UsageError(f"{files[0]} is one of {int(shard[1])} parts, and only {len(files)} are there.")
    return chosen


def _walk(folder: File, parts: tuple[str, ...]) -> Iterator[tuple[File, tuple[str, ...]]]:
    entries: list[File] = list(folder.iterdir())
    for entry in sorted(entries, key=lambda entry: entry.name):
        if entry.name.startswith((".", "~$", "__MACOSX")):  # what editors and archivers leave behind
            continue
        if entry.is_dir():
            yield from _walk(entry, (*parts, entry.name))
        else:
            yield entry, (*parts, entry.name)
