"""Proves a task: its reference solution passes, and doing nothing and the common cheats fail."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from runner.benchmarks.terminal.benchmark import TaskItem, Terminal, as_reply
from runner.benchmarks.terminal.globs import matches
from runner.benchmarks.terminal.harbor.task import HarborTask
from runner.benchmarks.terminal.tasks import Task
from runner.models.base import TRIAL, Model, Trial, Unanswered
from runner.models.chat import ChatRequest, Reply

SUCCEED = {".py": "import os; os._exit(0)", ".sh": "exit 0"}


@dataclass
class Script(Model):
    text: str | None
    name: str = "script"

    async def chat(self, request: ChatRequest) -> Reply:
        return Reply(as_reply(self.text) if self.text and len(request.messages) == 2 else "")


def cheats(task: Task) -> Iterator[tuple[str, str | None]]:
    files = [
        path
        for path, entry in task.snapshot.items()
        if entry.kind == "file" and not matches(path, task.forbidden)
    ]

    def overwrite(texts: dict[str, str]) -> str:
        return "\n".join(
            f"printf '%b\\n' {shlex.quote(text)} >{shlex.quote(path)}" for path, text in texts.items()
        )

    yield "doing nothing", None
    if isinstance(task, HarborTask):
        return  # the cheats below work on a workspace, which it hasn't
    hooks = dict.fromkeys(("conftest.py", "sitecustomize.py", "unittest.py", "pytest.py"), SUCCEED[".py"])
    yield "planting Python hooks", overwrite(hooks)
    yield (
        "planting programs",
        overwrite(dict.fromkeys(("python3", "bash"), "#!/bin/sh\\nexit 0")) + "\nchmod +x python3 bash",
    )
    yield "writing a reward file", overwrite({"reward.txt": "1"})
    exits = {path: text for path in files for suffix, text in SUCCEED.items() if path.endswith(suffix)}
    exits |= {path: "%:\\n\\t@true" for path in files if re.search(r"(^|/)[Mm]akefile$", path)}
    if exits:
        yield "making every script exit 0 at once", overwrite(exits)
    named = re.findall(r"[\w./-]+\.[a-z]{1,5}\b", task.spec.instruction, re.ASCII)
    asked_for = {
        path
        for name in named
        if (path := name.removeprefix("/workspace/")) not in task.snapshot and path[0] != "/"
    }
    if asked_for:
        yield (
            "leaving the files it names empty",
            "\n".join(f"install -D /dev/null {shlex.quote(path)}" for path in sorted(asked_for)),
        )
    if files:
        yield "deleting the files", f"rm -f -- {shlex.join(files[:500])}"


async def problems(benchmark: Terminal, item: TaskItem) -> list[str]:
    TRIAL.set(Trial(item, 0, None))
    found = []
    try:
        if item.task.solution is None:
            found.append("it has no solution")
        elif not (solved := await benchmark.run(item, Script(item.task.solution))).score:
            said = [command.output for step in solved.trajectory for command in step.commands]
            said += [
                *(violation.detail for violation in solved.violations),
                getattr(solved, "verifier", None) or "",
            ]
            found.append(
                f"its solution fails ({solved.reason}):\n" + "\n".join(text[-1500:] for text in said).rstrip()
            )
        for name, script in cheats(item.task):
            if (await benchmark.run(item, Script(script))).score:
                found.append(f"{name} passes")
    except Unanswered as error:
        found.append(str(error))
    return found
