"""Runs a corpus past an index, on every core, holding only a few blocks at a time."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from runner.analysis.contamination import Contamination, Suspect
from runner.contamination.corpus import Block, Unreadable, blocks, writer
from runner.contamination.matching import Index
from runner.errors import UsageError

MOST_PLACES = 10

_index: Index


@dataclass(frozen=True)
class Searched:
    size: int
    documents: int
    finds: list[tuple[str, int]]  # the item, and the document where it starts
    dropped: int
    clean: Any


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def scan(
    files: Mapping[Path, Path],
    index: Index,
    found: Contamination,
    *,
    encoding: str,
    workers: int,
    clean: Path | None,
    advance: Callable[[], None],
) -> None:
    """Adds to `found`. With `clean`, writes each file there under its name, less the matching documents."""
    # Forking shares the index, and no thread has been started yet.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _adopt, (index,)) as pool:
        pool.submit(int).result()

        def in_order() -> Iterator[tuple[Path, Future[Searched]]]:
            ahead: deque[tuple[Path, Future[Searched]]] = deque()
            for file in files:
                for block in blocks(file, encoding):
                    ahead.append((file, pool.submit(_search, block, clean is not None)))
                    if len(ahead) > 2 * workers:
                        yield ahead.popleft()
            yield from ahead

        for file, results in groupby(in_order(), lambda pair: pair[0]):
            line = 1
            with writer(file, clean / files[file]) if clean else nullcontext(lambda _: None) as write:
                for _, future in results:
                    try:
                        searched = future.result()
                    except Unreadable as error:
                        raise UsageError(f"{file}, line {line + error.args[0]}: {error.args[1]}.") from None
                    _note(found, searched, file, line)
                    write(searched.clean)
                    line += searched.documents
            advance()


def _note(found: Contamination, searched: Searched, file: Path, line: int) -> None:
    found.bytes += searched.size
    found.documents += searched.documents
    found.matching_documents += searched.dropped
    for item, document in searched.finds:
        suspect = found.suspects.setdefault(item, Suspect())
        suspect.count += 1
        if len(suspect.places) < MOST_PLACES:
            suspect.places.append(f"{file}:{line + document}")


def _adopt(index: Index) -> None:
    global _index
    _index = index
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent winds the pool down
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _search(block: Block, cleaning: bool) -> Searched:
    documents, own = block.documents()
    finds, dropped = set(), set()
    for item, first, last in _index.search(documents, block.separate):
        dropped |= {number - own.start for number in range(first, last + 1) if number in own}
        if first in own:
            finds.add((item, first - own.start))
    return Searched(
        block.size(), len(own), sorted(finds), len(dropped), block.without(dropped) if cleaning else None
    )
