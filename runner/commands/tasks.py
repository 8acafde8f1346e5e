"""Checks a set of terminal tasks, or makes the skeleton of a new one."""

import argparse
import asyncio
import re
import shutil
from collections import Counter
from pathlib import Path

from runner.benchmarks.data import SHIPPED
from runner.benchmarks.terminal.benchmark import Terminal
from runner.benchmarks.terminal.proving import problems
from runner.benchmarks.terminal.tasks import TASK_FILE
from runner.config.arguments import Override, tidy
from runner.config.building import build, resolve
from runner.config.checking import check, compose_one
from runner.errors import Exit, UsageError, some
from runner.report import terminal

FEWEST_TASKS, FEWEST_IN_A_CATEGORY = 30, 5


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m runner tasks", description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    checking = actions.add_parser("check", help="prove that solutions pass, and that nothing and cheats fail")
    checking.add_argument(
        "words", nargs="*", metavar="DIR", help="by default ours; and any KEY=VALUE as for a run"
    )
    actions.add_parser("new", help="make a working task to edit").add_argument(
        "folder", type=Path, metavar="DIR"
    )
    options = parser.parse_args(argv)
    return _new(options.folder) if options.action == "new" else _check(options.words)


def _check(words: list[str]) -> Exit:
    folders = [word for word in words if "=" not in word or Path(word).exists()]
    if len(folders) > 1:
        raise UsageError("Give one folder, which holds the tasks.")
    overrides = check(
        tidy(["benchmark=terminal", *(word for word in words if word not in folders)])
    ).overrides
    overrides += [
        Override.of(*pair)
        for folder in folders
        for pair in (("benchmark.data", [folder]), ("benchmark.golden", [False]))
    ]
    benchmark: Terminal = build(resolve(compose_one(overrides))["benchmark"], "benchmark")
    benchmark.prepare(frozenset({"chat"}))
    items = sorted(benchmark.items(), key=lambda item: item.id)

    async def prove_all() -> list[list[str]]:
        return await asyncio.gather(*(problems(benchmark, item) for item in items))

    found = asyncio.run(prove_all())
    for item, faults in zip(items, found, strict=True):
        for fault in faults:
            terminal.say(f"{item.id}: {fault}", "red")
    sizes = Counter({name: len(cell.items) for name, cell in benchmark.design().cells.items()})
    if sizes.total() < FEWEST_TASKS:
        terminal.say(
            f"! Under {FEWEST_TASKS} tasks, only very large gaps between models can be shown.", "yellow"
        )
    if small := [name for name, size in sizes.items() if size < FEWEST_IN_A_CATEGORY]:
        terminal.say(f"! Categories with fewer than {FEWEST_IN_A_CATEGORY} tasks: {some(small)}.", "yellow")
    terminal.say(f"{found.count([])} of {len(items)} tasks are sound.", "bold")
    return Exit.FAILED if any(found) else Exit.DONE


def _new(folder: Path) -> Exit:
    if folder.exists() or not re.fullmatch(r"\w[\w.-]*", folder.name):
        raise UsageError(f"{folder} exists already, or its name has more than letters, digits, - and _.")
    shutil.copytree(SHIPPED / "new-task", folder, ignore=shutil.ignore_patterns("__pycache__"))
    file = folder / TASK_FILE
    file.write_text(
        file.read_text(encoding="utf-8").replace("new-task", f'"{folder.name}"'), encoding="utf-8"
    )
    terminal.say(f"Made {folder}. Edit it, then prove it with: python -m runner tasks check {folder}")
    return Exit.DONE
