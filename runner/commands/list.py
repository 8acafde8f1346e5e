"""Shows the options of each config group, ours and those in ./conf."""

import argparse
from pathlib import Path

from runner.config import search
from runner.errors import Exit, UsageError, suggest
from runner.report import terminal

FIRST = ("model", "benchmark")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m runner list", description=__doc__)
    parser.add_argument("group", nargs="?", help="only this group, such as model")
    only = parser.parse_args(argv).group
    groups = search.options(search.folders())
    if only and only not in groups:
        raise UsageError(f"There is no group '{only}'. {suggest(only, groups)}")
    for group in [only] if only else dict.fromkeys([*FIRST, *sorted(groups)]):
        rows = ([name, _summary(file)] for name, file in sorted(groups[group].items()))
        terminal.table([f"{group}=", ""], rows, left=2)
    if not only:
        terminal.say("--help shows the plain keys, such as shots= and limit=.")
    return Exit.DONE


def _summary(file: Path) -> str:
    """The comment that the file opens with."""
    lines = (line for line in file.read_text(encoding="utf-8-sig").splitlines() if "@package" not in line)
    first = next(lines, "")
    summary = first.lstrip("# ") if first.startswith("#") else ""
    return summary if file.is_relative_to(search.OURS) else f"(yours) {summary}"
