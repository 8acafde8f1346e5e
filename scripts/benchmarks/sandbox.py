"""What the terminal benchmark itself costs, for a trial and for a command, and whether it leaves anything."""

import argparse
import asyncio
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from runner.benchmarks.terminal.benchmark import Terminal
from runner.benchmarks.terminal.tasks import Verify
from runner.config.arguments import tidy
from runner.config.building import build, resolve
from runner.config.checking import check, compose_one
from runner.models.base import TRIAL, Model, Trial
from runner.models.chat import ChatRequest, Reply, ToolCall
from runner.report import terminal
from runner.sandbox.cgroups import PREFIX, own_cgroups

COMMANDS = 25


@dataclass
class Idle(Model):
    commands: int
    name: str = "idle"

    async def chat(self, request: ChatRequest) -> Reply:
        calls = (ToolCall("1", "shell", {"command": "true"}),) * (
            len(request.messages) < 2 + 2 * self.commands
        )
        return Reply("", tool_calls=calls)


def leftovers() -> dict[str, int]:
    return {
        "processes": len(psutil.Process().children(recursive=True)),
        "descriptors": psutil.Process().num_fds(),
        "mounts": len(Path("/proc/self/mounts").read_text().splitlines()),
        "cgroups": sum(len(list(folder.glob(f"{PREFIX}*"))) for folder in (own_cgroups() or {}).values()),
        "temporary files": len(list(Path(tempfile.gettempdir()).iterdir())),
    }


async def timed(benchmark: Terminal, commands: int, trials: int) -> list[float]:
    """Whole trials on the shipped tasks' files, one at a time: two sandboxes, vetoes, patch and redaction."""
    seconds = []
    for number in range(trials):
        item = benchmark.items()[number % len(benchmark.items())]
        item.task.spec.verify = Verify(command="true")  # the checks' own time is not ours
        TRIAL.set(Trial(item, 0, None))
        started = time.perf_counter()
        sample = await benchmark.run(item, Idle(commands))
        seconds.append(1000 * (time.perf_counter() - started))
        assert sample.score == 1, sample
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=500)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="another sandbox than bubblewrap")
    options, rows, before = parser.parse_args(), [], leftovers()
    trials, ours = options.trials, [["sandbox.enforce=auto"], ["sandbox.enforce=watchdog"]]
    for chosen in [options.overrides] if options.overrides else ours:
        overrides = check(tidy(["benchmark=terminal", *chosen])).overrides
        benchmark: Terminal = build(resolve(compose_one(overrides))["benchmark"], "benchmark")
        benchmark.prepare(frozenset({"chat"}))
        bare, busy = asyncio.run(timed(benchmark, 0, trials)), asyncio.run(timed(benchmark, COMMANDS, 39))
        figures = [statistics.median(bare), statistics.quantiles(bare, n=20)[-1]]
        figures.append((statistics.median(busy) - statistics.median(bare)) / COMMANDS)
        rows.append([benchmark.environment()["limits_by"], *(f"{figure:.1f}" for figure in figures)])
    terminal.table(["limits by", "ms a trial", "95th percentile", "ms a command"], rows)
    terminal.say(
        "Left behind: " + ", ".join(f"{count - before[kind]} {kind}" for kind, count in leftovers().items())
    )


if __name__ == "__main__":
    main()
