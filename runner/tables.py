"""Users' tables (CSV, JSONL, JSON, parquet, xlsx) as rows of text. No cell is taken for a number."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from runner.errors import UsageError

File = Path | zipfile.Path

SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".parquet", ".xlsx")
SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 50
TABLE_WIDTH = 4
MOST_BYTES = 256 << 20


@dataclass(frozen=True)
class Row:
    where: str
    cells: dict[str, Any]  # text, or lists and mappings of it
    sheet: str | None = None  # set if the workbook has several tables


@dataclass(frozen=True)
class TableReader:
    """Finds the header wherever it is: the first row whose column names `is_header` accepts."""

    column_name: Callable[[str], str]
    is_header: Callable[[Sequence[str]], bool]
    expected: str  # the columns, in words
    encoding: str = "utf-8"
    headerless: Sequence[str] | None = None

    def read(self, file: File) -> list[Row]:
        suffix = file.suffix.lower()
        if suffix not in SUFFIXES:
            raise UsageError(f"{file}: can't read this kind of file. Save it as {', '.join(SUFFIXES)}.")
        with file.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
        _within_limit(file, len(data))
        if suffix == ".xlsx":
            return self._workbook(file, data)
        if suffix == ".parquet":
            return self._records(_parquet(file, data))
        text = decode(data, self.encoding, file)
        if suffix in (".json", ".jsonl"):
            return self._records(_json(file, text))
        return self._separated(file, text)

    def _records(self, records: Iterable[tuple[str, Any]]) -> list[Row]:
        rows = []
        for where, record in records:
            if not isinstance(record, dict):
                raise UsageError(f"{where}: expected an object with {self.expected}.")
            names = self._names(record)
            _no_repeats(names, where)
            rows.append(Row(where, dict(zip(names, map(_as_text, record.values()), strict=True))))
        return rows

    def _separated(self, file: File, text: str) -> list[Row]:
        csv.field_size_limit(MOST_BYTES)

        def grid(separator: str, **dialect: Any) -> Iterator[list[str]]:
            return csv.reader(io.StringIO(text, newline=""), delimiter=separator, **dialect)

        tops = {mark: list(islice(grid(mark), HEADER_WITHIN_ROWS)) for mark in SEPARATORS}
        fitting = [mark for mark, top in tops.items() if self._header(top)]
        fitting += [mark for mark, top in tops.items() if self._fits_headerless(top)]
        if not fitting:
            raise self._no_header(file, tops[","])
        # Leading spaces belong to a cell, unless the header shows that one follows every separator.
        header = self._header(top := tops[fitting[0]])
        spaced = header is not None and all(name[:1] == " " for name in top[header[0] - 1][1:] if name)
        cells: list[list[str]] = []
        try:
            for line in grid(fitting[0], strict=True, skipinitialspace=spaced):
                cells.append(line)
        except csv.Error as error:
            raise UsageError(f"{file}, row {len(cells) + 1}: a quote is out of place ({error}).") from None
        return self._rows(str(file), cells)

    def _workbook(self, file: File, data: bytes) -> list[Row]:
        sheets = _sheets(file, data)
        tables = {
            title: cells
            for title, cells in sheets.items()
            if self._header(cells) or self._fits_headerless(cells)
        }
        for title, cells in sheets.items():
            # A sheet of notes is narrow. One that looks like a table must not be dropped silently.
            wide = sum(sum(bool(str(cell).strip()) for cell in line) >= TABLE_WIDTH for line in cells)
            if title not in tables and wide > 1:
                raise self._no_header(f"{file}, sheet {title} (hide it, if it is to be left out)", cells)
        if not tables:
            raise self._no_header(file, next(iter(sheets.values()), []))
        return [
            row
            for title, cells in tables.items()
            for row in self._rows(f"{file}, sheet {title}", cells, title if len(tables) > 1 else None)
        ]

    def _rows(self, source: str, grid: Sequence[Sequence[Any]], sheet: str | None = None) -> list[Row]:
        start, names = self._header(grid) or (0, self._names(self.headerless or []))
        _no_repeats(names, f"{source}, row {start}")
        rows = []
        for number, line in enumerate(grid[start:], start + 1):
            where = f"{source}, row {number}"
            if _is_blank(line) or (
                self.column_name(str(line[-1])) == names[-1] and self._names(line) == names
            ):
                continue
            if not _is_blank(line[len(names) :]):
                raise UsageError(
                    f"{where} has more cells than the {len(names)} columns. "
                    "Quote text that holds the separator."
                )
            padded = [*line, *[""] * (len(names) - len(line))]
            rows.append(Row(where, dict(zip(names, padded, strict=False)), sheet))
        return rows

    def _header(self, grid: Sequence[Sequence[Any]]) -> tuple[int, list[str]] | None:
        for number, line in enumerate(grid[:HEADER_WITHIN_ROWS], 1):
            if self.is_header(names := self._names(line)):
                return number, names
        return None

    def _fits_headerless(self, grid: Sequence[Sequence[Any]]) -> bool:
        first = next((line for line in grid if not _is_blank(line)), [])
        return bool(self.headerless) and len(first) == len(self.headerless or [])

    def _names(self, cells: Iterable[Any]) -> list[str]:
        return [self.column_name(str(cell)) for cell in cells]

    def _no_header(self, file: File | str, grid: Sequence[Sequence[Any]]) -> UsageError:
        first = next((line for line in grid if not _is_blank(line)), None)
        found = f"It starts: {', '.join(map(str, first))[:100]!r}" if first else "It is empty."
        return UsageError(f"{file}: no header row with {self.expected}. {found}")


def decode(data: bytes, encoding: str, file: File) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise UsageError(
            f"{file} is not {encoding} text. Name its encoding, such as benchmark.encoding=gbk or utf-16."
        ) from None
    except LookupError:
        raise UsageError(f"benchmark.encoding={encoding} is no encoding. Try utf-8, gbk or utf-16.") from None


def fold(text: str) -> str:
    """Without the differences in width, case and outer space that nobody means."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


