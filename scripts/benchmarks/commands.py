"""Each command through the command line, at the usual size and at about ten times it, with peak memory.

The models answer at once, so all the time is the runner's own, MLflow's included.
"""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import data_folder, measure, multiplied

from runner.benchmarks.data import SHIPPED
from runner.report import terminal
from runner.store import RunFolder

CROWD = 1000


def figures(folder: Path, large: bool) -> dict[str, str]:
    found = {}

    def time(name: str, *words: object, codes: Sequence[int] = (0,)) -> Path:
        took = measure([sys.executable, "-m", "runner", *words], folder, codes)
        found[name] = f"{took.seconds:.1f} s, {took.megabytes:,.0f} MB"
        terminal.notice(f"{name}: {found[name]}")
        return max(folder.glob("outputs/*/config.yaml"), key=lambda file: file.stat().st_mtime).parent

    data = multiplied(data_folder("ceval"), 10, folder / "ceval") if large else data_folder("ceval")
    exam = ["benchmark=ceval", f"benchmark.data={data}", "scoring=generate"]
    small = time("the first run in a folder, of 12 items", "model=oracle", "limit=3")
    first = time("C-Eval val (ten times it)", "model=oracle", *exam)
    second = time("head to head on it", "model=oracle", "baseline=noop", *exam)
    time("compare", "compare", first, second)
    time("gate", "gate", second, first, codes=(0, 1))
    time("report", "report", first, second)
    time("freeze", "freeze", "exam", "model=oracle", *exam)
    time("contamination, in the exam's own files", "contamination", data / "val", *exam[:2], codes=(0, 1))
    time("concepts (10 repeats)", "model=oracle", "benchmark=concepts", f"repeats={10 if large else 1}")
    trials = time("117 trials (1,014)", "model=oracle", "benchmark=terminal", f"repeats={26 if large else 3}")
    time("review of them", "review", trials)
    time("a sweep of 10 runs (100)", "model=oracle", f"seed=range({100 if large else 10})", "limit=3", "-m")
    for number in range((CROWD if large else CROWD // 10) - len(RunFolder.all_in(folder / "outputs"))):
        shutil.copytree(small, small.with_name(f"20000101-{number:06}_copy_0000000000"))
    time("a small run among 100 others (1,000)", "model=oracle", "limit=3")
    time("the same with reuse=all", "model=oracle", "limit=3", "reuse=all")
    time("compare, by MLflow ids", "compare", *(RunFolder(run).link()["run_id"] for run in (first, second)))
    time("track, with nothing to send", "track")
    if not large:
        time("tasks check", "tasks", "check", SHIPPED / "tasks")
        time("doctor", "doctor", "model=oracle")
        time("--help", "--help")
        time("list", "list")
        time("a config error", "shots=many", codes=(2,))
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        usual, large = figures(Path(one), False), figures(Path(other), True)
    terminal.table(["", "usual", "large"], ([name, usual[name], large.get(name, "")] for name in usual))


if __name__ == "__main__":
    main()
