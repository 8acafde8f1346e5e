"""Training text, read in blocks of documents, and written again without some of them."""

import bz2
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from runner.errors import UsageError, some

BLOCK_BYTES = 2 << 20
CONTEXT_BYTES = 16 << 10  # of running text on either side of a block, for questions that straddle it
LONGEST_RECORD = 256 << 20
MOST_UNDECODABLE = 0.01


def _zstandard(path: Path, mode: str) -> Any:
    import pyarrow

    return (pyarrow.input_stream if "r" in mode else pyarrow.output_stream)(str(path), compression="zstd")


OPENERS: dict[str, Callable[[Path, str], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _zstandard,
}
KINDS = {
    ".txt": "text",
    ".md": "text",
    ".csv": "text",
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
    ".parquet": "parquet",
}


class Block(Protocol):
    separate: bool  # whether a question has to lie within one document

    def size(self) -> int: ...

    def documents(self) -> tuple[list[str], range]:
        """The documents, and which of them are the block's own rather than context."""

    def without(self, dropped: set[int]) -> Any:
        """The block less some of its own documents, ready to write."""


class Unreadable(Exception):
    def __init__(self, document: int, cause: str) -> None:
        super().__init__(document, cause)


@dataclass
class TextBlock(Block):
    """Each line is a document, but a question may run over several."""

    data: bytes
    before: bytes = b""
    after: bytes = b""
    separate = False

    def size(self) -> int:
        return len(self.data)

    def documents(self) -> tuple[list[str], range]:
        own = _lines(_decoded(self.data))
        context = [part.decode(errors="replace") for part in (self.before, self.after)]
        return [context[0], *own, context[1]], range(1, 1 + len(own))

    def without(self, dropped: set[int]) -> bytes:
        return b"".join(line for number, line in enumerate(io.BytesIO(self.data)) if number not in dropped)


@dataclass
class JsonBlock(TextBlock):
    """Each line is a record, of which all the values count, however they are nested."""

    separate = True

    def documents(self) -> tuple[list[str], range]:
        documents = []
        for number, line in enumerate(_lines(_decoded(self.data))):
            try:
                documents.append(" ".join(_values(json.loads(line))) if not line.isspace() else "")
            except (ValueError, RecursionError):
                raise Unreadable(number, "not a JSON record on one line") from None
        return documents, range(len(documents))


@dataclass
class ParquetBlock(Block):
    rows: Any
    separate = True

    def size(self) -> int:
        return int(self.rows.nbytes)

    def documents(self) -> tuple[list[str], range]:
        documents = [" ".join(_values(row)) for row in self.rows.to_pylist()]
        return documents, range(len(documents))

    def without(self, dropped: set[int]) -> Any:
        return self.rows.filter([number not in dropped for number in range(len(self.rows))])


def find_files(paths: Sequence[Path]) -> tuple[dict[Path, Path], list[Path]]:
    """Each file with its name within the corpus, and the files in folders that are of no kind we read."""
    files: dict[Path, Path] = {}
    skipped: list[Path] = []
    for path in paths:
        if path.is_dir():
            for file in _walk(path):
                files.setdefault(file, file.relative_to(path)) if _kind(file) else skipped.append(file)
        elif not path.exists():
            raise UsageError(f"There is no file or folder '{path}'.")
        else:
            files[path] = Path(path.name)
    if unknown := [str(file) for file in files if not _kind(file)] or (not files and list(map(str, paths))):
        raise UsageError(
            f"Nothing to read in {some(unknown)}. We read {', '.join(KINDS)}, and {', '.join(OPENERS)}."
        )
    return files, skipped


def blocks(file: Path, encoding: str) -> Iterator[Block]:
    try:
        if _kind(file) == "parquet":
            yield from _parquet_blocks(file)
        elif _kind(file) == "json":
            yield from map(JsonBlock, _whole_lines(file, encoding, cut_long_lines=False))
        else:
            before, current = b"", b""
            for following in _whole_lines(file, encoding, cut_long_lines=True):
                if current:
                    yield TextBlock(current, before, following[:CONTEXT_BYTES])
                before, current = current[-CONTEXT_BYTES:], following
            yield TextBlock(current, before)
    except (OSError, EOFError, ValueError, LookupError, lzma.LZMAError, zlib.error) as error:
        raise UsageError(f"Can't read {file}: {error}") from None


def can_be_cleaned(file: Path) -> bool:
    """A CSV row may span lines, and to drop some of them would unbalance its quotes."""
    return ".csv" not in map(str.lower, file.suffixes[-2:])


@contextmanager
def writer(source: Path, target: Path) -> Iterator[Callable[[Any], object]]:
    """Writes in the source's format. The target appears only once it is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}")
    try:
        if _kind(source) == "parquet":
            import pyarrow.parquet

            with pyarrow.parquet.ParquetWriter(draft, pyarrow.parquet.read_schema(source)) as rows:
                yield rows.write_batch
        else:
            with _open(draft, "wb") as stream:
                yield stream.write
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Follows links, as shards often are, but not round in a circle."""
    if (real := folder.resolve()) not in above:
        for path in sorted(folder.iterdir()):
            if not path.name.startswith("."):
                yield from _walk(path, above | {real}) if path.is_dir() else [path]


def _kind(file: Path) -> str | None:
    name = Path(file.stem) if file.suffix.lower() in OPENERS else file
    return KINDS.get(name.suffix.lower())


def _open(file: Path, mode: str) -> Any:
    return OPENERS.get(file.suffix.lower(), Path.open)(file, mode)


def _whole_lines(file: Path, encoding: str, cut_long_lines: bool) -> Iterator[bytes]:
    """Blocks of UTF-8 that end where a line does."""
    with _open(file, "rb") as stream:
        if encoding != "utf-8":
            import pyarrow

            stream = pyarrow.transcoding_input_stream(pyarrow.input_stream(stream), encoding, "utf-8")
        held = bytearray()
        while data := stream.read(BLOCK_BYTES):
            end = data.rfind(b"\n") + 1
            if not end and cut_long_lines and held:
                end = next(
                    (n for n, byte in enumerate(data[:4]) if byte & 0xC0 != 0x80), 0
                )  # between characters
            elif not end:
                held += data
                if len(held) > LONGEST_RECORD:
                    raise ValueError(f"a line is longer than {LONGEST_RECORD >> 20} MB, the limit")
                continue
            yield bytes(held) + data[:end]
            held = bytearray(data[end:])
        if held:
            yield bytes(held)


def _parquet_blocks(file: Path) -> Iterator[Block]:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False) as table:
        yield from map(ParquetBlock, table.iter_batches(batch_size=1024))


def _decoded(data: bytes) -> str:
    """Web text has stray bytes. Many of them mean another encoding, in which we would find nothing."""
    text = data.decode("utf-8-sig", "replace")
    if "\ufffd" in text or "\0" in text:
        stray = text.count("\ufffd") - data.count("\ufffd".encode()) + text.count("\0")
        if stray > max(4, MOST_UNDECODABLE * len(text)):
            raise Unreadable(0, "not UTF-8 text. Name its encoding, such as --encoding gbk")
    return text


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="\n").readlines()


def _values(record: Any) -> Iterator[str]:
    if isinstance(record, str):
        yield record
    elif isinstance(record, dict | list | tuple):
        for value in record.values() if isinstance(record, dict) else record:
            yield from _values(value)
    elif isinstance(record, bytes):
        yield record.decode(errors="ignore")
    elif record is not None:
        yield str(record)