@dataclass(frozen=True)
class Unreadable:
    """A cell that Excel turned into something else. It matters only if its column is used."""

    cause: str


def _is_blank(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _no_repeats(names: Sequence[str], where: str) -> None:
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise UsageError(f"{where}: two columns both mean '{repeated[0]}'. Rename one.")


def _within_limit(file: File, size: int) -> None:
    if size > MOST_BYTES:
        raise UsageError(f"{file} holds more than {MOST_BYTES >> 20} MB, the limit for one table.")


def _as_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_text(part) for part in value]
    if isinstance(value, dict):
        return {key: _as_text(part) for key, part in value.items()}
    if isinstance(value, bool):
        return json.dumps(value)
    return "" if value is None else str(value)


def _json(file: File, text: str) -> Iterator[tuple[str, Any]]:
    """One array of objects, or objects one after another, however they are spread over lines."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    position, line, counted = 0, 1, 0
    while start := re.compile(r"\S").search(text, position):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, position = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise UsageError(f"{file}, line {error.lineno}: not valid JSON ({error.msg}).") from None
        if isinstance(value, list):
            yield from ((f"{file}, entry {number}", entry) for number, entry in enumerate(value, 1))
        else:
            yield f"{file}, line {line}", value


def _parquet(file: File, data: bytes) -> Iterator[tuple[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        _within_limit(file, sum(group.total_byte_size for group in groups))
        records = table.read().to_pylist()
    except pyarrow.ArrowException as error:
        raise UsageError(f"{file} is not a readable parquet file ({error}).") from None
    return ((f"{file}, row {number}", record) for number, record in enumerate(records, 1))


def _sheets(file: File, data: bytes) -> dict[str, list[list[Any]]]:
    from openpyxl import load_workbook

    try:
        _within_limit(file, sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).filelist))
        shown, typed = (load_workbook(io.BytesIO(data), read_only=True, data_only=d) for d in (True, False))
    except (zipfile.BadZipFile, KeyError, OSError) as error:
        raise UsageError(f"{file} is not a readable xlsx workbook ({error}).") from None
    sheets = {}
    for values, formulas in zip(shown.worksheets, typed.worksheets, strict=True):
        if values.sheet_state == "visible":
            for sheet in (values, formulas):
                sheet.reset_dimensions()  # some writers state them wrongly
            sheets[values.title] = [
                [_displayed(value if value.value is not None else formula) for value, formula in pairs]
                for lines in zip(values.iter_rows(), formulas.iter_rows(), strict=True)
                for pairs in [zip(*lines, strict=True)]
            ]
    return sheets


def _displayed(cell: Any) -> str | Unreadable:
    """A cell as Excel shows it, since that is what its author saw."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None or isinstance(value, str):
        return unescape(value or "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if cell.number_format in ("General", "@"):
            return f"{value:.15g}"
        if form := re.fullmatch(r"(#,##)?(0+)(?:\.(0+))?(%?)(?:_.)?", cell.number_format.partition(";")[0]):
            thousands, digits, places, percent = form.groups("")
            number = Decimal(str(value)) * (100 if percent else 1)
            rounded = number.quantize(Decimal(10) ** -len(places), ROUND_HALF_UP)
            width = len(digits) + bool(places) + len(places)
            return f"{rounded:0{width}{',' if thousands else ''}f}{percent}"
    return Unreadable(f"Excel holds {value} in the format {cell.number_format}. Format the cell as text.")
