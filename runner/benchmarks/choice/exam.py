"""A benchmark's questions, by split and subject."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from runner.benchmarks.choice import sources
from runner.benchmarks.choice.questions import Notation, Question, parse
from runner.errors import UsageError, some, suggest
from runner.tables import Row, TableReader

MOST_QUESTIONS = 1_000_000

BySubject = dict[str, list[Question]]
Catalog = dict[str, dict[str, str]]


def read_catalog(text: str | None) -> Catalog:
    """Each subject's name and groups, from the table in a benchmark's config."""
    rows = list(csv.DictReader((text or "").strip().splitlines(), skipinitialspace=True))
    for row in rows:
        if "subject" not in row or None in row or None in row.values():
            raise UsageError(f"benchmark.catalog needs a subject column, and a cell for each column: {row}")
    return {row.pop("subject"): row for row in rows}


@dataclass
class Exam:
    path: Path
    reader: TableReader
    notation: Notation
    catalog: Catalog

    @property
    def is_one_file(self) -> bool:
        return self.path.is_file() and self.path.suffix.lower() != ".zip"

    def questions(self, split: str, subjects: Sequence[str] | None) -> BySubject:
        """The chosen subjects, every one of which must be there: part of a benchmark is not the benchmark."""
        for subject in subjects or []:
            if self.catalog and subject not in self.catalog:
                raise UsageError(
                    f"benchmark.subjects: no subject '{subject}'. {suggest(subject, self.catalog)}"
                )
        found = self.read(split, subjects if self.catalog else None)
        if not found:
            splits = sorted({table.split for table in self._tables if table.split} - {split})
            hint = f" Its other splits: {', '.join(splits)} (benchmark.split=)." if splits else ""
            raise UsageError(f"{self.path} holds no questions for the {split} split of these subjects.{hint}")
        wanted = subjects or (list(self.catalog) if self.catalog and not self.is_one_file else list(found))
        if missing := [subject for subject in wanted if subject not in found]:
            raise UsageError(
                f"{self.path} has no {split} questions for {some(missing)}. "
                f"benchmark.subjects=[…] chooses among those it has: {some(found)}."
            )
        if unknown := [subject for subject in wanted if self.catalog and subject not in self.catalog]:
            raise UsageError(
                f"{self.path}: '{unknown[0]}' is not one of this benchmark's subjects. "
                "For questions of your own, use benchmark=choices."
            )
        return {subject: found[subject] for subject in sorted(wanted)}

    def examples(self, subjects: Sequence[str]) -> BySubject:
        return {} if self.is_one_file else self.read("dev", subjects if self.catalog else None)

    def read(self, split: str, subjects: Sequence[str] | None) -> BySubject:
        tables = self._tables if self.is_one_file else sources.in_split(self._tables, split, self.path)
        if self.catalog and any(table.subject in self.catalog for table in tables):
            tables = [table for table in tables if table.subject in (subjects or self.catalog)]
        elif not self.is_one_file and tables and tables[0].split and split != "dev":
            for table in (
                table for table in self._tables if table.split is None and self._has_questions(table)
            ):
                raise UsageError(
                    f"{table.file} names no split, though other files do. Rename it, or move it away."
                )
        rows: list[tuple[str, Row]] = []
        for table in tables:
            rows += [(row.sheet or table.subject, row) for row in self.reader.read(table.file)]
            if len(rows) > MOST_QUESTIONS:
                raise UsageError(f"{self.path} holds more than {MOST_QUESTIONS:,} questions, the limit.")
        by_subject: BySubject = {}
        for question in parse(rows, self.notation):
            by_subject.setdefault(question.subject, []).append(question)
        return by_subject

    def _has_questions(self, table: sources.Table) -> bool:
        try:
            return bool(parse([("", row) for row in self.reader.read(table.file)[:1]], self.notation))
        except UsageError:
            return False

    def own_split(self) -> str | None:
        """The split that a single file's path names."""
        return self._tables[0].split if self.is_one_file else None

    @cached_property
    def _tables(self) -> list[sources.Table]:
        if not self.is_one_file:
            return sources.tables(self.path)
        split, subject = sources.classify(self.path.absolute().parts[-2:])
        # Renaming a file of one's own changes neither its ids nor its fingerprint.
        known = subject in self.catalog
        return [sources.Table(self.path, split if known else None, subject if known else sources.NO_SUBJECT)]
