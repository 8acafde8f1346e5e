"""What the commands that take runs have in common."""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path

from runner.errors import UsageError
from runner.store import RunFolder
from runner.tracker import Store, Tracker


def parser_for(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m runner {command}", description=description)
    parser.add_argument("--outputs", type=Path, default=Path("outputs"), help="the folder of the runs")
    return parser


def find_run(run: str, outputs: Path) -> RunFolder:
    """A folder, or an MLflow run id. A run that only MLflow has, such as another machine's, is fetched."""
    try:
        return RunFolder.find(run, outputs)
    except UsageError:
        if not (re.fullmatch(r"[0-9a-f]{32}", run) and Store.exists(outputs)):
            raise
    folder, tracker = outputs / "fetched" / run, Tracker(outputs)
    tracker.fetch(run, folder)
    problems = tracker.close()
    if problems or not (folder / "result.json").exists():
        raise UsageError(
            f"Can't get run {run} from MLflow: {problems[0] if problems else 'it has no result'}."
        )
    return RunFolder(folder)


def track(folders: Iterable[RunFolder], outputs: Path) -> list[str]:
    """Make MLflow show these as they now are. Returns what went wrong."""
    tracker = Tracker(outputs)
    for folder in folders:
        tracker.sync(folder.path)
    return tracker.close()
