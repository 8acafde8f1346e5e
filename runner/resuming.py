"""Which stored work a run may build on."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from filelock import Timeout

from runner.errors import UsageError
from runner.models.ledger import by_key
from runner.protocol import differences
from runner.records import Call, Result
from runner.store import RunFolder, readable_results, stamped_with, work_key
from runner.sweep import Sweep

LOCK_SECONDS = 0.5  # the tracker of a killed run holds its folder for a moment


def take(folder: RunFolder) -> bool:
    """Lock a folder, unless another process is running it."""
    try:
        folder.lock.acquire(timeout=LOCK_SECONDS)
    except Timeout:
        return False
    return True


def last_stopped(outputs: Path, result: Result, sweep: Sweep | None) -> RunFolder | None:
    """The latest run of the same work that is over, locked; a finished one only if a sweep may keep it."""
    key = work_key(result)
    runs = readable_results(map(RunFolder, stamped_with(outputs, key)))
    for folder, earlier in sorted(runs, key=lambda run: run[1].date, reverse=True):
        if work_key(earlier) == key and take(folder):
            if folder.result().status != "finished" or (sweep and sweep.may_keep(folder)):
                return folder
            folder.lock.release()
            break
    return None


def named(run: str, outputs: Path, results: list[Result]) -> list[RunFolder | None]:
    """The run that `resume=` names, locked, in the place of the result that it is the start of."""
    folder = RunFolder.find(run, outputs)
    earlier = folder.result()
    same = [work_key(earlier) == work_key(result) for result in results]
    if not any(same):
        changed = "; ".join(differences(_work(earlier), _work(results[0]))) or "its baseline"
        raise UsageError(f"{folder.path} is other work: {changed}. Add resume= to the same command.")
    if not take(folder):
        raise UsageError(f"Another process is running {folder.path}.")
    return [folder if matches else None for matches in same]


def with_partner(found: list[RunFolder | None]) -> list[RunFolder | None]:
    """One side of a head-to-head run may have finished, and must not be paid for again."""
    for folder in filter(None, found) if None in found else ():
        partner = RunFolder(folder.path.with_name(folder.result().partner or folder.path.name))
        if partner.path != folder.path and (partner.path / "result.json").exists() and take(partner):
            return [each or partner for each in found]
    return found


def how_to_resume(path: Path, pinned: bool) -> str:
    if pinned:
        return "The same command goes on from here."
    return (
        f"If the model is still the same, add resume={shlex.quote(str(path))} to the command to go on. "
        "An endpoint with a revision (model.revision=…) goes on by itself."
    )


def stored_answers(outputs: Path, result: Result) -> dict[str, Call]:
    """Every answer of this model's that `outputs` holds; the latest, where there are several."""

    def calls() -> Iterator[Call]:
        for folder, other in sorted(readable_results(RunFolder.all_in(outputs)), key=lambda run: run[1].date):
            if other.model.hash == result.model.hash:
                yield from folder.call_lines.read()

    return by_key(calls())


def _work(result: Result) -> dict[str, object]:
    settings = {"repeats": result.repeats, "experiment": result.experiment}
    return result.protocol | settings | {"model": result.model.identity}
