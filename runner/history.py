"""Under how many protocols a model has been scored on the same questions.

Trying many and keeping the best is the classic way to fool oneself, so the count outlives the run folders.
"""

import json
from pathlib import Path

from runner.protocol import digest
from runner.records import Result, Run
from runner.store import RunFolder, write_whole


def note_scoring(outputs: Path, result: Result) -> int:
    folder = _folder(outputs, result)
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / f"{result.fingerprint}.json", json.dumps(sorted(_sources(result))))
    return _protocols_tried(outputs, result)


def read_up_to_date(folder: RunFolder) -> Run:
    """The run, counting the protocols that were tried after it too."""
    run = folder.read()
    run.result.protocols_tried = _protocols_tried(folder.path.resolve().parent, run.result)
    return run


def _protocols_tried(outputs: Path, result: Result) -> int:
    sources, notes = _sources(result), _folder(outputs, result).glob("*.json")
    return max(
        result.protocols_tried, sum(bool(sources & set(json.loads(note.read_bytes()))) for note in notes)
    )


def _folder(outputs: Path, result: Result) -> Path:
    return outputs / "history" / digest(result.model.weights())


def _sources(result: Result) -> set[str]:
    return {cell.source or result.benchmark for cell in result.design.cells.values()}
